package roms

import "testing"

// The kernel never looks at the top layer, so only consistent fast steps can balance it.
func TestNoWaterIsLeftAtTheSurface(t *testing.T) {
	compute(t, channel(16, 12, 8), func(m *model) {
		m.start(frontalWater)
		for range 5 {
			m.step()
		}
		u, v, w, hz, hzOld := m.flow[x].Host(), m.flow[y].Host(), m.omega.Host(), m.hz.Host(), m.hzOld.Host()
		left := m.worst(1, func(column int) float64 {
			at := column + (m.nz-1)*m.plane
			return w[at] + u[at] - u[at+1] + v[at] - v[at+m.pitch] - (hz[at]-hzOld[at])/m.dt
		})
		near(t, "the flow through the surface", left, 0, 1e-9*m.largest(m.omega, m.nz))
	})
}
