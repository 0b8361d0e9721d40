package roms

import (
	"math"
	"testing"
)

func TestALakeOverSlopesStaysAtRest(t *testing.T) {
	compute(t, channel(16, 8, 3), func(m *model) {
		m.fillFlat(m.mean.zeta, 0.75)
		m.start(uniformWater)
		for range 3 {
			m.stepFlow()
		}
		near(t, "speed", m.largest(m.velocity[x], m.nz)+m.largest(m.velocity[y], m.nz), 0, 0)
		near(t, "the surface's change", m.worst(1, func(at int) float64 { return m.mean.zeta.Host()[at] - 0.75 }), 0, 0)
	})
}

func TestASeicheHasMeriansPeriod(t *testing.T) {
	const depth, height = 100, 0.01
	for name, c := range map[string]struct {
		basin
		wavelength float64
		phase      func(east, north float64) float64
	}{
		"between the walls": {pool(16, 24, 2, depth), 2 * 24 * 8e3, func(_, north float64) float64 {
			return math.Pi * north
		}},
		"round the channel": {pool(48, 2, 2, depth), 48 * 10e3, func(east, _ float64) float64 {
			return 2 * math.Pi * east
		}},
	} {
		compute(t, c.basin, func(m *model) {
			zeta, shore := m.mean.zeta.Host(), m.at(0, 0, 0)
			m.everyColumn(func(at int, east, north float64) { zeta[at] = height * math.Cos(c.phase(east, north)) })
			m.start(uniformWater)
			var before, water float64
			for zeta[shore] > 0 && m.steps < 100 {
				before = zeta[shore]
				m.stepFlow()
			}
			quarter := m.dt * (float64(m.steps) + zeta[shore]/(before-zeta[shore]))
			want := c.wavelength / math.Sqrt(gravity*depth)
			near(t, "the period "+name, 4*quarter, want, 0.002*want)
			m.everyCell(1, func(at int) { water += zeta[at] })
			near(t, "the volume gained", water, 0, 1e-14)
		})
	}
}

func TestAGeostrophicJetIsSteady(t *testing.T) {
	b := pool(16, 32, 2, 100)
	b.f0 = 1e-4
	compute(t, b, func(m *model) {
		const height = 0.1
		m.everyColumn(func(at int, _, north float64) { m.mean.zeta.Host()[at] = height * math.Cos(math.Pi*north) })
		m.start(uniformWater)
		peak := gravity / m.f0 * height * math.Pi / (32 * m.dy)
		jet := func(_, north, _ float64) float64 { return peak * math.Sin(math.Pi*north) }
		m.flowEast(jet)
		for range 30 {
			m.stepFlow()
		}
		near(t, "the flow across the jet", m.largest(m.velocity[y], m.nz), 0, 1e-3*peak)
	})
}
