package dbcsr

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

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
				term.Mul(mat.NewDense(a.heights[i], depth, left.values), mat.NewDense(depth, b.widths[right.column], right.values))
				if sum := sums[right.column]; sum != nil {
					term.Add(&term, sum)
				}
				sums[right.column] = &term
			}
		}
		for j, sum := range sums {
			for v, want := range sum.RawMatrix().Data {
				largest, difference = max(largest, math.Abs(want)), max(difference, math.Abs(c[p.placed[[2]int{i, j}]+v]-want))
			}
		}
	}
	return difference / largest
}
