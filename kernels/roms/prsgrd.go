package roms

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// prsgrd starts each layer's acceleration with the pressure gradient that density
// makes. The part that the surface's slope makes belongs to step2d.
//
// Layers slope, so the force is a small difference between the change of pressure
// along a layer and the weight of the water on the way. Both come from the same
// cubic fits (Shchepetkin and McWilliams 2003, J. Geophys. Res. 108, 3090).
func (m *model) prsgrd() {
	m.host.Target("prsgrd", func(t *gomp.Thread) { m.strips(t, m.newFit(t).weigh) })
	m.exchange(periodic(m.pressure, m.nz))
	m.host.Target("prsgrd", func(t *gomp.Thread) { m.tiles(t, m.newFit(t).accelerate) })
}

// A fit holds the slopes of density and height along a grid line, for two rows of cells.
type fit struct {
	*model
	t        *gomp.Thread
	dRho, dZ field
}

func (m *model) newFit(t *gomp.Thread) *fit {
	return &fit{m, t, scratch(t, "dRho", 2), scratch(t, "dZ", 2)}
}

// weigh sums the pressure down n columns.
func (f *fit) weigh(i, j, n int) {
	for k := f.nz - 1; k >= 0; k-- {
		at := f.at(i, j, k)
		// The top and bottom cells have one neighbour, and take its difference twice.
		f.slopes(slot(k), f.at(i, j, max(k, 1)), f.at(i, j, min(k+1, f.nz-1)), f.plane, n)
		if k == f.nz-1 {
			f.weighTop(f.at(i, j, 0), at, slot(k), n)
			continue
		}
		l := f.t.Loop(n)
		s := f.lend(l, at, slot(k), at+f.plane, slot(k+1))
		above, pressure := f.pressure.Read(l, at+f.plane), f.pressure.Write(l, at)
		for i := range l.Run() {
			pressure[i] = above[i] + s.weight(i)
		}
	}
}

// weighTop extends the top cell's slope of density up to the surface.
func (f *fit) weighTop(column, at, slopes, n int) {
	l := f.t.Loop(n)
	zeta, z, rho := f.mean.zeta.Read(l, column), f.z.Read(l, at), f.rho.Read(l, at)
	dRho, dZ, pressure := f.dRho.Read(l, slopes), f.dZ.Read(l, slopes), f.pressure.Write(l, at)
	for i := range l.Run() {
		d := zeta[i] - z[i]
		pressure[i] = gravity / rho0 * d * (rho[i] + 0.5*d*dRho[i]/dZ[i])
	}
}

func (f *fit) accelerate(p tile) {
	for k := range f.nz {
		for j := p.south; j < p.north; j++ {
			at := f.at(p.i, j, k)
			f.slopes(0, at-1, at, 1, p.n+1)
			f.force(x, at, 0, 1, p.n)
		}
		first := p.faces(y).south
		for j := first - 1; j < p.north; j++ {
			at := f.at(p.i, j, k)
			f.slopes(slot(j), at, at+f.pitch, f.pitch, p.n)
			if j >= first {
				f.force(y, at, slot(j-1), slot(j), p.n)
			}
		}
	}
}

// force sets the acceleration on n faces, given where the slopes on their two sides are.
func (f *fit) force(a axis, at, slopesBehind, slopesHere, n int) {
	l, perMetre := f.t.Loop(n), f.perMetre[a]
	s := f.lend(l, at-f.stride(a), slopesBehind, at, slopesHere)
	behind, here := lendSides(l, f.pressure, at, f.stride(a), n)
	push := f.push[a].Write(l, at)
	for i := range l.Run() {
		push[i] = perMetre * (behind[i] - here[i] - s.weight(i))
	}
}

// slopes blends the differences across the faces before and after n cells.
func (f *fit) slopes(to, before, after, stride, n int) {
	blend := func(dst, src field) {
		l := f.t.Loop(n)
		a0, a1 := lendSides(l, src, before, stride, n)
		b0, b1 := lendSides(l, src, after, stride, n)
		out := dst.Write(l, to)
		for i := range l.Run() {
			out[i] = harmonicMean(a1[i]-a0[i], b1[i]-b0[i])
		}
	}
	blend(f.dRho, f.rho)
	blend(f.dZ, f.z)
}

// harmonicMean is 0 where the signs differ, so a cubic with such slopes never overshoots.
func harmonicMean(a, b float64) float64 {
	product, sum := a*b, a+b
	if product <= 0 {
		product, sum = 0, 1
	}
	return 2 * product / sum
}

// A segment runs from a row of cell centres, A, to its neighbours, B.
type segment struct{ rhoA, rhoB, zA, zB, dRhoA, dRhoB, dZA, dZB []float64 }

func (f *fit) lend(l *mem.Loop, from, slopesFrom, to, slopesTo int) segment {
	return segment{
		f.rho.Read(l, from), f.rho.Read(l, to), f.z.Read(l, from), f.z.Read(l, to),
		f.dRho.Read(l, slopesFrom), f.dRho.Read(l, slopesTo), f.dZ.Read(l, slopesFrom), f.dZ.Read(l, slopesTo),
	}
}

// weight is g/rho0 times the integral of rho dz, exactly, when both are cubics along the segment.
func (s *segment) weight(i int) float64 {
	const twelfth = 1.0 / 12
	rise, denser := s.zB[i]-s.zA[i], s.rhoB[i]-s.rhoA[i]
	curve := (s.dRhoB[i]-s.dRhoA[i])*(rise-twelfth*(s.dZB[i]+s.dZA[i])) -
		(s.dZB[i]-s.dZA[i])*(denser-twelfth*(s.dRhoB[i]+s.dRhoA[i]))
	return 0.5 * gravity / rho0 * ((s.rhoB[i]+s.rhoA[i])*rise - 0.2*curve)
}
