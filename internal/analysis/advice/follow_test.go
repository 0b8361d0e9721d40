package advice_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

// tolerance is how far a predicted time may be from the simulated one.
const tolerance = 0.3

func checkPrediction(t *testing.T, before, predicted, after float64) {
	t.Helper()
	t.Logf("before %.1f us, predicted %.1f us, simulated %.1f us: %+.1f%%",
		1e6*before, 1e6*predicted, 1e6*after, 100*(predicted/after-1))
	if after > before/1.1 {
		t.Errorf("following the advice does not help")
	}
	if math.Abs(predicted/after-1) > tolerance {
		t.Errorf("the prediction is off by more than %v", tolerance)
	}
}

// checkRemedy requires that the limiter is named, and that it is gone in the twin.
func checkRemedy(t *testing.T, limiter record.Limiter, before, after *record.Record) record.Remedy {
	t.Helper()
	was, is := before.Advice.Kernels[0], after.Advice.Kernels[0]
	names := func(r record.Remedy) bool { return r.Limiter == limiter }
	i := slices.IndexFunc(was.Remedies, names)
	if i < 0 {
		t.Fatalf("there is no remedy for %s: %+v", limiter, was.Remedies)
	}
	checkPrediction(t, was.Seconds, was.Remedies[i].PredictedSeconds, is.Seconds)
	if slices.ContainsFunc(is.Remedies, names) {
		t.Errorf("the twin is given the same advice: %+v", is.Remedies)
	}
	return was.Remedies[i]
}

func nestsOf(r *record.Record) (nests []record.Nest) {
	for _, routine := range r.Advice.Routines {
		nests = append(nests, routine.Nests...)
	}
	return nests
}

// nestAt finds the nest whose line has that text, in a routine.
func nestAt(t *testing.T, r *record.Record, routine, text string) record.Nest {
	t.Helper()
	for _, candidate := range r.Advice.Routines {
		for _, n := range candidate.Nests {
			if candidate.Name == routine && strings.Contains(n.Text, text) {
				return n
			}
		}
	}
	t.Fatalf("%s has no nest at %q: %+v", routine, text, r.Advice.Routines)
	return record.Nest{}
}

// twins advises on an example, and on the twin that follows the advice. Both must print the same.
func twins(t *testing.T, name string) (report string, before, after *record.Record) {
	t.Helper()
	nativetest.Need(t)
	t.Parallel()
	text, err := os.ReadFile(filepath.Join("..", "..", "..", "examples", "advice", name))
	if err != nil {
		t.Fatal(err)
	}
	dir := nativetest.Dir(t, map[string]string{name: string(text), "twin_" + name: "#define FOLLOWED\n" + string(text)})
	first, before := nativetest.Simulate(t, dir, "advise", name)
	second, after := nativetest.Simulate(t, dir, "advise", "twin_"+name)
	if first.Status != 0 || second.Status != 0 || first.Stdout != second.Stdout {
		t.Fatalf("the program and its twin do not agree:\n%v\n%v", first, second)
	}
	return first.Stderr, before, after
}

func TestFollowingARemedyInACompiledProgram(t *testing.T) {
	for _, c := range []struct {
		file    string
		limiter record.Limiter
		line    string
		arrays  string
	}{
		{"conflicts.c", record.CacheConflicts, "energy[i] =", `"energy" "p" "q" "u" "v" "w"`},
		{"small_dma.c", record.SmallDMA, "omnicopy(", ""},
		{"misaligned.F90", record.MisalignedDMA, "call omnicopy", ""},
		{"imbalance.F90", record.UnevenLoad, "!$omp target", ""},
		{"critical.c", record.CriticalSection, "omp critical", ""},
		{"scalar.F90", record.ScalarCode, "do i = 1, nx", ""},
		{"launches.c", record.ManyLaunches, "omp target", ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			report, before, after := twins(t, c.file)
			remedy := checkRemedy(t, c.limiter, before, after)
			if !strings.Contains(remedy.Text, c.line) || strings.Join(remedy.Arrays, " ") != c.arrays {
				t.Errorf("it blames %q and %v", remedy.Text, remedy.Arrays)
			}
			if !strings.Contains(report, "1. "+string(c.limiter)) {
				t.Errorf("the report does not name the limiter:\n%s", report)
			}
		})
	}
}

func TestPortingAFortranProgram(t *testing.T) {
	report, before, after := twins(t, "ocean.F90")
	a := before.Advice
	checkPrediction(t, before.Seconds, a.PortedSeconds, after.Seconds)
	state, diffuse := nestAt(t, before, "equation_of_state", "do j"), nestAt(t, before, "diffuse", "do k")
	checkPrediction(t, diffuse.Seconds, diffuse.PredictedSeconds, after.Kernels[0].Seconds)
	checkPrediction(t, state.Seconds, state.PredictedSeconds, after.Kernels[1].Seconds)
	if diffuse.Runs != 12 || !slices.Equal(diffuse.Trips, []float64{10, 128, 128}) || diffuse.Collapse != 2 {
		t.Errorf("the counts are wrong: %+v", diffuse)
	}
	if a.Routines[0].Name != "equation_of_state" || a.Routines[1].Name != "diffuse" {
		t.Errorf("the ranking is wrong: %+v", a.Routines)
	}
	if len(a.TimeLoops) != 1 || a.TimeLoops[0].Text != "do step = 1, 12" {
		t.Errorf("the time-step loops are %+v", a.TimeLoops)
	}
	if short := nestAt(t, before, "warm_surface", "do k"); short.Obstacle != record.TooShort {
		t.Errorf("ten trips are thought to repay a launch: %+v", short)
	}
	// The first routine has four fifths of the time, so it alone cannot give five times.
	if g := a.Goals; len(g) != 3 || g[0].Nests != 1 || g[1].Nests != 1 || g[2].Nests != 2 || len(g[2].Routines) != 2 {
		t.Errorf("the goals are %+v", g)
	}
	for _, want := range []string{
		"!$omp target parallel do collapse(2)", "Too short to repay a launch",
		"ocean.F90:20  do k = 1, nz", "10 x 128 x 128 trips",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}

func TestPortingALoopThatCalls(t *testing.T) {
	_, before, after := twins(t, "bodies.c")
	nest := nestAt(t, before, "main", "i < N")
	checkPrediction(t, nest.Seconds, nest.PredictedSeconds, after.Kernels[0].Seconds)
	callee := before.Advice.Routines[0]
	if callee.Name != "attraction" || callee.CalledIn == nil || callee.CalledIn.Line != nest.Line {
		t.Errorf("the first routine is %+v", callee)
	}
	if nest.Runs != 4 || !slices.Equal(nest.Trips, []float64{700, 700}) {
		t.Errorf("the counts are wrong: %+v", nest)
	}
	if slices.ContainsFunc(nestsOf(before), func(n record.Nest) bool { return strings.Contains(n.Text, "step") }) {
		t.Errorf("the time-step loop is a candidate: %+v", nestsOf(before))
	}
}

func TestALoopThatWritesAFileIsNoCandidate(t *testing.T) {
	nativetest.Need(t)
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"table.c": `#include <math.h>
#include <stdio.h>
int main(void) {
  for (int row = 0; row < 2000; row++)
    printf("%g\n", exp(sin(row)) + pow(row, 0.3));
}
`})
	_, r := nativetest.Simulate(t, dir, "advise", "table.c")
	if nest := nestAt(t, r, "main", "row < 2000"); nest.Obstacle != record.DoesIO || len(r.Advice.Goals) > 0 {
		t.Errorf("%+v", r.Advice)
	}
}
