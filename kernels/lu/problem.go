package lu

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/swrun/swrun/mem"
)

// hplLimit is the scaled residual below which HPL accepts a solution.
const hplLimit = 16

// equation fills in row i of a random system of order n, and returns its
// right-hand side. Beyond n, up to whole blocks, the system is the identity.
func equation(n, i int, row []float64) float64 {
	clear(row)
	if i >= n {
		row[i] = 1
		return 0
	}
	random := rand.New(rand.NewPCG(uint64(n), uint64(i)))
	for j := range n {
		row[j] = random.Float64() - 0.5
	}
	return random.Float64() - 0.5
}

// generate gives each group its columns, as each of HPL's processes makes its own.
func (s *solver) generate() {
	a, order, row := s.a.Host(), s.order.Host(), make([]float64, s.n)
	for i := range s.n {
		b := equation(s.unknowns, i, row)
		for k := range s.blocks() {
			copy(a[s.at(s.holder[k%s.slots], i, k/s.slots*block):][:block], row[k*block:])
		}
		for group := range s.host.Groups() {
			a[s.at(group, i, s.width)], order[group*s.n+i] = b, i
		}
	}
}

// verify applies HPL's test to the original system.
func (s *solver) verify(x []float64) {
	n, row := s.unknowns, make([]float64, s.n)
	var residual, normA, normB float64
	for i := range n {
		b := equation(n, i, row)
		residual = max(residual, math.Abs(floats.Dot(row, x)-b))
		normA, normB = max(normA, floats.Norm(row, 1)), max(normB, math.Abs(b))
	}
	const epsilon = 0x1p-53
	scaled := residual / (epsilon * (normA*floats.Norm(x, math.Inf(1)) + normB) * float64(n))
	s.host.Require("HPL's residual test", scaled < hplLimit, "the scaled residual is %.3g, and must be below %d",
		scaled, hplLimit)
	s.host.Metric("scaled_residual", scaled)

	solution := mem.New[float64](s.host, "solution", n)
	copy(solution.Host(), x)
	s.host.Result(solution)
}
