package cholesky

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/replicate"
)

// matrix is the upper triangle of A, which becomes R with A = Rᵀ R. It is
// stored tile by tile, and each tile row by row.
type matrix struct {
	r        *mem.Array[float64]
	b, tiles int
}

type tile = replicate.Part[float64]

func (m *matrix) at(i, j int) int { return (j*(j+1)/2 + i) * m.b * m.b }

func (m *matrix) element(i, j int) int { return m.at(i/m.b, j/m.b) + i%m.b*m.b + j%m.b }

func (m *matrix) assemble(t *gomp.Thread, original *mem.Array[float64]) {
	t.ForRange(0, m.r.Len(), func(from, to int) {
		loop := t.Loop(to - from)
		out, in := m.r.Write(loop, from), original.Read(loop, from)
		for i := range loop.SIMD() {
			out[i] = in[i]
		}
	}, gomp.NoWait)
}

// factor creates the tasks of a right-looking factorisation.
func (m *matrix) factor(t *gomp.Thread, set *replicate.Set[float64]) {
	update := func(i, j int, body replicate.Body[float64], clauses ...gomp.TaskClause) {
		set.Create(t, replicate.Task[float64]{Out: tile{Array: m.r, At: m.at(i, j), N: m.b * m.b}, Body: body},
			clauses...)
	}
	for k := range m.tiles {
		diagonal := m.at(k, k)
		update(k, k, func(t *gomp.Thread, out tile) { m.potrf(t, out) }, gomp.Named("potrf"))
		for j := k + 1; j < m.tiles; j++ {
			update(k, j, func(t *gomp.Thread, out tile) { m.trsm(t, out, diagonal) }, gomp.Named("trsm"),
				gomp.In(m.r, diagonal))
		}
		for i := k + 1; i < m.tiles; i++ {
			for j := i; j < m.tiles; j++ {
				left, right := m.at(k, i), m.at(k, j)
				update(i, j, func(t *gomp.Thread, out tile) { m.gemm(t, out, left, right) }, gomp.Named("gemm"),
					gomp.In(m.r, left), gomp.In(m.r, right))
			}
		}
	}
}

// potrf factors a tile of the diagonal.
func (m *matrix) potrf(t *gomp.Thread, out tile) {
	b, rows := m.b, t.Loop(m.b)
	a := out.Array.UpdateN(rows, out.At, out.N)
	for i := range rows.Run() {
		row := a[i*b+i : (i+1)*b]
		scale(t, row, 1/math.Sqrt(row[0]))
		for below := 1; below < len(row); below++ {
			subtract(t, a[(i+below)*b+i+below:], row[below], row[below:])
		}
	}
}

// trsm solves Rᵀ X = out, for the tile R on the diagonal.
func (m *matrix) trsm(t *gomp.Thread, out tile, diagonal int) {
	b, rows := m.b, t.Loop(m.b)
	x, r := out.Array.UpdateN(rows, out.At, out.N), m.r.ReadN(rows, diagonal, out.N)
	for i := range rows.Run() {
		for above := range i {
			subtract(t, x[i*b:], r[above*b+i], x[above*b:(above+1)*b])
		}
		scale(t, x[i*b:(i+1)*b], 1/r[i*b+i])
	}
}

// gemm takes Lᵀ R from out, four rows of R at a time.
func (m *matrix) gemm(t *gomp.Thread, out tile, left, right int) {
	b, rows := m.b, t.Loop(m.b)
	c, l, r := out.Array.UpdateN(rows, out.At, out.N), m.r.ReadN(rows, left, out.N), m.r.ReadN(rows, right, out.N)
	for i := range rows.Run() {
		row := c[i*b:]
		for k := 0; k < b; k += 4 {
			l0, l1, l2, l3 := l[k*b+i], l[(k+1)*b+i], l[(k+2)*b+i], l[(k+3)*b+i]
			r0, r1, r2, r3 := r[k*b:], r[(k+1)*b:], r[(k+2)*b:], r[(k+3)*b:]
			for j := range t.Loop(b).SIMD() {
				row[j] -= (l0*r0[j] + l1*r1[j]) + (l2*r2[j] + l3*r3[j])
			}
		}
	}
}

func scale(t *gomp.Thread, x []float64, factor float64) {
	for j := range t.Loop(len(x)).SIMD() {
		x[j] *= factor
	}
}

func subtract(t *gomp.Thread, y []float64, factor float64, x []float64) {
	for j := range t.Loop(len(x)).SIMD() {
		y[j] -= factor * x[j]
	}
}
