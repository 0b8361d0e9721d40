package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/mem"
)

// cells copies a field out without its ghosts.
func (g grid) cells(field *mem.Array[float64]) (all []float64) {
	for j := range g.ny {
		all = append(all, field.Host()[g.row(j):][:g.nx]...)
	}
	return all
}

func (g grid) fill(field *mem.Array[float64], value func(i, j int) float64) {
	for j := range g.ny {
		for i := range g.nx {
			field.Host()[g.row(j)+i] = value(i, j)
		}
	}
}

func (s *solver) times(x func(i, j int) float64) []float64 {
	s.fill(s.z, x)
	s.updateHalos(s.h, s.z)
	s.applyOperator()
	return s.cells(s.az)
}

// denseOperator assembles the matrix from its definition: the areas, plus g dt^2 G'G for each corner's gradients G.
func (o *ocean) denseOperator() *mat.SymDense {
	a := mat.NewSymDense(o.nx*o.ny, nil)
	for j := range o.ny {
		for i := range o.nx {
			a.SetSym(j*o.nx+i, j*o.nx+i, o.cellArea(j))
		}
	}
	for j := range o.ny - 1 {
		dx, dy := o.spacing(o.latitude(float64(j + 1)))
		x := [...]float64{-0.5 / dx, 0.5 / dx, -0.5 / dx, 0.5 / dx}
		y := [...]float64{-0.5 / dy, -0.5 / dy, 0.5 / dy, 0.5 / dy}
		for i := range o.nx {
			around := [...]int{j*o.nx + i, j*o.nx + (i+1)%o.nx, (j+1)*o.nx + i, (j+1)*o.nx + (i+1)%o.nx}
			weight := gravity * o.dt * o.dt * o.depth.Host()[o.row(j)+i] * dx * dy
			for m, row := range around {
				for n, column := range around[:m+1] {
					a.SetSym(row, column, a.At(row, column)+weight*(x[m]*x[n]+y[m]*y[n]))
				}
			}
		}
	}
	return a
}

func TestOperatorIsSymmetric(t *testing.T) {
	withOcean(t, 20000, func(o *ocean) {
		random, s := seeded(), o.solver
		noise := func(int, int) float64 { return random.Float64() }
		ax, x := s.times(noise), s.cells(s.z)
		ay, y := s.times(noise), s.cells(s.z)
		wantNear(t, "x.Ay over y.Ax", floats.Dot(x, ay)/floats.Dot(y, ax), 1, 1e-13)
	})
}

func TestSolverRecoversAManufacturedSolution(t *testing.T) {
	withOcean(t, 20000, func(o *ocean) {
		s := o.solver
		s.times(func(i, j int) float64 { return math.Sin(float64(i)) * math.Cos(float64(j)) })
		want := s.cells(s.z)
		copy(s.inflow.Host(), s.az.Host())
		s.solve()
		wantNear(t, "the error", floats.Distance(s.cells(s.rise), want, math.Inf(1)), 0, 1e-9)
	})
}

func TestSolverAgreesWithCholesky(t *testing.T) {
	withOcean(t, 20000, func(o *ocean) {
		random, s := seeded(), o.solver
		s.fill(s.inflow, func(_, j int) float64 { return o.cellArea(j) * random.NormFloat64() })
		s.solve()

		var factors mat.Cholesky
		var want mat.VecDense
		if !factors.Factorize(o.denseOperator()) {
			t.Error("the operator is not positive definite")
			return
		}
		if err := factors.SolveVecTo(&want, mat.NewVecDense(o.nx*o.ny, s.cells(s.inflow))); err != nil {
			t.Error(err)
		}
		wantNear(t, "the difference", floats.Distance(s.cells(s.rise), want.RawVector().Data, math.Inf(1)), 0, 1e-9)
	})
}
