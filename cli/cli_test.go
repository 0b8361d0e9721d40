package cli_test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAGoWorkloadDoesNotLinkTheCompiledFrontEnd(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(out), "swrun/internal/run\n") {
		t.Fatalf("%v\n%s", err, out)
	}
	for path := range strings.Lines(string(out)) {
		if strings.Contains(path, "swrun/internal/native/") {
			t.Errorf("it imports %s", path)
		}
	}
}
