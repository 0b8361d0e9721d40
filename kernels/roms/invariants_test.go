package roms

import (
	"math"
	"slices"
	"testing"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

func TestEachInvariantCatchesItsFault(t *testing.T) {
	nudge := func(m *model, f field, by float64) { f.Host()[m.at(5, 2, 0)] += by }
	for check, fault := range map[string]func(m *model){
		"volume is conserved":              func(m *model) { nudge(m, m.mean.zeta, 1e-4) },
		"heat changes by the surface flux": func(m *model) { nudge(m, m.temp.value, 1e-6) },
		"salt changes by the surface flux": func(m *model) { nudge(m, m.salt.value, 1e-6) },
		"speed is bounded":                 func(m *model) { nudge(m, m.velocity[x], 10) },
		"surface height is bounded":        func(m *model) { nudge(m, m.mean.zeta, 50) },
		"temperature is bounded":           func(m *model) { nudge(m, m.temp.value, math.NaN()) },
		"salinity is bounded":              func(m *model) { nudge(m, m.salt.value, -30) },
	} {
		r := simulate(t, scenario(channel(16, 4, 4), func(m *model) {
			m.start(frontalWater)
			m.integrate(2, func() {
				m.step()
				fault(m)
			})
		}), workload.Config{Untimed: true})
		if !r.Wrong() ||
			!slices.ContainsFunc(r.Checks, func(c record.Check) bool { return c.Name == check && !c.Passed }) {
			t.Errorf("%q missed its fault: %+v", check, r.Checks)
		}
	}
}
