package cesm

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

const (
	solverTolerance = 1e-12 // of the residual, relative to the right-hand side
	maxIterations   = 1000
)

// solver finds the rise of the sea's surface from stencil * rise = inflow, by
// conjugate gradients with a diagonal preconditioner. Like POP it uses
// Chronopoulos and Gear's order, which needs one halo and two launches an iteration.
type solver struct {
	launcher
	grid
	stencil

	inflow, rise *mem.Array[float64]

	perCentre *mem.Array[float64] // the preconditioner
	r         *mem.Array[float64] // the residual
	z, az     *mem.Array[float64] // the preconditioned residual, and the stencil times it
	p, ap     *mem.Array[float64] // the search direction, likewise

	groupDots *mem.Array[float64] // the hand-written operator's sums, one for each core group

	iterations int // of the longest solve so far
}

func newSolver(l launcher, g grid, depth []float64) *solver {
	s := &solver{
		launcher:  l,
		grid:      g,
		stencil:   newStencil(l.h, g, depth, l.dt),
		inflow:    g.newField(l.h, "inflow"),
		rise:      g.newField(l.h, "rise"),
		perCentre: g.newField(l.h, "preconditioner"),
		r:         g.newField(l.h, "r"),
		z:         g.newField(l.h, "z"),
		az:        g.newField(l.h, "az"),
		p:         g.newField(l.h, "p"),
		ap:        g.newField(l.h, "ap"),
		groupDots: mem.New[float64](l.h, "group sums", l.h.Groups()),
	}
	for j := range g.ny {
		for at := g.row(j); at < g.row(j)+g.nx; at++ {
			s.perCentre.Host()[at] = 1 / s.stencil.centre.Host()[at]
		}
	}
	return s
}

func (s *solver) solve() {
	rz := s.sumRows("solver_update", s.startRow)
	goal := solverTolerance * solverTolerance * rz
	var beta, pap float64
	for n := 1; n <= maxIterations && rz > goal; n++ {
		s.updateHalos(s.h, s.z)
		pap = s.applyOperator() - beta*beta*pap
		alpha := rz / pap
		next := s.sumRows("solver_update", func(t *gomp.Thread, j int) float64 {
			return s.updateRow(t, j, alpha, beta)
		})
		beta, rz = next/rz, next
		s.iterations = max(s.iterations, n)
	}
}

// applyOperator sets az, and returns the dot product of z and az.
func (s *solver) applyOperator() float64 {
	if s.byHand {
		return s.applyOperatorByHand()
	}
	return s.sumRows("solver_operator", s.operateOnRow)
}

// sumRows runs a kernel on every row, and adds up what it returns.
func (s *solver) sumRows(name string, kernel func(t *gomp.Thread, j int) float64) float64 {
	sum := gomp.NewReduction[float64](gomp.Sum)
	s.h.Target(name, func(t *gomp.Thread) {
		t.For(0, s.ny, func(j int) { sum.Add(t, kernel(t, j)) }, gomp.NoWait)
	})
	return sum.Value()
}

func (s *solver) operateOnRow(t *gomp.Thread, j int) (dot float64) {
	l := t.Loop(s.nx)
	row, out := s.lend(l, s.grid, s.z, s.row(j)), s.az.Write(l, s.row(j))
	for i := range l.Run() {
		z, az := row.apply(i)
		out[i] = az
		dot += z * az
	}
	return dot
}

// startRow guesses that the surface stays put. Like updateRow, it returns the row's part of r.z.
func (s *solver) startRow(t *gomp.Thread, j int) (dot float64) {
	l, at := t.Loop(s.nx), s.row(j)
	inflow, perCentre := s.inflow.Read(l, at), s.perCentre.Read(l, at)
	x, r, z, p, ap := s.rise.Write(l, at), s.r.Write(l, at), s.z.Write(l, at), s.p.Write(l, at), s.ap.Write(l, at)
	for i := range l.Run() {
		x[i], p[i], ap[i] = 0, 0, 0
		r[i], z[i] = inflow[i], inflow[i]*perCentre[i]
		dot += r[i] * z[i]
	}
	return dot
}

func (s *solver) updateRow(t *gomp.Thread, j int, alpha, beta float64) (dot float64) {
	l, at := t.Loop(s.nx), s.row(j)
	az, perCentre := s.az.Read(l, at), s.perCentre.Read(l, at)
	x, r, z, p, ap := s.rise.Update(l, at), s.r.Update(l, at), s.z.Update(l, at), s.p.Update(l, at), s.ap.Update(l, at)
	for i := range l.Run() {
		p[i], ap[i] = z[i]+beta*p[i], az[i]+beta*ap[i]
		x[i] += alpha * p[i]
		r[i] -= alpha * ap[i]
		z[i] = r[i] * perCentre[i]
		dot += r[i] * z[i]
	}
	return dot
}
