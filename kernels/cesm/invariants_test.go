package cesm

import (
	"math"
	"slices"
	"testing"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

func TestEveryInvariantCanFail(t *testing.T) {
	somewhere := spot{e: 3, k: 20, p: 5}
	for check, spoil := range map[string]func(*model){
		"dry air is conserved":               func(m *model) { *somewhere.in(m.air.state, thickness) += 0.01 },
		"water, with the rain, is conserved": func(m *model) { m.coupler.drained.Host()[0] += 1e-5 },
		"the dye is conserved":               func(m *model) { *somewhere.in(m.air.tracers, dye) += 1e-6 },
		"tracers stay within their bounds":   func(m *model) { *somewhere.in(m.air.tracers, rain) = -1e-10 },
		"every solve converges":              func(m *model) { m.sea.solver.iterations = maxIterations },
		"the solver's residual is small":     func(m *model) { m.sea.solver.rise.Host()[m.sea.row(2)] += 1e-9 },
		"the sea keeps its level":            func(m *model) { m.sea.height.Host()[m.sea.row(2)] += 1e-4 },
		"all fields are finite":              func(m *model) { m.sea.salinity.Host()[7] = math.NaN() },
	} {
		r := compute(t, func(h *workload.Host) {
			m := newModel(h, tiny, false)
			before := m.inventory()
			m.step()
			spoil(m)
			m.checkInvariants(before, 1)
		})
		if *r.Verified ||
			!slices.ContainsFunc(r.Checks, func(c record.Check) bool { return c.Name == check && !c.Passed }) {
			t.Errorf("%q does not fail: %+v", check, r.Checks)
		}
	}
}
