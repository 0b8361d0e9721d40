package omp_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

// findsMistakes runs a file once for each name, and wants one finding, at the line with that name as its comment.
func findsMistakes(t *testing.T, file string, kinds map[string]finding.Kind) {
	t.Helper()
	source, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for name, kind := range kinds {
		before, _, _ := strings.Cut(string(source), "/* "+name+" */")
		line := 1 + strings.Count(before, "\n")
		result, r := nativetest.Simulate(t, "testdata", "run", file, "--", name)
		if result.Status != 3 || len(r.Findings) != 1 || r.Findings[0].Kind != kind || r.Findings[0].Line != line {
			t.Errorf("%s: want one %s at line %d: %v", name, kind, line, result)
		}
	}
}

func TestMistakesAreFoundAtTheirLines(t *testing.T) {
	t.Parallel()
	findsMistakes(t, "mistakes.c", map[string]finding.Kind{
		"skipped_barrier":  finding.Deadlock,
		"skipped_in_paper": finding.Deadlock,
		"kept_lock":        finding.Deadlock,
		"shared_scratch":   finding.DataRace,
		"plain_flag":       finding.DataRace,
		"big_stack":        finding.LDMOverflow,
		"copy_past_end":    finding.OutOfBounds,
		"copy_odd_size":    finding.BadTransfer,
	})
}

func TestOnlyEndlessSpinsAreDeadlocks(t *testing.T) {
	t.Parallel()
	findsMistakes(t, "spins.c", map[string]finding.Kind{
		"kept_lock":         finding.Deadlock,
		"kept_lock_at_work": finding.Deadlock,
		"kept_lock_on_host": finding.Deadlock,
		"unset_flag":        finding.Deadlock,
	})
	for _, name := range []string{"released_late", "set_late", "gives_up", "freed_by_tasks"} {
		if result := nativetest.Swrun(t, "testdata", "run", "spins.c", "--", name); result.Status != 0 {
			t.Errorf("%s: %v", name, result)
		}
	}
}

func TestEndings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		variables, command string
		status             int
		says               string
	}{
		{"", "run mistakes.c -- big_stack", 3, "device(1)"},
		{"", "run mistakes.c -- big_stack_in_main", 0, ""},
		{"", "run mistakes.c -- huge_stack_in_main", 3, "OMP_STACKSIZE"},
		{"OMP_STACKSIZE=16M", "run mistakes.c -- huge_stack_in_main", 0, ""},
		{"", "run mistakes.c -- no_such_device", 2, "there is no device 5"},
		{"", "run mistakes.c -- coreid_on_host", 2, "outside every target region"},
		{"", "run mistakes.c -- exit_in_region", 42, ""},
		{"OMP_TARGET_OFFLOAD=disabled", "run mistakes.c -- skipped_in_paper", 3, "barrier"},
		{"", "run --cpes 32 paper.c", 2, "this run has 32"},
		{"", "run --groups 2 paper.c", 2, "this run has 128"},
	} {
		r := run(t, c.variables, c.command)
		if r.Status != c.status || !strings.Contains(strings.Join(strings.Fields(r.Stderr), " "), c.says) {
			t.Errorf("%s swrun %s: want status %d and %q: %v", c.variables, c.command, c.status, c.says, r)
		}
	}
}

func TestCoreIDInAnotherFileNeedsSPMD(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{
		"main.c": `
			#include <stdio.h>
			void mark(int *);
			int main(void) {
			  int marks[64] = {0}, sum = 0;
			#pragma omp target
			  mark(marks);
			  for (int i = 0; i < 64; i++) sum += marks[i];
			  printf("%d\n", sum);
			}`,
		"mark.c": `
			void get_coreid(int *);
			#pragma omp declare target
			void mark(int *marks) { int id; get_coreid(&id); marks[id]++; }
			#pragma omp end declare target`,
	})
	r := nativetest.Swrun(t, dir, "run", "main.c", "mark.c")
	if r.Status != 2 || r.Stdout != "" || !strings.Contains(r.Stderr, "--spmd") {
		t.Errorf("without the flag: %v", r)
	}
	if r := nativetest.Swrun(t, dir, "cc", "--spmd", "-fopenmp", "main.c", "mark.c"); r.Status != 0 {
		t.Fatal(r)
	}
	if r := nativetest.Swrun(t, dir, "run", "./a.out"); r.Status != 0 || r.Stdout != "64\n" {
		t.Errorf("with the flag: %v", r)
	}
}

func TestPaperDialectThatCountsRunsOnAnyNumber(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"a.c": `
		#include <omp.h>
		void get_coreid(int *);
		int main(void) {
		  int visits[500] = {0};
		#pragma omp target
		  {
		    int id;
		    get_coreid(&id);
		    for (int i = id; i < 500; i += omp_get_num_threads()) visits[i]++;
		  }
		  for (int i = 0; i < 500; i++) if (visits[i] != 1) return 1;
		}`,
		"a.f90": `
		use omp_lib
		integer :: visits(0:499), id
		visits = 0
		!$omp target
		call get_coreid(id)
		visits(id::omp_get_num_threads()) = 1
		!$omp end target
		if (any(visits /= 1)) stop 1
		end`})
	for _, file := range []string{"a.c", "a.f90"} {
		if r := nativetest.Swrun(t, dir, "run", "--groups", "3", "--cpes", "10", file); r.Status != 0 {
			t.Error(r)
		}
	}
}

func TestOmnicopyUsesDMAOnlyBetweenLDMAndMainMemory(t *testing.T) {
	t.Parallel()
	dmaBytes := func(args ...string) (bytes int64) {
		_, r := nativetest.Simulate(t, "testdata", "run", slices.Concat(args, []string{"data.c"})...)
		for _, k := range r.Kernels {
			bytes += k.DMABytes
		}
		return bytes
	}
	const inAndOut = 2 * 128 * 128 * 8
	if inLDM, inMain := dmaBytes(), dmaBytes("--stack", "main"); inLDM != inAndOut || inMain != 0 {
		t.Errorf("%d bytes of DMA with the stack in LDM, and %d with it in main memory; want %d and 0", inLDM, inMain,
			inAndOut)
	}
}

func TestUnservedRoutineFailsTheLinkByName(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"a.c": "#include <omp.h>\nint main(void) { omp_display_env(0); }"})
	r := nativetest.Swrun(t, dir, "run", "a.c")
	if r.Status == 0 || !strings.Contains(r.Stderr, "does not serve omp_display_env") {
		t.Error(r)
	}
}
