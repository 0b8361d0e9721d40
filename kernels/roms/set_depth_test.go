package roms

import "testing"

func TestLayersStackFromTheBottomToTheSurface(t *testing.T) {
	compute(t, channel(16, 6, 12), func(m *model) {
		m.start(uniformWater)
		m.fillFlat(m.mean.zeta, 1.5)
		m.setDepth()
		m.everyCell(1, func(column int) {
			floor := -m.bottom.Host()[column]
			for k := range m.nz {
				hz, z := m.hz.Host()[column+k*m.plane], m.z.Host()[column+k*m.plane]
				near(t, "a centre", z, floor+hz/2, 1e-11)
				floor += hz
			}
			near(t, "the surface", floor, 1.5, 1e-11)
		})
	})
}
