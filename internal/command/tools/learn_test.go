package tools

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/learn"
)

func TestLearnPicksTheLessonAndLanguage(t *testing.T) {
	home := t.TempDir()
	for _, step := range []struct {
		in, line, want string
		status         int
	}{
		{"..", "learn check", "there are no lessons", 2},
		{"..", "learn --lang cobol", "choose c, fortran or go", 2},
		{"..", "learn --lang Go", "01-amdahl/go", 0},
		{"..", "learn solution", "==> 01-amdahl/go/smooth.go", 0},
		{".", "learn solution 12", "no lesson", 2},
		{"05-cache", "learn solution", "==> 05-cache/go/smooth.go", 0},
		{"05-cache/fortran", "learn solution", "==> 05-cache/fortran/smooth.f90", 0},
		{"09-vectors/c", "learn solution", "==> 09-vectors/c/row.h", 0},
		{".", "learn solution region", "==> 02-region/fortran/smooth.f90", 0},
		{"02-region/c", "learn solution --lang go", "==> 02-region/go/smooth.go", 0},
	} {
		t.Chdir(filepath.Join(home, learn.DefaultDir, step.in))
		var out strings.Builder
		app := command.App{Commands: []*cobra.Command{learnCommand()}, Stdout: &out, Stderr: &out}
		status := app.Run(t.Context(), strings.Fields(step.line))
		if status != step.status || !strings.Contains(out.String(), step.want) {
			t.Errorf("%q in %s: status %d, and no %q in\n%s", step.line, step.in, status, step.want, &out)
		}
	}
}
