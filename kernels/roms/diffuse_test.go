package roms

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/gomp"
)

// diffused mixes one column for 100 s. Mixing is given at the floors of the cells.
func diffused(t *testing.T, values, hz, mixing []float64) []float64 {
	t.Helper()
	out := make([]float64, len(values))
	compute(t, pool(16, 1, len(values), 1), func(m *model) {
		for k := range m.nz {
			m.temp.value.Host()[k], m.hz.Host()[k], m.mixTemp.Host()[k] = hz[k]*values[k], hz[k], mixing[k]
		}
		m.host.Target("step3d_t", func(t *gomp.Thread) {
			m.newDiffuser(t).solve(levels{m.temp.value, 0, 1}, levels{m.hz, 0, 1}, levels{m.mixTemp, 0, 1}, 1)
		})
		copy(out, m.temp.value.Host())
	})
	return out
}

func TestACosineModeShrinksByItsEigenvalue(t *testing.T) {
	const nz, mode, dz, mixing = 12, 3, 5.0, 0.1
	var values, hz, k [nz]float64
	for i := range nz {
		values[i], hz[i], k[i] = math.Cos(math.Pi*mode*(float64(i)+0.5)/nz), dz, mixing
	}
	shrink := 1 / (1 + 4*mixing*100/(dz*dz)*math.Pow(math.Sin(math.Pi*mode/(2*nz)), 2))
	for i, got := range diffused(t, values[:], hz[:], k[:]) {
		near(t, "the mode", got, shrink*values[i], 1e-14)
	}
}

func TestDiffusionMatchesADenseSolve(t *testing.T) {
	const nz = 9
	random := rand.New(rand.NewPCG(1, 2))
	var values, hz, mixing [nz]float64
	matrix, content := mat.NewSymDense(nz, nil), mat.NewVecDense(nz, nil)
	for k := range nz {
		values[k], hz[k], mixing[k] = random.NormFloat64(), 1+20*random.Float64(), random.Float64()
		matrix.SetSym(k, k, hz[k])
		content.SetVec(k, hz[k]*values[k])
	}
	for k := 1; k < nz; k++ {
		jump := mat.NewVecDense(nz, nil)
		jump.SetVec(k, 1)
		jump.SetVec(k-1, -1)
		matrix.SymRankOne(matrix, 100*mixing[k]/((hz[k]+hz[k-1])/2), jump)
	}
	var want mat.VecDense
	if err := want.SolveVec(matrix, content); err != nil {
		t.Fatal(err)
	}
	for k, got := range diffused(t, values[:], hz[:], mixing[:]) {
		near(t, "the solution", got, want.AtVec(k), 1e-13)
	}
}
