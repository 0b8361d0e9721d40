package cesm

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/workload"
)

func wantClean(t *testing.T, r *record.Record, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Findings) > 0 || r.Verified == nil || !*r.Verified {
		t.Fatalf("findings %+v, checks %+v", r.Findings, r.Checks)
	}
}

func TestSmallRunsEveryListedKernelAndRains(t *testing.T) {
	r, err := workload.Run(t.Context(), Workload(), workload.Config{Options: map[string]string{"steps": "1"}})
	wantClean(t, r, err)
	var listed, ran []string
	for _, k := range Workload().Kernels {
		listed = append(listed, k.Name)
	}
	for _, k := range r.Kernels {
		ran = append(ran, k.Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(ran))) {
		t.Errorf("the kernels listed are %v, but %v ran", listed, ran)
	}
	wantNear(t, "the share of the globe under rain", r.Metrics["raining_share"], 0.1, 0.05)
}

func TestBadStepsAreRefused(t *testing.T) {
	for _, steps := range []string{"0", "-3", "many", "2.5"} {
		_, err := workload.Run(t.Context(), Workload(), workload.Config{
			Untimed: true, Options: map[string]string{"steps": steps},
		})
		if err == nil || !strings.Contains(err.Error(), "steps") {
			t.Errorf("steps=%s gives the error %v", steps, err)
		}
	}
}

func TestAthreadStyleIsRefusedWithoutRMA(t *testing.T) {
	config := workload.Config{Chip: chip.Default(), Options: map[string]string{"style": "athread"}}
	config.Chip.RMA.Present = false
	if _, err := workload.Run(t.Context(), Workload(), config); err == nil || !strings.Contains(err.Error(), "RMA") {
		t.Errorf("the error is %v", err)
	}
}

func TestAFortnightIsStable(t *testing.T) {
	r := compute(t, func(h *workload.Host) {
		m := newModel(h, tiny, false)
		m.forecast(270)
		wantNear(t, "the strongest westerly",
			m.air.largest(func(s spot) float64 { return *s.in(m.air.state, windEast) }), 35, 20)
		wantNear(t, "the strongest current", floats.Max(m.sea.u.Host()), 0.05, 0.049)
	})
	wantClean(t, r, nil)
}

// Whatever the chip's set-up and the style, the fields are those of plain loops.
func TestEverySetting(t *testing.T) {
	forecast := func(byHand bool, fields *[][]float64) func(*workload.Host) {
		return func(h *workload.Host) {
			m := newModel(h, tiny, byHand)
			m.forecast(1)
			for _, field := range m.prognostic() {
				*fields = append(*fields, slices.Clone(field.Host()))
			}
		}
	}
	var want [][]float64
	compute(t, forecast(false, &want))
	for name, config := range map[string]workload.Config{
		"defaults":                 {},
		"one CPE":                  {CPEs: 1},
		"2 CPEs, large cache":      {CPEs: 2, CacheKB: new(128)},
		"no cache":                 {CPEs: 8, CacheKB: new(0)},
		"2 groups of 2, far stack": {Groups: 2, CPEs: 2, StackInMain: true},
		"6 groups":                 {Groups: 6},
	} {
		for _, byHand := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, by hand %v", name, byHand), func(t *testing.T) {
				var got [][]float64
				r, err := workload.Run(t.Context(), workloadOf(forecast(byHand, &got)), config)
				wantClean(t, r, err)
				for i := range want {
					// Only the ocean's flow, in the last three, depends on the order of a sum.
					exact := i < len(want)-3
					if exact && !slices.Equal(got[i], want[i]) || !floats.EqualApprox(got[i], want[i], 1e-13) {
						t.Errorf("field %d differs", i)
					}
				}
			})
		}
	}
}
