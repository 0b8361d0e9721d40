package roms

import (
	"math"
	"testing"
)

// pushedBy returns the largest acceleration that a field of density makes.
func pushedBy(t *testing.T, b basin, rho func(z float64) float64) (most float64) {
	t.Helper()
	compute(t, b, func(m *model) {
		m.start(uniformWater)
		m.fill(m.rho, func(_, _, z float64) float64 { return rho(z) })
		m.prsgrd()
		most = max(m.largest(m.push[x], m.nz), m.largest(m.push[y], m.nz))
	})
	return most
}

func TestLevelDensityPushesNothing(t *testing.T) {
	curved := func(z float64) float64 { return -3 * math.Exp(z/800) }
	near(t, "over a flat bottom", pushedBy(t, pool(16, 6, 10, 4000), curved), 0, 0)
	near(t, "over slopes, if linear",
		pushedBy(t, channel(32, 16, 10), func(z float64) float64 { return -1e-3 * z }), 0, 1e-16)

	coarse, fine := pushedBy(t, channel(32, 32, 10), curved), pushedBy(t, channel(64, 64, 20), curved)
	if !(fine < coarse/4) {
		t.Errorf("the error over slopes falls only from %g to %g on a grid twice as fine", coarse, fine)
	}
}

func TestLinearDensityPushesInProportionToDepth(t *testing.T) {
	compute(t, pool(16, 8, 10, 4000), func(m *model) {
		const eastward, northward = 2, -3 // kg/m³ across the basin
		m.start(uniformWater)
		m.fill(m.rho, func(east, north, _ float64) float64 { return eastward*east + northward*north })
		m.prsgrd()
		for k := range m.nz {
			at := m.at(7, 4, k)
			weight := gravity / rho0 * m.z.Host()[at]
			near(t, "eastward push", m.push[x].Host()[at], weight*eastward/(16*m.dx), 1e-16)
			near(t, "northward push", m.push[y].Host()[at], weight*northward/(8*m.dy), 1e-16)
		}
	})
}
