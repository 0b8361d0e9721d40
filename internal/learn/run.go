package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/swrun/swrun/record"
)

// timeLimit is hundreds of times what a lesson takes to simulate.
const timeLimit = 5 * time.Minute

// attempt is somebody's work on an exercise.
type attempt struct {
	Exercise
	work files
}

// outcome is what became of an attempt. It has no record if it did not build or was refused.
type outcome struct {
	record *record.Record
	image  []byte
	output string
}

// workspace is a scratch folder in which attempts meet a fresh harness, each in a folder of its own.
type workspace struct {
	swrun, dir string
	attempts   []attempt
	// buildErrors is why the Go attempts do not build.
	buildErrors string
}

// goMain makes one program of all the Go attempts, since linking takes longer than running.
const goMain = `package main

import (
	"os"
%s)

func main() {
	run := map[string]func(){%s}[os.Args[1]]
	os.Args = os.Args[1:]
	run()
}
`

var packageClause = regexp.MustCompile(`(?m)^(\x{FEFF}?package\s+)main\b`)

// newWorkspace lays the attempts out and builds those in Go. The caller closes it.
func (c *Course) newWorkspace(ctx context.Context, attempts ...attempt) (*workspace, error) {
	dir, err := os.MkdirTemp(filepath.Join(c.Dir, ".swrun"), "run-")
	if err != nil {
		return nil, err
	}
	w := &workspace{swrun: c.tools.Swrun, dir: dir, attempts: attempts}
	if err := w.prepare(ctx); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *workspace) close() { os.RemoveAll(w.dir) }

func folder(i int) string { return "attempt" + strconv.Itoa(i) }

func (w *workspace) prepare(ctx context.Context) error {
	var imports, mains string
	all := moduleFiles("../..")
	for i, a := range w.attempts {
		sources := maps.Clone(a.work)
		maps.Copy(sources, a.harness(true))
		if a.Language == Go {
			for name, text := range sources {
				sources[name] = packageClause.ReplaceAll(text, []byte("${1}"+folder(i)))
			}
			imports += fmt.Sprintf("\t\"lessons/%s\"\n", folder(i))
			mains += fmt.Sprintf("%[1]q: %[1]s.Main, ", folder(i))
		}
		all.add(folder(i), sources)
	}
	all["main.go"] = fmt.Appendf(nil, goMain, imports, mains)
	if _, err := all.writeMissing(w.dir); err != nil || imports == "" {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-w", "-o", "lessons.exe", ".")
	output, built, err := finish(ctx, build, w.dir)
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("the Go lessons need the go command, which is not on PATH")
	}
	if !built {
		w.buildErrors = regexp.MustCompile(`(?m)^# lessons/.*\n|attempt\d+[/\\]`).ReplaceAllString(output, "")
	}
	return err
}

// run simulates attempt i.
func (w *workspace) run(ctx context.Context, i int) (outcome, error) {
	a, dir := w.attempts[i], filepath.Join(w.dir, folder(i))
	if a.Language == Go && w.buildErrors != "" {
		return outcome{output: w.buildErrors}, nil
	}
	limited, cancel := context.WithTimeoutCause(ctx, timeLimit,
		fmt.Errorf("lesson %d ran for %v: does a loop never end?", a.Number(), timeLimit))
	defer cancel()
	words := []string{filepath.Join(w.dir, "lessons.exe"), folder(i), "-json", "run.json", "-image", "image.bin"}
	if a.Language != Go {
		words = slices.Concat([]string{w.swrun, "run", "--json", "run.json", "--groups", strconv.Itoa(a.Groups())},
			a.operands(), []string{"--", "image.bin"})
	}
	output, _, err := finish(limited, exec.CommandContext(limited, words[0], words[1:]...), dir)
	if err != nil {
		return outcome{}, err
	}
	// A run that went wrong leaves one or both out, and its output says why.
	rec, _ := record.Load(filepath.Join(dir, "run.json"))
	image, _ := os.ReadFile(filepath.Join(dir, "image.bin"))
	return outcome{rec, image, output}, nil
}

// operands are the sources of a compiled exercise, as swrun run takes them.
func (e Exercise) operands() []string {
	switch {
	case e.Language == Fortran:
		return []string{"image.f90", "smooth.f90", "main.f90"}
	case e.Athread():
		return []string{"main.c", "smooth.c", "--slave", "slave.c"}
	}
	return []string{"main.c", "smooth.c"}
}

// finish runs a command without the settings that would change the simulated machine or the build.
func finish(ctx context.Context, cmd *exec.Cmd, dir string) (output string, ok bool, err error) {
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "OMP_") })
	cmd.Env = append(cmd.Env, "SWRUN_FLAGS=", "GOWORK=off", "GOOS=", "GOARCH=")
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return "", false, context.Cause(ctx)
	}
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return string(out), false, nil
	}
	return string(out), err == nil, err
}
