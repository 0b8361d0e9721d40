package roms

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/workload"
)

func TestTheWorkloadVerifiesAndRunsTheKernelsItLists(t *testing.T) {
	w := Workload()
	r, err := workload.Amdahl(t.Context(), w, workload.Config{Options: map[string]string{"steps": "1"}})
	if err != nil {
		t.Fatal(err)
	}
	requireClean(t, r)
	if r.Verified == nil {
		t.Error("the run checked nothing")
	}
	calls := map[string]int{}
	for _, k := range r.Kernels {
		calls[k.Name] = k.Calls
	}
	if len(calls) != len(w.Kernels) ||
		slices.ContainsFunc(w.Kernels, func(k workload.Kernel) bool { return calls[k.Name] == 0 }) {
		t.Errorf("it ran %v, and lists %v", calls, w.Kernels)
	}
	if calls["step2d"] != 59 {
		t.Errorf("step2d ran %d times in a step, want 59", calls["step2d"])
	}
}

func TestTooFewStepsAreRefused(t *testing.T) {
	_, err := workload.Run(t.Context(), Workload(), workload.Config{Options: map[string]string{"steps": "0"}})
	if err == nil || !strings.Contains(err.Error(), "steps") {
		t.Errorf("got %v, want an error that names the option", err)
	}
}

// stateAfter returns every prognostic value after some steps.
func stateAfter(t *testing.T, b basin, steps int, cfg workload.Config) (state []float64) {
	t.Helper()
	requireClean(t, simulate(t, scenario(b, func(m *model) {
		m.start(frontalWater)
		m.integrate(steps, m.step)
		for _, f := range m.prognostic() {
			state = append(state, f.Host()...)
		}
	}), cfg))
	return state
}

func TestEverySettingGivesTheSameBits(t *testing.T) {
	kb := func(n int) *int { return &n }
	for name, c := range map[string]struct {
		basin
		steps int
		workload.Config
	}{
		"one CPE":             {channel(32, 5, 3), 3, workload.Config{CPEs: 1}},
		"more CPEs than rows": {channel(32, 10, 3), 1, workload.Config{}},
		"ragged rows":         {channel(48, 11, 3), 2, workload.Config{CPEs: 4, Groups: 2}},
		"idle groups":         {channel(48, 4, 3), 1, workload.Config{CPEs: 5, Groups: 6}},
		"no cache":            {channel(16, 4, 3), 1, workload.Config{CPEs: 3, CacheKB: kb(0)}},
		"least LDM":           {channel(512, 4, 30), 1, workload.Config{CPEs: 3, CacheKB: kb(128)}},
		"stack in main":       {channel(32, 6, 3), 1, workload.Config{CPEs: 4, StackInMain: true}},
	} {
		want := stateAfter(t, c.basin, c.steps, workload.Config{Untimed: true})
		for _, style := range []string{"o2ath", "athread"} {
			t.Run(fmt.Sprint(name, ", ", style), func(t *testing.T) {
				c.Options = map[string]string{"style": style}
				if !slices.Equal(stateAfter(t, c.basin, c.steps, c.Config), want) {
					t.Error("the fields differ from those of one thread")
				}
			})
		}
	}
}

func TestMemoryDoesNotGrowWithSteps(t *testing.T) {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, style := range []string{"o2ath", "athread"} {
		simulate(t, scenario(channel(16, 4, 3), func(m *model) {
			m.start(frontalWater)
			var before float64
			for _, steps := range []int{5, 30} { // from one line, since the profile keeps each new call stack
				before = live()
				m.integrate(steps, m.step)
			}
			near(t, "the heap's growth in bytes, "+style, max(live()-before, 0), 0, 50e3)
		}), workload.Config{CPEs: 4, Options: map[string]string{"style": style}})
	}
}
