package roms

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// barotropic is the state of the depth-mean flow.
type barotropic struct {
	zeta     field // the height of the surface
	velocity vector
}

func (g *grid) newBarotropic(owner mem.Owner, name string) barotropic {
	return barotropic{g.newField(owner, name+".zeta", 1), g.newVector(owner, name+".velocity", 1)}
}

// The fastMode follows surface waves, which cross a cell in a few fast steps.
type fastMode struct {
	filter
	half      barotropic
	whole     [2]barotropic // after even and odd steps
	force     vector        // from the layers
	transport vector        // depth times velocity, averaged to the end of the slow step
	carried   vector        // the same, averaged over the slow step
}

func (g *grid) newFastMode(owner mem.Owner) fastMode {
	return fastMode{
		filter: newFilter(),
		half:   g.newBarotropic(owner, "half"),
		whole:  [2]barotropic{g.newBarotropic(owner, "even"), g.newBarotropic(owner, "odd")},
		force:  g.newVector(owner, "force", 1), transport: g.newVector(owner, "transport", 1),
		carried: g.newVector(owner, "carried", 1),
	}
}

// step2d takes the fast steps, each as a predictor to its middle and a corrector,
// and one more call closes the averages. Leaning the pressure toward the newest
// surface by 2/3 and then 1/3 makes the speed of waves accurate to third order.
func (m *model) step2d() {
	f, now, dt := &m.fast, m.mean, m.dt/fastPerSlow
	for step := range fastSteps {
		next := f.whole[step%2]
		m.advance(stage{
			base: now, from: now, to: f.half, dt: dt / 2, lean: 2.0 / 3,
			average: f.transport, weight: f.state[step],
		})
		m.advance(stage{
			base: now, from: f.half, to: next, dt: dt, lean: 1.0 / 3,
			average: f.carried, weight: f.flux[step],
		})
		now = next
	}
	m.exchange(periodic(f.carried[x], 1))
	m.host.Target("step2d", func(t *gomp.Thread) {
		m.strips(t, func(i, j, n int) {
			at := m.at(i, j, 0)
			m.averageSurface(t, at, n)
			m.averageLast(t, now, x, at, n)
			if j > 0 {
				m.averageLast(t, now, y, at, n)
			}
		})
	})
	m.exchange(periodic(m.mean.zeta, 1))
}

func (m *model) advance(s stage) {
	s.grid, s.bottom, s.force = &m.grid, m.bottom, m.fast.force
	if m.handWritten {
		m.host.Spawn("step2d", s.athread, s.plain)
	} else {
		m.host.Target("step2d", s.plain)
	}
	m.exchange(periodic(s.to.zeta, 1), mirrored(s.to.velocity[x], 1, 1), periodic(s.to.velocity[y], 1))
}

// averageSurface moves the slow surface by the averaged flux, which is the same as averaging it.
func (m *model) averageSurface(t *gomp.Thread, at, n int) {
	l, carried := t.Loop(n), m.fast.carried
	byX, byY := m.dt*m.perMetre[x], m.dt*m.perMetre[y]
	west, south, north := carried[x].ReadN(l, at, n+1), carried[y].Read(l, at), carried[y].Read(l, at+m.pitch)
	zeta := m.mean.zeta.Update(l, at)
	for i := range l.Run() {
		zeta[i] += byX*(west[i]-west[i+1]) + byY*(south[i]-north[i])
	}
}

// averageLast adds the state after the last step, from which no predictor starts.
func (m *model) averageLast(t *gomp.Thread, last barotropic, a axis, at, n int) {
	l, weight := t.Loop(n), 0.5*m.fast.state[fastSteps]
	bottomBehind, bottom := lendSides(l, m.bottom, at, m.stride(a), n)
	zetaBehind, zeta := lendSides(l, last.zeta, at, m.stride(a), n)
	velocity, transport := last.velocity[a].Read(l, at), m.fast.transport[a].Update(l, at)
	for i := range l.Run() {
		transport[i] += weight * (bottom[i] + zeta[i] + bottomBehind[i] + zetaBehind[i]) * velocity[i]
	}
}
