package roms

import "math"

// integrate takes the steps and checks the invariants. It stops early if the flow runs away.
func (m *model) integrate(steps int, step func()) {
	const speedLimit = 5 // m/s: twice the fastest ocean current
	const rounding = 1e-11
	h := m.host
	m.diag()
	start := m.totals.Host()
	water, heat, salt := start[volume], start[heatHeld]-start[heatGiven], start[saltHeld]-start[saltGiven]
	var speed float64
	for range h.Steps(steps) {
		step()
		m.diag()
		if speed = math.Sqrt(m.totals.Host()[fastest]); !(speed < speedLimit) {
			break
		}
	}
	end := m.totals.Host()
	h.Check("volume is conserved", end[volume], water, rounding*water)
	h.Check("heat changes by the surface flux", end[heatHeld], heat+end[heatGiven], rounding*heat)
	h.Check("salt changes by the surface flux", end[saltHeld], salt+end[saltGiven], rounding*salt)
	h.Require("speed is bounded", speed < speedLimit, "it is %g m/s after %d steps", speed, m.steps)
	m.requireWithin("surface height", m.mean.zeta, 1, -10, 10)
	m.requireWithin("temperature", m.temp.value, m.nz, -5, 40)
	m.requireWithin("salinity", m.salt.value, m.nz, 25, 45)
	h.Metric("kinetic_energy_per_mass", end[energy]/end[volume])
	h.Metric("max_speed", speed)
}

// requireWithin also fails on a value that is not finite.
func (m *model) requireWithin(name string, f field, levels int, low, high float64) {
	values, least, most := f.Host(), math.Inf(1), math.Inf(-1)
	m.everyCell(levels, func(at int) { least, most = min(least, values[at]), max(most, values[at]) })
	m.host.Require(name+" is bounded", low <= least && most <= high,
		"it spans %g to %g, not within %g to %g", least, most, low, high)
}

// everyCell visits the cells of the lowest levels, without their ghosts.
func (g *grid) everyCell(levels int, visit func(at int)) {
	for k := range levels {
		for j := range g.ny {
			for i := range g.nx {
				visit(g.at(i, j, k))
			}
		}
	}
}
