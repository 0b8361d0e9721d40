//go:build unix

package docs

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

var (
	// setUp matches the lines that get, install and test the project, which has happened by now.
	setUp = regexp.MustCompile(
		`(?m)^(git clone |cd swrun\s*$|go install |go test |(sudo )?apt(-get)? |(bash )?\.ci/run).*$`)
	// compiles matches a script that needs GCC and its plugin headers.
	compiles = regexp.MustCompile(`swrun (cc|toolchain)\b|\w\.(c|cc|cpp|[fF](90)?)\b`)
)

// Each page starts from a fresh copy of the checkout. Its sh blocks run there in
// order, each in a shell of its own, and must succeed.
func TestCommandsRun(t *testing.T) {
	bin, checkout := t.TempDir(), filepath.Join(t.TempDir(), "swrun")
	out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, root+"/cmd/swrun").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("SWRUN_FLAGS", "")
	for _, path := range pagePaths(t) {
		scripts := readPage(t, path).scripts
		if len(scripts) == 0 || filepath.Base(path) == chineseReadme { // whose commands are the README's
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			copyCheckout(t, checkout)
			for _, script := range scripts {
				script = setUp.ReplaceAllString(script, "")
				if compiles.MatchString(script) {
					nativetest.Need(t, toolsOf(script)...)
				}
				runScript(t, checkout, script)
			}
		})
	}
}

func runScript(t *testing.T, dir, script string) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-e", "-o", "pipefail", "-c", script)
	shell.Dir, shell.WaitDelay = dir, time.Second
	out, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v from\n%s\n%s", err, script, out)
	}
}

// toolsOf lists what a script that compiles needs, besides GCC and its plugin headers.
func toolsOf(script string) []string {
	tools := []string{"gfortran"}
	for word, tool := range map[string]string{"make ": "make", "cmake ": "cmake", "ranks": "mpiexec"} {
		if strings.Contains(script, word) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// copyCheckout always fills the same folder, so that Go's build cache serves every page.
func copyCheckout(t *testing.T, to string) {
	err := os.RemoveAll(to)
	if err != nil {
		t.Fatal(err)
	}
	err = os.CopyFS(to, withoutGit{os.DirFS(root)})
	if err != nil {
		t.Fatal(err)
	}
}

type withoutGit struct{ fs.FS }

func (w withoutGit) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" }), err
}
