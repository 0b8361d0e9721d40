package dbcsr

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// gathered is C with its blocks row by row, and so the same on any grid.
func (p *product) gathered(h *workload.Host, a, b *sparse) *mem.Array[float64] {
	result := mem.New[float64](h, "gathered C", p.c.Len())
	rest := result.Host()
	for _, at := range slices.SortedFunc(maps.Keys(p.placed), byRow) {
		rest = rest[copy(rest, p.c.Host()[p.placed[at]:][:a.heights[at[0]]*b.widths[at[1]]]):]
	}
	return result
}

// distance compares C with gonum's product, block by block, and returns the
// largest difference over the largest element.
func (p *product) distance(a, b *sparse) float64 {
	c, largest, difference := p.c.Host(), math.SmallestNonzeroFloat64, 0.0
	for i, row := range a.rows {
		sums := map[int]*mat.Dense{}
		for _, left := range row {
			for _, right := range b.rows[left.column] {
				var term mat.Dense
				depth := a.widths[left.column]
				term.Mul(mat.NewDense(a.heights[i], depth, left.values),
					mat.NewDense(depth, b.widths[right.column], right.values))
				if sum := sums[right.column]; sum != nil {
					term.Add(&term, sum)
				}
				sums[right.column] = &term
			}
		}
		for j, sum := range sums {
			for v, want := range sum.RawMatrix().Data {
				largest = max(largest, math.Abs(want))
				difference = max(difference, math.Abs(c[p.placed[[2]int{i, j}]+v]-want))
			}
		}
	}
	return difference / largest
}
