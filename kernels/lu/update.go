package lu

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

const (
	// tile is how many columns of the pivot rows a thread keeps on its stack.
	tile = 128
	// fold is how many pivot rows go into one pass over a row.
	fold = 8
)

// update applies panel k to a group's columns from the given one on, and to its right-hand side.
func (s *solver) update(t *gomp.Thread, k, from int) {
	group, top, end := t.Team(), k*block, s.width+1
	t.Single(func() { s.swapRows(t, top) })
	t.For(from/block, (end+block-1)/block, func(b int) {
		s.solvePivotRows(t, top, b*block, min(block, end-b*block))
	})
	pivotRows := gomp.Private[float64](t, "pivot rows", block*tile)
	for column := from; column < end; column += tile {
		n := min(tile, end-column)
		t.ForRange(top+block, s.n, func(first, last int) {
			for r := range block {
				move(t, pivotRows, r*tile, s.a, s.at(group, s.row(t, top+r), column), n)
			}
			for p := first; p < last; p++ {
				s.updateRow(t, s.at(group, s.row(t, p), column), s.panelRow(group, p), pivotRows, n)
			}
		}, gomp.NoWait)
	}
}

func (s *solver) swapRows(t *gomp.Thread, top int) {
	order := t.Team() * s.n
	for j := range block {
		p := int(s.message.Get(t, s.panelRow(t.Team(), top-1)+j))
		here, there := s.row(t, top+j), s.row(t, p)
		s.order.Set(t, order+top+j, there)
		s.order.Set(t, order+p, here)
	}
}

// solvePivotRows turns n columns of the panel's own rows into rows of U.
func (s *solver) solvePivotRows(t *gomp.Thread, top, column, n int) {
	group := t.Team()
	for r := 1; r < block; r++ {
		at := s.at(group, s.row(t, top+r), column)
		for above := range r {
			subtract(t, s.a, at, s.message.Get(t, s.panelRow(group, top+r)+above),
				s.a, s.at(group, s.row(t, top+above), column), n)
		}
	}
}

func (s *solver) updateRow(t *gomp.Thread, at, multipliers int, pivotRows *mem.Array[float64], n int) {
	for r := 0; r < block; r += fold {
		loop := t.Loop(n)
		out, l := s.a.Update(loop, at), s.message.ReadN(loop, multipliers+r, fold)
		u0, u1 := pivotRows.Read(loop, r*tile), pivotRows.Read(loop, (r+1)*tile)
		u2, u3 := pivotRows.Read(loop, (r+2)*tile), pivotRows.Read(loop, (r+3)*tile)
		u4, u5 := pivotRows.Read(loop, (r+4)*tile), pivotRows.Read(loop, (r+5)*tile)
		u6, u7 := pivotRows.Read(loop, (r+6)*tile), pivotRows.Read(loop, (r+7)*tile)
		l0, l1, l2, l3, l4, l5, l6, l7 := l[0], l[1], l[2], l[3], l[4], l[5], l[6], l[7]
		for i := range loop.SIMD() {
			out[i] -= (l0*u0[i] + l1*u1[i]) + (l2*u2[i] + l3*u3[i]) + ((l4*u4[i] + l5*u5[i]) + (l6*u6[i] + l7*u7[i]))
		}
	}
}
