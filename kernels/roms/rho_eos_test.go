package roms

import "testing"

func TestUniformWaterIsCompressedButNeutral(t *testing.T) {
	// The centre of a single layer lies at half its depth.
	compute(t, pool(16, 2, 1, 10000), func(m *model) {
		m.start(func(_, _, _ float64) (float64, float64) { return 3, 35.5 })
		m.rhoEOS()
		near(t, "density at 5000 m", m.rho.Host()[m.at(3, 1, 0)]+rho0, 1050.3639165364, 1e-9)
	})
	compute(t, channel(16, 4, 10), func(m *model) {
		m.start(uniformWater)
		m.rhoEOS()
		near(t, "N²", m.largest(m.n2, m.nz), 0, 0)
	})
}

func TestStratificationFollowsThermalExpansion(t *testing.T) {
	const lapse = 1e-3
	compute(t, pool(16, 2, 8, 10), func(m *model) {
		m.start(func(_, _, z float64) (float64, float64) { return 10 + lapse*z, 35 })
		m.rhoEOS()
		byTemp, _ := densitySlopes(10, 35)
		want := -gravity / rho0 * byTemp * lapse
		for k := 1; k < m.nz; k++ {
			near(t, "N²", m.n2.Host()[m.at(5, 0, k)], want, 2e-3*want)
		}
	})
}
