package roms

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// integrate takes the steps and checks the invariants. It stops early if the flow runs away.
func (m *model) integrate(steps int, step func()) {
	const speedLimit = 5 // m/s: twice the fastest ocean current
	const rounding = 1e-11
	h := m.host
	water, heat, salt := m.contents()
	var speed float64
	for range h.Steps(steps) {
		step()
		m.diag()
		speed = math.Sqrt(m.totals.Host()[fastest])
		if !(speed < speedLimit) {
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

// contents returns the basin's volume, heat and salt, in the units of diag.
func (m *model) contents() (water, heat, salt float64) {
	for row := range m.ny * m.nz {
		at := m.at(0, row%m.ny, row/m.ny)
		hz := m.hz.Host()[at:][:m.nx]
		water += floats.Sum(hz)
		heat += floats.Dot(hz, m.temp.value.Host()[at:][:m.nx])
		salt += floats.Dot(hz, m.salt.value.Host()[at:][:m.nx])
	}
	return water, heat, salt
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
