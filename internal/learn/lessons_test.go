package learn

import (
	"go/format"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// taught is the mark that each starter must miss, and a part of its detail.
var taught = map[string]mark{
	"amdahl": {name: "Time"}, "region": {name: "Time"},
	"private": {name: "Findings", detail: "data-race"}, "barriers": {name: "Findings", detail: "data-race"},
	"cache": {name: "Time"}, "dma": {name: "DMA"}, "alignment": {name: "Time"},
	"overlap": {name: "Time"}, "vectors": {name: "Time"}, "rma": {name: "Time"},
	"groups": {name: "Result", detail: "pixels are wrong"},
}

func (g Grade) missed(want mark) bool {
	return slices.ContainsFunc(g.marks, func(m mark) bool {
		return m.name == want.name && !m.ok && strings.Contains(m.detail, want.detail)
	})
}

func open(t *testing.T, swrun string) *Course {
	t.Helper()
	c, _, err := Open(t.TempDir(), Tools{Swrun: swrun})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCompiledLessons(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	c := open(t, nativetest.Binary(t))
	teaches(t, c, C)
	teaches(t, c, Fortran)
	t.Run("stopping the clock", func(t *testing.T) {
		e := Lessons[0].In(C)
		edit(t, c, e, "smooth.c", "void smooth(row *a, row *b) {",
			"void swrun_stop(void);\nvoid smooth(row *a, row *b) { swrun_stop();")
		mustMiss(t, c, e, mark{name: "Work"})
	})
}

// One course serves all of these, because the go command compiles the library anew for each folder.
func TestGoLessons(t *testing.T) {
	t.Parallel()
	c := open(t, "")
	teaches(t, c, Go)
	t.Run("grading", func(t *testing.T) { grading(t, c) })
	t.Run("a folder is a workload", func(t *testing.T) {
		build := exec.Command("go", "list", "-export", "./...")
		build.Dir = c.Dir
		if out, err := build.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
		dir := filepath.Join(c.Dir, Lessons[10].In(Go).Dir())
		out, _ := nativetest.Command(t, dir, "swrun", "amdahl", ".").CombinedOutput()
		if !strings.Contains(string(out), "6 groups of 64 CPEs") || !strings.Contains(string(out), "Whole speedup") {
			t.Errorf("%s", out)
		}
	})
}

// teaches checks that every starter fails for its lesson's reason, and that every solution passes.
func teaches(t *testing.T, c *Course, language Language) {
	var attempts []attempt
	for _, e := range exercises() {
		if e.Language == language {
			starter, err := c.read(e)
			if err != nil {
				t.Fatal(err)
			}
			attempts = append(attempts, attempt{e, starter}, attempt{e, e.work(true)})
		}
	}
	w, err := c.newWorkspace(t.Context(), attempts...)
	if err != nil {
		t.Fatal(err)
	}
	defer w.close()
	for i := 0; i < len(attempts); i += 2 {
		e := attempts[i].Exercise
		t.Run(e.Dir(), func(t *testing.T) {
			starter, solution := mustRun(t, w, i), mustRun(t, w, i+1)
			grade := func(o outcome) Grade {
				g := checkCorrectness(e.Lesson, o)
				if g.Passed() {
					g.measure(e.Lesson, o.record, solution.record)
				}
				return g
			}
			if g := grade(solution); !g.Passed() {
				t.Fatalf("the solution fails:\n%s", g)
			}
			if g := grade(starter); !g.missed(taught[e.Name]) {
				t.Fatalf("the starter should miss %v:\n%s", taught[e.Name], g)
			}
			t.Logf("seconds: starter %g, solution %g", starter.record.Seconds, solution.record.Seconds)
		})
	}
}

func mustRun(t *testing.T, w *workspace, i int) outcome {
	t.Helper()
	o, err := w.run(t.Context(), i)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestGoSourcesAreFormatted(t *testing.T) {
	for _, l := range Lessons {
		e := l.In(Go)
		for _, sources := range []files{e.harness(false), e.harness(true), e.work(false), e.work(true)} {
			for name, text := range sources {
				if want, err := format.Source(text); err != nil || string(want) != string(text) {
					t.Errorf("%s is not as gofmt leaves it (%v):\n%s", path.Join(e.Dir(), name), err, text)
				}
			}
		}
	}
}
