package roms

import "testing"

func TestTheLayersDepthMeanIsTheFastFlow(t *testing.T) {
	compute(t, channel(16, 12, 8), func(m *model) {
		m.start(frontalWater)
		for range 5 {
			m.step()
		}
		hz := m.hz.Host()
		for _, a := range axes {
			u, mean := m.velocity[a].Host(), m.mean.velocity[a].Host()
			excess := m.worst(1, func(column int) (sum float64) {
				for at := column; at < m.nz*m.plane; at += m.plane {
					sum += (hz[at] + hz[at-m.stride(a)]) / 2 * (u[at] - mean[column])
				}
				return sum
			})
			near(t, "the layers' transport over the fast flow's", excess, 0, 1e-12*m.largest(m.fast.transport[a], 1))
		}
	})
}
