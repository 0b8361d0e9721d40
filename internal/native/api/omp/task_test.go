package omp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

func TestTasksOnEveryShapeOfMachine(t *testing.T) {
	t.Parallel()
	for _, how := range []struct{ scheduler, command string }{
		{"", "amdahl"},
		{"breadth-first", "run --groups 2 --cpes 9"},
		{"work-first", "run --cpes 2 --stack main"},
		{"least-work+longest", "run --chip sw26010 --cpes 11"},
	} {
		r := run(t, "SWRUN_SCHEDULER="+how.scheduler, how.command+" tasks.c")
		if r.Stdout != "done\n" || r.Status != 0 || strings.Contains(r.Stderr, "Warning") {
			t.Errorf("%s swrun %s: %v", how.scheduler, how.command, r)
		}
	}
	r := run(t, "SWRUN_SCHEDULER=best", "run tasks.c")
	if r.Status != 2 || !strings.Contains(r.Stderr, `no scheduler "best"`) {
		t.Error(r)
	}
}

func TestMistakesWithTasksAreFoundAtTheirLines(t *testing.T) {
	t.Parallel()
	findsMistakes(t, "task_mistakes.c", map[string]finding.Kind{
		"missing_depend":   finding.DataRace,
		"missing_taskwait": finding.DataRace,
		"cycle":            finding.Deadlock,
		"never_fulfilled":  finding.Deadlock,
		"left_at_exit":     finding.Deadlock,
		"bad_handle":       finding.Crash,
	})
}

func TestTaskExamples(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	const examples = "../../../../examples/tasks"
	dot := filepath.Join(t.TempDir(), "sweep.dot")
	result, r := nativetest.Simulate(t, examples, "amdahl", "wavefront.c", "--", dot)
	m := r.Metrics
	if result.Stdout != "ok\n" || result.Status != 0 || len(r.Warnings) > 0 || m["tasks"] != 5*64 ||
		m["response"] < m["bound"] {
		t.Errorf("%v, with %v", result, m)
	}
	const tilesOnAPath, edges = 2*8 - 1, 2 * 8 * 7
	text, _ := os.ReadFile(dot)
	if strings.Count(string(text), "->") != edges || strings.Count(string(text), "red") != 2*tilesOnAPath-1 {
		t.Errorf("the graph is\n%s", text)
	}

	result, r = nativetest.Simulate(t, examples, "amdahl", "variants.f90")
	if result.Stdout != "ok\n" || result.Status != 0 || len(r.Warnings) > 0 || len(r.Kernels) != 4 {
		t.Fatal(result)
	}
	if grow := r.Kernels[0]; grow.Name != "grow" || grow.Calls != 6 || grow.Speedup < 2 {
		t.Errorf("%+v", grow)
	}
	if graph := r.Kernels[3]; graph.Name != "graph step" || graph.Calls != 2 || graph.BaselineSeconds == 0 {
		t.Errorf("the graph's later runs are not one launch each, paired with the baseline's: %+v", graph)
	}
}

func TestVariantsInC(t *testing.T) {
	t.Parallel()
	for rules, want := range map[string]string{"ldm:50": "0011222 1\n", "ldm:0": "0000000 1\n"} {
		if r := run(t, "", "run variants.c -- "+rules); r.Stdout != want || r.Status != 0 {
			t.Errorf("%s: %v", rules, r)
		}
	}
	if r := run(t, "", "run variants.c -- gpu:50"); r.Status != 2 || !strings.Contains(r.Stderr, "the metric must be") {
		t.Error(r)
	}
}

func TestAWrongReplicaIsOutvoted(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	for _, file := range []string{"replicas.c", "replicas.f90"} {
		if r := run(t, "", "run "+file); r.Stdout != "done\n" || r.Status != 0 {
			t.Error(r)
		}
	}
	r := run(t, "", "run replicas.c -- with no majority")
	if r.Status != 3 || !strings.Contains(r.Stderr, "replicas.c:38: error: the 2 replicas") {
		t.Error(r)
	}
}

func TestOffloadParallel(t *testing.T) {
	nativetest.Need(t)
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"elsewhere.c": "int elsewhere(int i) { return 2 * i; }"})
	program := filepath.Join(dir, "unedited")
	built := nativetest.Swrun(t, "testdata", "cc", "-O2", "--offload-parallel", "unedited.c",
		filepath.Join(dir, "elsewhere.c"), "-o", program)
	if built.Status != 0 {
		t.Fatal(built)
	}
	result, r := nativetest.Simulate(t, dir, "amdahl", program)
	if result.Stdout != "64 threads\n" || result.Status != 0 || len(r.Kernels) != 2 || r.Kernels[0].Name != "main:14" ||
		r.Kernels[1].BaselineSeconds == 0 {
		t.Errorf("%v, with %+v", result, r.Kernels)
	}
	if r := run(t, "OMP_NUM_THREADS=100", "run --groups 2 "+program); r.Stdout != "100 threads\n" {
		t.Error(r)
	}
}
