package roms

import "github.com/swrun/swrun/gomp"

// stepTracers moves heat and salt with the new flow, by the midpoint rule.
func (m *model) stepTracers() {
	m.preStep3d()
	m.exchange(mirrored(m.temp.half, m.nz, ghosts), mirrored(m.salt.half, m.nz, ghosts))
	m.step3dT()
	m.exchange(mirrored(m.temp.value, m.nz, ghosts), mirrored(m.salt.value, m.nz, ghosts))
}

// preStep3d advects the tracers for half a step, in which the layers make half their change.
func (m *model) preStep3d() {
	m.host.Target("pre_step3d", func(t *gomp.Thread) {
		a, dt := m.newAdvector(t), m.dt
		m.tiles(t, func(p tile) {
			for _, q := range m.tracers() {
				a.carry(q.value, 0, p, func(j, k int) {
					l, at := t.Loop(p.n), m.at(p.i, j, k)
					hzOld, hz, gain := m.hzOld.Read(l, at), m.hz.Read(l, at), a.gain.Read(l, 0)
					value, half := q.value.Read(l, at), q.half.Write(l, at)
					for i := range l.Run() {
						half[i] = (2*hzOld[i]*value[i] + dt*gain[i]) / (hzOld[i] + hz[i])
					}
				})
			}
		})
	})
}

// step3dT makes the whole step with the fluxes of the half step, adds what comes
// through the surface, and mixes each column.
func (m *model) step3dT() {
	m.host.Target("step3d_t", func(t *gomp.Thread) {
		a, d := m.newAdvector(t), m.newDiffuser(t)
		m.tiles(t, func(p tile) {
			for _, q := range m.tracers() {
				a.carry(q.half, 0, p, func(j, k int) { a.toContent(q.value, m.at(p.i, j, k), p.n) })
				for j := p.south; j < p.north; j++ {
					at := m.at(p.i, j, 0)
					m.addInflow(t, q, at, p.n)
					d.solve(levels{q.value, at, m.plane}, levels{m.hz, at, m.plane},
						levels{m.mixTemp, at, m.plane}, p.n)
				}
			}
		})
	})
}

// toContent replaces a row's values by its cells' new contents.
func (a *advector) toContent(q field, at, n int) {
	l, dt := a.t.Loop(n), a.dt
	hzOld, gain, value := a.hzOld.Read(l, at), a.gain.Read(l, 0), q.Update(l, at)
	for i := range l.Run() {
		value[i] = hzOld[i]*value[i] + dt*gain[i]
	}
}

func (m *model) addInflow(t *gomp.Thread, q tracer, column, n int) {
	l, dt := t.Loop(n), m.dt
	inflow, top := q.inflow.Read(l, column), q.value.Update(l, column+(m.nz-1)*m.plane)
	for i := range l.Run() {
		top[i] += dt * inflow[i]
	}
}
