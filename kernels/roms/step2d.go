package roms

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// A stage is one call of step2d: to = base + dt × the rate of change at from.
// Its fields are in main memory or in LDM, as its grid lays them out.
type stage struct {
	*grid
	base, from, to barotropic
	bottom         field
	force          vector
	average        vector  // gathers the transport at from
	weight         float64 // in that average
	dt             float64
	lean           float64 // the new surface's share in the pressure
}

// A surface is what continuity leaves for the momentum equations.
type surface struct {
	zeta  field // the new height
	head  field // the blend of heights whose slope drives the flow
	depth field // of the water at from
}

// plain is step2d through the cache. A face needs the new surface on both its
// sides, so a thread also computes the cells west and south of its tile. That
// costs less than a barrier and the flush of the cache that goes with it.
func (s *stage) plain(t *gomp.Thread) {
	rows := surface{scratch(t, "zeta", 2), scratch(t, "head", 2), scratch(t, "depth", 2)}
	s.tiles(t, func(p tile) {
		for j := max(p.south-1, 0); j < p.north; j++ {
			at, cell := s.at(p.i, j, 0), slot(j)+1
			l := t.Loop(p.n + 1)
			r := s.lendContinuity(l, &rows, cell-1, at-1, p.n+1)
			for i := range l.Run() {
				r.step(i)
			}
			if j < p.south {
				continue
			}
			copyRow(t, s.to.zeta, at, rows.zeta, cell, p.n)
			s.momentum(t, x, &rows, cell, cell-1, j, at, p.n)
			if j > 0 {
				s.momentum(t, y, &rows, cell, slot(j-1)+1, j, at, p.n)
			}
		}
	})
}

func (s *stage) momentum(t *gomp.Thread, a axis, rows *surface, cell, behind, j, at, n int) {
	l := t.Loop(n)
	r := s.lendMomentum(l, a, rows, cell, behind, j, at, n)
	for i := range l.Run() {
		r.step(i)
	}
}

// A continuityRow and a momentumRow hold the arithmetic that both styles of step2d share.
type continuityRow struct {
	bottom, bottomSouth, bottomNorth []float64 // bottom and zeta start one cell to the west
	zeta, zetaSouth, zetaNorth       []float64
	u, vSouth, vNorth, base          []float64
	next, head, depth                []float64
	byX, byY, lean, lag              float64
}

func (s *stage) lendContinuity(l *mem.Loop, out *surface, cell, at, n int) continuityRow {
	south, north, zeta, v := at-s.pitch, at+s.pitch, s.from.zeta, s.from.velocity
	return continuityRow{
		s.bottom.ReadN(l, at-1, n+2), s.bottom.Read(l, south), s.bottom.Read(l, north),
		zeta.ReadN(l, at-1, n+2), zeta.Read(l, south), zeta.Read(l, north),
		v[x].ReadN(l, at, n+1), v[y].Read(l, at), v[y].Read(l, north), s.base.zeta.Read(l, at),
		out.zeta.Write(l, cell), out.head.Write(l, cell), out.depth.Write(l, cell),
		0.5 * s.dt * s.perMetre[x], 0.5 * s.dt * s.perMetre[y], s.lean, 0.5 * (1 - s.lean),
	}
}

func (r *continuityRow) step(i int) {
	zeta, base := r.zeta[i+1], r.base[i]
	depth := r.bottom[i+1] + zeta
	west := (depth + (r.bottom[i] + r.zeta[i])) * r.u[i]
	east := (depth + (r.bottom[i+2] + r.zeta[i+2])) * r.u[i+1]
	south := (depth + (r.bottomSouth[i] + r.zetaSouth[i])) * r.vSouth[i]
	north := (depth + (r.bottomNorth[i] + r.zetaNorth[i])) * r.vNorth[i]
	next := base + r.byX*(west-east) + r.byY*(south-north)
	r.next[i], r.head[i], r.depth[i] = next, r.lean*next+r.lag*(zeta+base), depth
}

type momentumRow struct {
	stencil
	head, headBehind, depth, depthBehind []float64
	base, force, next, average           []float64
	dt, fall, weight                     float64
}

func (s *stage) lendMomentum(l *mem.Loop, a axis, in *surface, cell, behind, j, at, n int) momentumRow {
	return momentumRow{
		s.lendStencil(l, s.from.velocity, a, j, at, n),
		in.head.Read(l, cell), in.head.Read(l, behind), in.depth.Read(l, cell), in.depth.Read(l, behind),
		s.base.velocity[a].Read(l, at), s.force[a].Read(l, at), s.to.velocity[a].Write(l, at),
		s.average[a].Update(l, at),
		s.dt, gravity * s.perMetre[a], 0.5 * s.weight,
	}
}

func (r *momentumRow) step(i int) {
	downhill, cross := r.fall*(r.headBehind[i]-r.head[i]), r.cross(i)
	r.next[i] = r.base[i] + r.dt*(downhill+r.force[i]+r.linear(i, cross)+r.advection(i, cross))
	r.average[i] += r.weight * (r.depth[i] + r.depthBehind[i]) * r.here[i]
}
