package cesm

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The checks in this file judge a run and are no part of it, so they are not metered.

// inventory is what the model must conserve, in kg.
type inventory struct {
	dryAir, dye float64
	water       float64 // in the air, plus all that has rained out, less all that has evaporated
}

func (m *model) inventory() (total inventory) {
	for e := range m.air.elements {
		area, dp := m.air.hostMetric(e).area, m.air.state.host(e, thickness)
		qv, qc, qr := m.air.tracers.host(e, vapour), m.air.tracers.host(e, cloud), m.air.tracers.host(e, rain)
		own := inventory{water: floats.Dot(area[:], m.coupler.drained.Host()[e*points:][:points])}
		for i, marked := range m.air.tracers.host(e, dye) {
			mass := area[i%points] * dp[i] / gravity
			own.dryAir += mass
			own.dye += mass * marked
			own.water += mass * (qv[i] + qc[i] + qr[i])
		}
		total = inventory{dryAir: total.dryAir + own.dryAir, dye: total.dye + own.dye, water: total.water + own.water}
	}
	return total
}

func (m *model) checkInvariants(before inventory, steps int) {
	rounding := 1e-13 * float64(10+steps)
	h, now := m.h, m.inventory()
	h.Check("dry air is conserved", now.dryAir/before.dryAir, 1, rounding)
	h.Check("water, with the rain, is conserved", now.water/before.water, 1, rounding)
	h.Check("the dye is conserved", now.dye/before.dye, 1, rounding)

	least, most := floats.Min(m.air.tracers.Host()), floats.Max(m.air.tracers.Host())
	h.Require("tracers stay within their bounds", least >= -rounding && most <= 1+rounding,
		"from %g to %g, for 0 to 1", least, most)

	longest := m.sea.solver.iterations
	h.Require("every solve converges", longest < maxIterations, "the longest took %d iterations of the %d allowed",
		longest, maxIterations)
	h.Check("the solver's residual is small", m.sea.solver.trueResidual(), 0, 100*solverTolerance)
	h.Check("the sea keeps its level", m.sea.meanHeight(), 0, 1e-9)
	for _, field := range m.prognostic() {
		broken := floats.Count(func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }, field.Host())
		h.Require("all fields are finite", broken == 0, "%d values of %q are not", broken, field.Name())
	}
}

// trueResidual is that of the latest solve, relative to its right-hand side. It
// is worked out afresh, for the solver's own is only a recurrence.
func (s *solver) trueResidual() float64 {
	x, pitch := s.rise.Host(), s.pitch()
	centre, east, north, corner := s.stencil.centre.Host(), s.east.Host(), s.north.Host(), s.corner.Host()
	var residual, inflow float64
	for j := range s.ny {
		here := s.row(j) - 1
		row := stencilRow{
			below: x[here-pitch:], here: x[here:], above: x[here+pitch:],
			centre: centre[here:], east: east[here:], north: north[here:], south: north[here-pitch:],
			northCorner: corner[here:], southCorner: corner[here-pitch:],
		}
		for i, want := range s.inflow.Host()[s.row(j):][:s.nx] {
			_, got := row.apply(i)
			residual, inflow = residual+(got-want)*(got-want), inflow+want*want
		}
	}
	return math.Sqrt(residual / inflow)
}

// meanHeight is in metres.
func (o *ocean) meanHeight() float64 {
	var water, area float64
	for j := range o.ny {
		water += o.cellArea(j) * floats.Sum(o.height.Host()[o.row(j):][:o.nx])
		area += o.cellArea(j) * float64(o.nx)
	}
	return water / area
}
