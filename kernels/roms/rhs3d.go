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
	l, perSecond := a.t.Loop(n), 1/a.dt
	s, past := a.lendStencil(l, a.velocity, along, j, at, n), a.past.lend(l, a.steps, along, at)
	hzBehind, hz := lendSides(l, a.hz, at, a.stride(along), n)
	oldBehind, old := lendSides(l, a.hzOld, at, a.stride(along), n)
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
	hzBehind, hz := lendSides(l, m.hz, at, m.stride(a), n)
	push := m.push[a].Update(l, at)
	for i := range l.Run() {
		u, cross := s.here[i], s.cross(i)
		push[i] -= 2 * drag * math.Sqrt(u*u+cross*cross) * u / (hz[i] + hzBehind[i])
	}
}

// addWind drives the top layer.
func (m *model) addWind(t *gomp.Thread, a axis, column, at, n int) {
	l := t.Loop(n)
	stressBehind, stress := lendSides(l, m.stress[a], column, m.stride(a), n)
	hzBehind, hz := lendSides(l, m.hz, at, m.stride(a), n)
	push := m.push[a].Update(l, at)
	for i := range l.Run() {
		push[i] += (stress[i] + stressBehind[i]) / (hz[i] + hzBehind[i])
	}
}
