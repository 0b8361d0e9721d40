package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

var (
	built  string   // the folder of the programs that the tests share
	builds sync.Map // source -> func() nativetest.Result
)

func TestMain(m *testing.M) {
	var err error
	built, err = os.MkdirTemp("", "swrun-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(built)
	m.Run()
}

// linked returns the program that swrun cc makes of a file in testdata.
func linked(t *testing.T, source string) string {
	t.Helper()
	nativetest.Need(t, "gfortran")
	program := filepath.Join(built, strings.ReplaceAll(source, ".", "-"))
	once, _ := builds.LoadOrStore(source, sync.OnceValue(func() nativetest.Result {
		return nativetest.Swrun(t, "testdata", "cc", "-O1", "-g", "-w", "-fopenmp", source, "-o", program)
	}))
	if result := once.(func() nativetest.Result)(); result.Status != 0 {
		t.Fatalf("building %s: %v", source, result)
	}
	return program
}

// stock returns the program that GCC alone makes of it.
func stock(t *testing.T, compiler, source string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "stock")
	build := exec.Command(compiler, "-w", "-fopenmp", filepath.Join("testdata", source), "-o", program)
	out, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func runLinked(t *testing.T, source string, args ...string) (nativetest.Result, *record.Record) {
	t.Helper()
	return nativetest.Simulate(t, t.TempDir(), "run", append([]string{linked(t, source), "--"}, args...)...)
}

// marked is the line of a file in testdata whose comment holds @mark.
func marked(t *testing.T, source, mark string) finding.Position {
	t.Helper()
	text, _ := os.ReadFile(filepath.Join("testdata", source))
	line := slices.IndexFunc(strings.Split(string(text), "\n"), func(line string) bool {
		return strings.HasSuffix(strings.TrimSuffix(line, " */"), "@"+mark)
	})
	if line < 0 {
		t.Fatalf("%s has no @%s", source, mark)
	}
	return finding.Position{File: source, Line: line + 1}
}

// only returns the run's one finding, which must be of that kind and say that.
func only(t *testing.T, result nativetest.Result, rec *record.Record, kind finding.Kind, says string) finding.Finding {
	t.Helper()
	if result.Status != 3 || len(rec.Findings) != 1 ||
		rec.Findings[0].Kind != kind || !strings.Contains(rec.Findings[0].Message, says) {
		t.Fatalf("want one %s that says %q: %v", kind, says, result)
	}
	return rec.Findings[0]
}
