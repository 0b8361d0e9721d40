package lu

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/workload"
)

const testOrder = 250

var schemes = []string{hot, rebuild, checkpoint}

func gonumsSolution(t *testing.T) []float64 {
	a, b := mat.NewDense(testOrder, testOrder, nil), mat.NewVecDense(testOrder, nil)
	for i := range testOrder {
		b.SetVec(i, equation(testOrder, i, a.RawRowView(i)))
	}
	var x mat.VecDense
	if err := x.SolveVec(a, b); err != nil {
		t.Fatal(err)
	}
	return x.RawVector().Data
}

// trial solves with groups killed at the given simulated times.
func trial(t *testing.T, recovery string, seconds map[int]float64) (r *record.Record, x []float64) {
	t.Helper()
	w := Workload()
	w.Run = func(h *workload.Host) error {
		s, err := newSolver(h)
		if err != nil {
			return err
		}
		for group, at := range seconds {
			s.job.Kill(group, at)
		}
		x = slices.Clone(s.solve())
		s.verify(x)
		h.Metric("recoveries", float64(s.recoveries))
		return nil
	}
	r, err := workload.Run(t.Context(), w, workload.Config{
		CPEs: 2, Options: map[string]string{"n": fmt.Sprint(testOrder), "recovery": recovery},
	})
	if err != nil {
		t.Fatal(err)
	}
	return r, x
}

func requireSolved(t *testing.T, what string, r *record.Record, x, want []float64) {
	t.Helper()
	if r.Failed() || r.Verified == nil || !floats.EqualApprox(x[:testOrder], want, 1e-9) {
		t.Errorf("%s: %+v %+v", what, r.Findings, r.Checks)
	}
}

func TestEverySchemeSurvivesEveryGroupAtAnyTime(t *testing.T) {
	want, random := gonumsSolution(t), rand.New(rand.NewPCG(10, 10))
	for _, recovery := range schemes {
		clean, x := trial(t, recovery, nil)
		requireSolved(t, recovery, clean, x, want)
		for group := range 6 {
			for third := range 3 {
				fraction := (float64(third) + 0.95*random.Float64()) / 3
				r, x := trial(t, recovery, map[int]float64{group: fraction * clean.Seconds})
				requireSolved(t, fmt.Sprint(recovery, ", ", group, "@", fraction), r, x, want)
				if r.Metrics["recoveries"] != 1 {
					t.Errorf("%s, %d@%v: %v recoveries", recovery, group, fraction, r.Metrics["recoveries"])
				}
			}
		}
	}
}

func TestMoreFailuresAreSurvivedOrRefusedButNeverWrong(t *testing.T) {
	want, random := gonumsSolution(t), rand.New(rand.NewPCG(11, 11))
	for _, recovery := range schemes {
		clean, _ := trial(t, recovery, nil)
		r, x := trial(t, recovery, map[int]float64{1: 0.1 * clean.Seconds, 2: 0.9 * clean.Seconds})
		requireSolved(t, recovery+", with time to rebuild", r, x, want)

		refused := 0
		for range 12 {
			seconds, start := map[int]float64{}, random.Float64()
			for _, group := range random.Perm(6)[:2+random.IntN(2)] {
				seconds[group] = (start + 0.3*random.Float64()) * clean.Seconds
			}
			r, x := trial(t, recovery, seconds)
			if len(r.Findings) == 1 && r.Findings[0].Kind == finding.Crash &&
				strings.Contains(r.Findings[0].Message, "the solve cannot go on") {
				refused++
			} else {
				requireSolved(t, fmt.Sprint(recovery, ", ", seconds), r, x, want)
			}
		}
		if refused == 0 || refused == 12 {
			t.Errorf("%s: %d of 12 were refused, which tests little", recovery, refused)
		}
	}
}

func TestOnlyClassicRecoveryStopsEveryone(t *testing.T) {
	for recovery, stops := range map[string]bool{hot: false, rebuild: true} {
		clean, _ := trial(t, recovery, nil)
		if r, _ := trial(t, recovery, map[int]float64{0: 0.3 * clean.Seconds}); (secondsIn(r, "recover") > 0) != stops {
			t.Errorf("%s: kernels %+v", recovery, r.Kernels)
		}
	}
}

func TestTheWorkloadAsUsersRunIt(t *testing.T) {
	for _, groups := range []int{0, 1, 3} {
		options := map[string]string{"n": "100"}
		if groups != 1 {
			options["kill"] = "1@0.4"
		}
		r, err := workload.Amdahl(t.Context(), Workload(), workload.Config{Groups: groups, CPEs: 9, Options: options})
		if err != nil || r.Failed() || len(r.Checks) != 2 || r.Metrics["recoveries"] != float64(len(options)-1) {
			t.Errorf("%d groups: %v, %+v", groups, err, r)
		}
	}
	for kill, want := range map[string]string{
		"2": "GROUP@FRACTION", "6@0.5": "groups 0 to 5", "1@1.5": "from 0 to 1", "1@0.1,1@0.2": "twice",
	} {
		_, err := workload.Run(t.Context(), Workload(), workload.Config{Options: map[string]string{"kill": kill}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("kill=%s: %v", kill, err)
		}
	}
}

func TestProjectedOverheadsGrowWithTheFailureRate(t *testing.T) {
	projected := func(years string) map[string]float64 {
		r, err := workload.Run(t.Context(), Workload(), workload.Config{
			CPEs: 2, Options: map[string]string{"n": "128", "project": "100000", "mtbf_years": years},
		})
		if err != nil || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "a projection") {
			t.Fatalf("%v, %+v", err, r)
		}
		return r.Metrics
	}
	rare, frequent := projected("100"), projected("1")
	for _, recovery := range []string{rebuild, checkpoint} {
		if name := "projected_overhead_" + recovery; !(0 < rare[name] && rare[name] < frequent[name]) {
			t.Errorf("%s: %v, and %v with a hundred times the failures", name, rare[name], frequent[name])
		}
	}
}

func TestAKernelAloneRunsOnOneGroup(t *testing.T) {
	config := workload.Config{Kernel: "update", CPEs: 2, Options: map[string]string{"n": "64"}}
	if r, err := workload.Run(t.Context(), Workload(), config); err != nil || r.Failed() || r.Settings.Groups != 1 {
		t.Errorf("%v, %+v", err, r)
	}
	config.Groups = 2
	_, err := workload.Run(t.Context(), Workload(), config)
	if err == nil || !strings.Contains(err.Error(), "one core group only") {
		t.Errorf("on two groups: %v", err)
	}
}

func TestReplayKeepsTheCountOfRecoveries(t *testing.T) {
	config := workload.Config{
		Groups: 2, CPEs: 2, Protect: workload.Replay, Options: map[string]string{"n": "64", "kill": "0@0.5"},
	}
	r, err := workload.Run(t.Context(), Workload(), config)
	if err != nil || r.Failed() || r.Metrics["recoveries"] != 1 {
		t.Errorf("%v, %+v", err, r)
	}
}
