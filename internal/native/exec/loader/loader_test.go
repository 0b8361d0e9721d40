package loader

import (
	"go/build"
	"os/exec"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// The cgo flags leave -Werror out, so that a newer compiler cannot break go install.
func TestTheRuntimeCompilesWithoutWarnings(t *testing.T) {
	nativetest.Need(t)
	here, err := build.ImportDir(".", 0) // which leaves out the files of other processors
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("gcc",
		append([]string{"-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"}, here.CFiles...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
