package roms

import "github.com/swrun/swrun/gomp"

// findOmega sends up through each cell's ceiling what flowed in and did not thicken
// it. The fast steps moved the surface by the same flow, so nothing is left at the top.
func (m *model) findOmega() {
	m.host.Target("omega", func(t *gomp.Thread) {
		perSecond := 1 / m.dt
		m.strips(t, func(i, j, n int) {
			for k := range m.nz - 1 {
				l, at := t.Loop(n), m.at(i, j, k)
				west, south, north := m.flow[x].ReadN(l, at, n+1), m.flow[y].Read(l, at), m.flow[y].Read(l, at+m.pitch)
				hzOld, hz := m.hzOld.Read(l, at), m.hz.Read(l, at)
				floor, ceiling := m.omega.Read(l, at), m.omega.Write(l, at+m.plane)
				for i := range l.Run() {
					ceiling[i] = floor[i] + (west[i] - west[i+1]) + (south[i] - north[i]) - perSecond*(hz[i]-hzOld[i])
				}
			}
		})
	})
}
