package omp_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

func testdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestHiPARTsDirectivesInEveryLanguage(t *testing.T) {
	nativetest.Need(t, "gfortran", "g++")
	t.Parallel()
	c, fortran := testdata(t, "directives.c"), testdata(t, "directives.f90")
	dir := nativetest.Dir(t, map[string]string{
		"plain.c": c, "main.cpp": "#include \"all.h\"\n", "all.h": strings.ReplaceAll(c, "\n", "\r\n"),
		"free.f90": fortran, "fixed.F": fortran,
	})
	for file, graph := range map[string]record.Kernel{
		"plain.c": {Name: "graph plain.c:41", Calls: 5}, "main.cpp": {Name: "graph all.h:41", Calls: 5},
		"free.f90": {Name: "graph free.f90:13", Calls: 4}, "fixed.F": {Name: "graph fixed.F:13", Calls: 4},
	} {
		result, r := nativetest.Simulate(t, dir, "run", file)
		oneLaunch := func(k record.Kernel) bool { return k.Name == graph.Name && k.Calls == graph.Calls }
		if result.Stdout != "ok\n" || result.Status != 0 || len(r.Findings) > 0 || r.Metrics["recoveries"] != 1 ||
			!slices.ContainsFunc(r.Kernels, oneLaunch) {
			t.Errorf("%s: %v", file, result)
		}
	}
	if result, r := nativetest.Simulate(t, dir, "run", "plain.c", "--protect=replicate"); result.Stdout != "ok\n" ||
		len(r.Warnings) > 0 || r.Metrics["replicated_tasks"] != 2+6 {
		t.Errorf("with --protect replicate: %v", result)
	}
	result := nativetest.Swrun(t, dir, "cc", "-fopenmp", "-MMD", "-c", "main.cpp")
	if list, _ := os.ReadFile(filepath.Join(dir, "main.d")); result.Status != 0 ||
		!slices.Contains(strings.Fields(string(list)), "all.h") || strings.Contains(string(list), "directives/") {
		t.Errorf("%v\nmain.d: %s", result, list)
	}
}

func TestAMalformedClauseIsACompileErrorAtItsLine(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{
		"one.c":    "void f(void) {\n#pragma omp task replicated(3, sideways)\n{}\n}\n",
		"two.c":    "void f(void) {\n#pragma omp taskgraph graph_reset(unknown)\n{}\n}\n",
		"real.c":   "void f(void) {\n#pragma omp task replicated(2.5)\n{}\n}\n",
		"two.f90":  "implicit none\n!$omp task replicated(2) replica_private(unknown)\n!$omp end task\nend\n",
		"open.f90": "continue\n!$omp taskgraph\nend\n",
	})
	for file, want := range map[string]string{
		"one.c": "sideways", "two.c": "unknown", "two.f90": "unknown", "open.f90": "end taskgraph",
		"real.c": "invalid operands",
	} {
		result := nativetest.Swrun(t, dir, "cc", "-fopenmp", "-c", file)
		if said := result.Stderr; result.Status == 0 || !strings.Contains(said, file+":2:") ||
			!strings.Contains(said, want) {
			t.Errorf("%s: %v", file, result)
		}
	}
}

const breaksOutOfAGraph = `int main(void) {
  for (int step = 0; step < 4; step++)
#pragma omp taskgraph
    if (step == 0) break;
}
`

func TestAJumpOutOfAGraphIsRefused(t *testing.T) {
	nativetest.Need(t)
	t.Parallel()
	result := nativetest.Swrun(t, nativetest.Dir(t, map[string]string{"break.c": breaksOutOfAGraph}), "run", "break.c")
	if result.Status != 2 || !strings.Contains(result.Stderr, "break.c:3: a break") {
		t.Error(result)
	}
}

func TestProtectReplicateCoversTasksThatWriteOnlyTheirOutputs(t *testing.T) {
	nativetest.Need(t)
	t.Parallel()
	plain, _ := nativetest.Simulate(t, "testdata", "run", "protected.c")
	result, r := nativetest.Simulate(t, "testdata", "run", "protected.c", "--protect=replicate")
	if m := r.Metrics; result.Status != 0 || result.Stdout != plain.Stdout || m["replicated_tasks"] != 17 ||
		m["unreplicated_tasks"] != 2 || m["recoveries"] != 0 || !warns(r, "protected.c:21 was not replicated") {
		t.Errorf("%v\nwith no defence: %v", result, plain)
	}
	// Nothing but the replicas' copies lies on its heap.
	result, r = nativetest.Simulate(t, "testdata", "inject", "protected.c", "--protect=replicate", "--within=heap",
		"--runs=8")
	if m := r.Metrics; m["recoveries"] == 0 || m["correct"] < m["recoveries"] {
		t.Error(result)
	}
}
