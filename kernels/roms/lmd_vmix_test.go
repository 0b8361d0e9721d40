package roms

import (
	"math"
	"testing"
)

const testFriction = 0.01

// stirred mixes a pool of constant stratification under a wind, and returns one of its columns.
func (m *model) stirred(n2, heating float64) (column int) {
	m.start(uniformWater)
	m.fillFlat(m.stress[x], 0.6*testFriction*testFriction)
	m.fillFlat(m.stress[y], 0.8*testFriction*testFriction)
	m.fillFlat(m.temp.inflow, heating)
	m.fill(m.n2, func(_, _, _ float64) float64 { return n2 })
	m.lmdVmix()
	return m.at(4, 1, 0)
}

func TestNeutralMixingFollowsTheLawOfTheWall(t *testing.T) {
	compute(t, pool(16, 3, 100, 2000), func(m *model) {
		top := m.stirred(0, 0) + (m.nz-1)*m.plane
		want := 0.41 * testFriction * m.hz.Host()[top]
		near(t, "viscosity", m.mixUV.Host()[top], want, 0.005*want)
		near(t, "diffusivity", m.mixTemp.Host()[top], want, 0.005*want)
	})
}

// With no shear, N² d² = Ri c d N κ u* at the base of the boundary layer.
func TestStratificationEndsTheBoundaryLayer(t *testing.T) {
	const n = 2e-4
	compute(t, pool(16, 3, 200, 100), func(m *model) {
		column := m.stirred(n*n, 0)
		want := criticalRichardson * unresolvedShear * karman * testFriction / n
		near(t, "its depth", m.boundaryLayer.Host()[column], want, 0.02*want)
		near(t, "diffusivity below it", m.mixTemp.Host()[column+m.plane], waveDiffusivity, 0)
	})
}

func TestHeatingHoldsTheBoundaryLayerToTheEkmanDepth(t *testing.T) {
	b := pool(16, 3, 50, 500)
	b.f0 = -1e-4
	compute(t, b, func(m *model) {
		near(t, "its depth", m.boundaryLayer.Host()[m.stirred(0, 1e-6)], 0.7*testFriction/1e-4, 1e-9)
	})
}

// Far below the Monin-Obukhov length, the velocity scale is (98.96 ε κ h B)^⅓ κ whatever the wind.
func TestStrongCoolingMixesByFreeConvection(t *testing.T) {
	const cooling = 1e-3
	compute(t, pool(16, 3, 20, 4000), func(m *model) {
		column := m.stirred(0, -cooling)
		at := column + 8*m.plane
		h, d := m.boundaryLayer.Host()[column], m.hz.Host()[at]/2-m.z.Host()[at]
		byTemp, _ := densitySlopes(10, 35)
		scale := 0.41 * math.Cbrt(98.96*0.1*0.41*h*-gravity/rho0*byTemp*cooling)
		want := scale * d * (1 - d/h) * (1 - d/h)
		near(t, "diffusivity", m.mixTemp.Host()[at], want, 0.001*want)
	})
}

func TestInteriorMixingFollowsTheRichardsonNumber(t *testing.T) {
	near(t, "at Ri = 0", interiorMixing(0, 1, 10), shearMixing, 0)
	near(t, "at Ri = 0.35", interiorMixing(0.0035, 1, 10), shearMixing*27/64, 1e-15)
	near(t, "at Ri = 1", interiorMixing(0.01, 1, 10), 0, 0)
	near(t, "when overturning", interiorMixing(-1e-6, 1, 10), shearMixing+convectiveMixing, 1e-15)
}
