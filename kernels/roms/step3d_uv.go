package roms

import "github.com/swrun/swrun/gomp"

// step3dUV accelerates and mixes the layers, and then gives them the depth mean
// that the fast steps found.
func (m *model) step3dUV() {
	m.host.Target("step3d_uv", func(t *gomp.Thread) {
		c := faceColumns{
			model: m, t: t,
			thickness: levels{scratch(t, "thickness", m.nz), 0, scratchPitch},
			mixing:    levels{scratch(t, "mixing", m.nz+1), 0, scratchPitch},
			depth:     scratch(t, "depth", 1), total: scratch(t, "total", 1),
			shift: scratch(t, "shift", 1), drift: scratch(t, "drift", 1),
		}
		d := m.newDiffuser(t)
		m.tiles(t, func(whole tile) {
			for _, a := range axes {
				p := whole.faces(a)
				for j := p.south; j < p.north; j++ {
					c.axis, c.column, c.n = a, m.at(p.i, j, 0), p.n
					c.accelerate()
					d.solve(levels{m.velocity[a], c.column, m.plane}, c.thickness, c.mixing, p.n)
					c.compare()
					c.correct()
				}
			}
		})
	})
}

// faceColumns are n columns of one component of velocity.
type faceColumns struct {
	*model
	t         *gomp.Thread
	axis      axis
	column, n int

	thickness, mixing levels // averaged to the faces
	depth, total      field  // sums of thickness and momentum, which mixing does not change
	shift, drift      field  // what to add to the velocity, and then to the flow that carries tracers
}

// accelerate replaces each velocity by the layer's new momentum.
func (c *faceColumns) accelerate() {
	clearRow(c.t, c.depth, 0, c.n)
	clearRow(c.t, c.total, 0, c.n)
	stride, dt := c.stride(c.axis), c.dt
	for k := range c.nz {
		at := c.column + k*c.plane
		toFaces(c.t, c.mixing.of, c.mixing.level(k+1), c.mixUV, at+c.plane, stride, c.n)
		l := c.t.Loop(c.n)
		hzBehind, hz := lendSides(l, c.hz, at, stride, c.n)
		thickness := c.thickness.of.Write(l, c.thickness.level(k))
		push, u := c.push[c.axis].Read(l, at), c.velocity[c.axis].Update(l, at)
		depth, total := c.depth.Update(l, 0), c.total.Update(l, 0)
		for i := range l.Run() {
			h := 0.5 * (hz[i] + hzBehind[i])
			momentum := h * (u[i] + dt*push[i])
			thickness[i], u[i] = h, momentum
			depth[i] += h
			total[i] += momentum
		}
	}
}

// compare finds how far the layers' transport is from the fast steps' two averages.
func (c *faceColumns) compare() {
	l := c.t.Loop(c.n)
	transport, carried := c.fast.transport[c.axis].Read(l, c.column), c.fast.carried[c.axis].Read(l, c.column)
	depth, total := c.depth.Read(l, 0), c.total.Read(l, 0)
	mean, shift, drift := c.mean.velocity[c.axis].Write(l, c.column), c.shift.Write(l, 0), c.drift.Write(l, 0)
	for i := range l.Run() {
		inverse := 1 / depth[i]
		mean[i] = transport[i] * inverse
		shift[i], drift[i] = (transport[i]-total[i])*inverse, (carried[i]-transport[i])*inverse
	}
}

func (c *faceColumns) correct() {
	perMetre := c.perMetre[c.axis]
	for k := range c.nz {
		l, at := c.t.Loop(c.n), c.column+k*c.plane
		thickness, shift, drift := c.thickness.of.Read(l, c.thickness.level(k)), c.shift.Read(l, 0), c.drift.Read(l, 0)
		u, flow := c.velocity[c.axis].Update(l, at), c.flow[c.axis].Write(l, at)
		for i := range l.Run() {
			u[i] += shift[i]
			flow[i] = perMetre * thickness[i] * (u[i] + drift[i])
		}
	}
}
