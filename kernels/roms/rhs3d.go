package roms

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

// rhs3d adds every other explicit acceleration to the pressure gradient.
func (m *model) rhs3d() {
	m.host.Target("rhs3d", func(t *gomp.Thread) {
		carrier := m.newAdvector(t)
		m.tiles(t, func(whole tile) {
			for _, a := range axes {
				p := whole.faces(a)
				carrier.carry(m.velocity[a], m.stride(a), p, func(j, k int) {
					carrier.accelerate(a, j, m.at(p.i, j, k), p.n)
					switch k {
					case 0:
						m.addDrag(t, a, j, m.at(p.i, j, k), p.n)
					case m.nz - 1:
						m.addWind(t, a, m.at(p.i, j, 0), m.at(p.i, j, k), p.n)
					}
				})
			}
		})
	})
}

// accelerate turns a row's gain of momentum into an acceleration. The momentum
// that came with the water that thickened a cell does not speed it up.
func (a *advector) accelerate(along axis, j, at, n int) {
	l, back, perSecond := a.t.Loop(n), at-a.stride(along), 1/a.dt
	s, past := a.lendStencil(l, a.velocity, along, j, at, n), a.past.lend(l, a.steps, along, at)
	hz, hzBehind, old, oldBehind := a.hz.Read(l, at), a.hz.Read(l, back), a.hzOld.Read(l, at), a.hzOld.Read(l, back)
	gain, push := a.gain.Read(l, 0), a.push[along].Update(l, at)
	for i := range l.Run() {
		twice := hz[i] + hzBehind[i]
		thickening := perSecond * (twice - old[i] - oldBehind[i])
		advection := (2*gain[i] - s.here[i]*thickening) / twice
		push[i] += past.extrapolate(i, advection+s.linear(i, s.cross(i)))
	}
}

// addDrag slows the bottom layer.
func (m *model) addDrag(t *gomp.Thread, a axis, j, at, n int) {
	l, drag := t.Loop(n), m.drag
	s := m.lendStencil(l, m.velocity, a, j, at, n)
	hz, hzBehind, push := m.hz.Read(l, at), m.hz.Read(l, at-m.stride(a)), m.push[a].Update(l, at)
	for i := range l.Run() {
		u, cross := s.here[i], s.cross(i)
		push[i] -= 2 * drag * math.Sqrt(u*u+cross*cross) * u / (hz[i] + hzBehind[i])
	}
}

// addWind drives the top layer.
func (m *model) addWind(t *gomp.Thread, a axis, column, at, n int) {
	l, back := t.Loop(n), m.stride(a)
	stress, stressBehind := m.stress[a].Read(l, column), m.stress[a].Read(l, column-back)
	hz, hzBehind, push := m.hz.Read(l, at), m.hz.Read(l, at-back), m.push[a].Update(l, at)
	for i := range l.Run() {
		push[i] += (stress[i] + stressBehind[i]) / (hz[i] + hzBehind[i])
	}
}
