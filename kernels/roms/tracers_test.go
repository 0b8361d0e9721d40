package roms

import (
	"math"
	"testing"
)

func TestUniformSaltStaysUniformAndHeatIsConserved(t *testing.T) {
	compute(t, channel(32, 12, 8), func(m *model) {
		m.start(func(east, north, z float64) (float64, float64) {
			temp, _ := frontalWater(east, north, z)
			return temp, 35
		})
		_, before, _ := m.contents()
		m.rhoEOS()
		m.lmdVmix()
		m.exchange(mirrored(m.rho, m.nz, 1), periodic(m.mixUV, m.nz))
		for range 30 {
			m.stepFlow()
			m.stepTracers()
		}
		if m.largest(m.omega, m.nz) < 1e-5 {
			t.Error("the water hardly moved")
		}
		_, after, _ := m.contents()
		near(t, "heat", after, before, 1e-13*before)
		near(t, "salinity's departure",
			m.worst(m.nz, func(at int) float64 { return m.salt.value.Host()[at] - 35 }), 0, 1e-11)
	})
}

func TestAWaveOfHeatGoesRoundTheChannel(t *testing.T) {
	compute(t, pool(64, 2, 2, 100), func(m *model) {
		const steps = 320 // for a whole turn
		m.start(func(east, _, _ float64) (float64, float64) { return math.Sin(2 * math.Pi * east), 35 })
		m.everyCell(m.nz, func(at int) { m.flow[x].Host()[at] = m.hz.Host()[at] * 64 / (steps * m.dt) })
		m.exchange(periodic(m.flow[x], m.nz))
		for range steps / 4 {
			m.stepTracers()
		}
		for i := range m.nx {
			east, _ := m.position(i, 0)
			near(t, "temperature", m.temp.value.Host()[m.at(i, 1, 1)], math.Sin(2*math.Pi*(east-0.25)), 3e-4)
		}
	})
}
