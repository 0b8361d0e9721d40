package launch

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

func near(got, want, tolerance float64) bool { return math.Abs(got/want-1) <= tolerance }

// simulateSteps gives a command the flags, and steps.c the arguments after " -- ".
func simulateSteps(t *testing.T, command, words string) *record.Record {
	t.Helper()
	args := append([]string{linked(t, "steps.c")}, strings.Fields(words)...)
	result, rec := nativetest.Simulate(t, t.TempDir(), command, args...)
	if result.Status != 0 {
		t.Fatal(result)
	}
	return rec
}

func TestATimedLoopHasTheSpeedupOfAFixedOne(t *testing.T) {
	t.Parallel()
	timed, fixed := simulateSteps(t, "amdahl", "-- timed"), simulateSteps(t, "amdahl", "-- fixed 100")
	if fixed.Speedup < 2 || !near(timed.Speedup, fixed.Speedup, 0.1) {
		t.Errorf("%v, and with a fixed count %v", timed.Speedup, fixed.Speedup)
	}
}

func TestWorkThatGrowsWithTheThreadsHasNoSpeedup(t *testing.T) {
	t.Parallel()
	rec := simulateSteps(t, "amdahl", "-- per-thread")
	if rec.Speedup != 0 || !strings.Contains(strings.Join(rec.Warnings, " "), "number of threads") {
		t.Errorf("speedup %v, warnings %q", rec.Speedup, rec.Warnings)
	}
}

func TestACutRunTellsWhatFurtherStepsTake(t *testing.T) {
	t.Parallel()
	short, long := simulateSteps(t, "amdahl", "-- ported 10"), simulateSteps(t, "amdahl", "-- ported 30")
	step, baseline := (long.Seconds-short.Seconds)/20, (long.BaselineSeconds-short.BaselineSeconds)/20
	s := simulateSteps(t, "amdahl", "--stop-after 5 -- ported 30").Steady
	if s == nil || s.Line != marked(t, "steps.c", "ported").Line || !near(s.Seconds, step, 0.05) ||
		!near(s.Speedup, baseline/step, 0.05) {
		t.Errorf("%+v, want %v s and a speedup of %v", s, step, baseline/step)
	}
}

func TestStepsNeedNoLaunch(t *testing.T) {
	t.Parallel()
	short, long := simulateSteps(t, "advise", "-- unported 3"), simulateSteps(t, "run", "-- unported 13")
	step := (long.Seconds - short.Seconds) / 10
	for _, s := range []*record.Steady{short.Steady, long.Steady} {
		if s == nil || s.Line != marked(t, "steps.c", "unported").Line || !near(s.Seconds, step, 0.1) {
			t.Errorf("%+v, want %v s", s, step)
		}
	}
	a := short.Advice
	if a.Routines[0].Name != "smooth" || !slices.Equal(a.SetUpRoutines, []string{"set_up"}) {
		t.Errorf("advice for %+v, with the set-up in %q", a.Routines, a.SetUpRoutines)
	}
	if s := simulateSteps(t, "run", "-- no-steps 20").Steady; s != nil {
		t.Errorf("the rows of an array are taken for steps: %+v", s)
	}
}

func TestASerialCheckIsNotTheTimeLoop(t *testing.T) {
	nativetest.Need(t, "gfortran")
	t.Parallel()
	if _, r := nativetest.Simulate(t, "../../../../examples/openmp", "run", "heat.f90"); r.Steady != nil {
		t.Errorf("the steps are %+v", r.Steady)
	}
}

func TestALastTripThatLeavesHalfWayIsNoWholeStep(t *testing.T) {
	t.Parallel()
	short, long := simulateSteps(t, "run", "-- leaves-half-way 3"), simulateSteps(t, "run", "-- leaves-half-way 13")
	step := (long.Seconds - short.Seconds) / 10
	if s := short.Steady; s == nil || !near(s.Seconds, step, 0.1) {
		t.Errorf("%+v, want %v s", s, step)
	}
}

func TestAmdahlComparesFiles(t *testing.T) {
	t.Parallel()
	if warnings := simulateSteps(t, "amdahl", "-- files 0").Warnings; len(warnings) > 0 {
		t.Errorf("rounding and a timing give %q", warnings)
	}
	warnings := simulateSteps(t, "amdahl", "-- files 1").Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], "writes something else to b.bin") {
		t.Errorf("a wrong result gives %q", warnings)
	}
}

func TestAmdahlMissesAFileThatOneRunAloneWrote(t *testing.T) {
	t.Parallel()
	nativetest.Need(t)
	dir := nativetest.Dir(t, map[string]string{"p.c": `#include <omp.h>
#include <stdio.h>
#include <unistd.h>
int main(int count, char **words) {
  int threads, wanted = 0;
  char name[32];
#pragma omp target parallel map(from : threads)
#pragma omp master
  threads = omp_get_num_threads();
  sprintf(name, "log.%d", getpid());
  fclose(fopen(name, "w"));
  if (fscanf(fopen(words[1], "r"), "%d", &wanted) != 1) return 1;
  if (threads == wanted) fclose(fopen(words[2], "w"));
}
`})
	for threads, want := range map[string]string{
		"64": "part64: the baseline has written no such file.", "1": "part1: this run has left no such file.", "2": "",
	} {
		line := "swrun amdahl p.c -- <(echo " + threads + ") part" + threads
		r := nativetest.Finish(t, nativetest.Command(t, dir, "bash", "-c", line))
		_, warning, _ := strings.Cut(strings.Join(strings.Fields(r.Stderr), " "), "Warning: ")
		if r.Status != 0 || strings.TrimPrefix(warning, "The baseline writes something else to ") != want {
			t.Errorf("want %q: %v", want, r)
		}
	}
}

func TestASplitByHandHasTheBaselineOfItsSerialLoop(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	check := func(split, plain record.Kernel) {
		t.Logf("%s: %.3f of its serial loop", split.Name, split.BaselineSeconds/plain.BaselineSeconds)
		if !near(split.BaselineSeconds, plain.BaselineSeconds, 0.2) {
			t.Errorf("%s has a baseline of %v, and its serial loop of %v",
				split.Name, split.BaselineSeconds, plain.BaselineSeconds)
		}
	}
	result, rec := nativetest.Simulate(t, "testdata", "amdahl", "splits.c")
	if len(rec.Kernels) != 28 || rec.Settings.Flags == "" {
		t.Fatal(result)
	}
	for pair := range slices.Chunk(rec.Kernels, 2) {
		check(pair[1], pair[0])
	}
	result, rec = nativetest.Simulate(t, "testdata", "amdahl", "split_spawns.c", "--slave", "split_spawns_slave.c")
	if len(rec.Kernels) != 4 {
		t.Fatal(result)
	}
	for _, k := range rec.Kernels[1:] {
		check(k, rec.Kernels[0])
	}
}
