package loader

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// The cgo flags leave -Werror out, so that a newer compiler cannot break go install.
func TestTheRuntimeCompilesWithoutWarnings(t *testing.T) {
	nativetest.Need(t)
	sources, _ := filepath.Glob("*.c")
	cmd := exec.Command("gcc",
		append([]string{"-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"}, sources...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
