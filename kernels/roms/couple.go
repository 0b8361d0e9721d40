package roms

import "github.com/swrun/swrun/gomp"

// couple prepares the fast steps. Their steady force is the depth mean of the
// layers' accelerations, less the terms that they compute for themselves.
func (m *model) couple() {
	m.host.Target("couple", func(t *gomp.Thread) {
		depth, total := scratch(t, "depth", 1), scratch(t, "total", 1)
		m.tiles(t, func(whole tile) {
			for _, a := range axes {
				p := whole.faces(a)
				for j := p.south; j < p.north; j++ {
					at := m.at(p.i, j, 0)
					m.sumPush(t, depth, total, a, at, p.n)
					m.setForce(t, depth, total, a, j, at, p.n)
				}
			}
		})
	})
}

// sumPush sums the thicknesses, and the accelerations weighted by them. Both come out doubled.
func (m *model) sumPush(t *gomp.Thread, depths, totals field, a axis, column, n int) {
	clearRow(t, depths, 0, n)
	clearRow(t, totals, 0, n)
	for k := range m.nz {
		l, at := t.Loop(n), column+k*m.plane
		hzBehind, hz := lendSides(l, m.hz, at, m.stride(a), n)
		push, depth, total := m.push[a].Read(l, at), depths.Update(l, 0), totals.Update(l, 0)
		for i := range l.Run() {
			twice := hz[i] + hzBehind[i]
			depth[i] += twice
			total[i] += twice * push[i]
		}
	}
}

// setForce also clears the averages that the fast steps will gather.
func (m *model) setForce(t *gomp.Thread, depths, totals field, a axis, j, at, n int) {
	l := t.Loop(n)
	s, past := m.lendStencil(l, m.mean.velocity, a, j, at, n), m.meanPast.lend(l, m.steps, a, at)
	depth, total, force := depths.Read(l, 0), totals.Read(l, 0), m.fast.force[a].Write(l, at)
	transport, carried := m.fast.transport[a].Write(l, at), m.fast.carried[a].Write(l, at)
	for i := range l.Run() {
		cross := s.cross(i)
		force[i] = total[i]/depth[i] - past.extrapolate(i, s.linear(i, cross)+s.advection(i, cross))
		transport[i], carried[i] = 0, 0
	}
}
