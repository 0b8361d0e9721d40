package roms

import (
	"math"
	"testing"
)

const inertialSteps = 120 // in one turn

// openSea has cells so wide that its middle never hears of the walls.
func openSea() basin {
	b := pool(16, 6, 3, 100)
	b.dx, b.dy, b.f0 = 1e9, 1e9, 2*math.Pi/(inertialSteps*b.dt)
	return b
}

// flowEast sets the layers' eastward velocity, and its depth mean.
func (m *model) flowEast(speed func(east, north, z float64) float64) {
	m.fill(m.velocity[x], speed)
	m.everyColumn(func(column int, _, _ float64) {
		m.mean.velocity[x].Host()[column] = m.transportAt(x, column) / m.bottom.Host()[column]
	})
}

// transportAt sums a column's flow, over a flat bottom.
func (m *model) transportAt(a axis, column int) (sum float64) {
	for k := range m.nz {
		sum += m.hz.Host()[column+k*m.plane] * m.velocity[a].Host()[column+k*m.plane]
	}
	return sum
}

func TestEachLayerTurnsInAnInertialCircle(t *testing.T) {
	b := openSea()
	b.ny = 16
	compute(t, b, func(m *model) {
		m.start(uniformWater)
		speed := func(_, _, z float64) float64 { return 1 + z/100 }
		m.flowEast(speed)
		for range inertialSteps / 3 {
			m.stepFlow()
		}
		for k := range m.nz {
			at := m.at(3, 8, k)
			s := speed(0, 0, m.z.Host()[at])
			near(t, "u", m.velocity[x].Host()[at], s*math.Cos(2*math.Pi/3), 0.003)
			near(t, "v", m.velocity[y].Host()[at], -s*math.Sin(2*math.Pi/3), 0.003)
		}
	})
}

func TestWindDrivesTheEkmanTransport(t *testing.T) {
	const stress = 1e-4
	b := openSea()
	b.ny = 24
	compute(t, b, func(m *model) {
		m.start(uniformWater)
		m.fillFlat(m.stress[x], stress)
		m.fill(m.mixUV, func(_, _, _ float64) float64 { return 0.01 })
		var mean [2]float64
		for range inertialSteps {
			m.stepFlow()
			for _, a := range axes {
				mean[a] += m.transportAt(a, m.at(3, 12, 0)) / inertialSteps
			}
		}
		ekman := stress / m.f0
		near(t, "transport along the wind", mean[x], 0, 0.002*ekman)
		near(t, "transport to its left", mean[y], -ekman, 0.002*ekman)
	})
}

func TestViscosityAndDragSlowACurrent(t *testing.T) {
	b := pool(16, 32, 3, 100)
	b.viscosity, b.drag = 500, 3e-3
	compute(t, b, func(m *model) {
		m.start(uniformWater)
		m.flowEast(func(_, north, _ float64) float64 { return math.Cos(math.Pi * north) })
		m.rhs3d()
		bottom, middle := m.at(2, 5, 0), m.at(2, 5, 1)
		u := m.velocity[x].Host()[middle]
		wavenumber := math.Pi / (32 * m.dy)
		viscous := -m.viscosity * wavenumber * wavenumber * u
		near(t, "the middle layer's push", m.push[x].Host()[middle], viscous, -1e-3*viscous)
		near(t, "the bottom layer's", m.push[x].Host()[bottom], viscous-m.drag*u*u/m.hz.Host()[bottom], -1e-3*viscous)
	})
}

func TestACurrentCarriesMomentum(t *testing.T) {
	compute(t, pool(64, 6, 3, 100), func(m *model) {
		const speed = 0.5
		m.start(uniformWater)
		m.fill(m.velocity[y], func(east, _, _ float64) float64 { return math.Sin(2 * math.Pi * east) })
		m.everyCell(m.nz, func(at int) { m.flow[x].Host()[at] = speed * m.hz.Host()[at] / m.dx })
		m.exchange(periodic(m.flow[x], m.nz))
		m.rhs3d()
		steepest := speed * 2 * math.Pi / (64 * m.dx)
		for i := range m.nx {
			east, _ := m.position(i, 0)
			near(t, "the push", m.push[y].Host()[m.at(i, 3, 1)], -steepest*math.Cos(2*math.Pi*east), 1e-3*steepest)
		}
	})
}
