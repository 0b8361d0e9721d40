package lu

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

const mostThreads = 64

// sendPanel has root factor block k in its message, and every other group fetch that.
func (s *solver) sendPanel(t *gomp.Thread, k, root int) {
	top := k * block
	if t.Team() == root {
		t.For(top, s.n, func(p int) {
			move(t, s.message, s.panelRow(root, p), s.a, s.at(root, s.row(t, p), k/s.slots*block), block)
		}, gomp.NoWait)
		for j := range block {
			s.eliminate(t, top, j)
			t.Barrier()
			t.Master(func() { s.pivot(t, top, j) })
			t.Barrier()
		}
		s.eliminate(t, top, block)
		t.Barrier()
	}
	s.broadcast(t, root, top*block, s.messageSize())
}

// row is the row of the matrix that is now in position p.
func (s *solver) row(t *gomp.Thread, p int) int { return s.order.Get(t, t.Team()*s.n+p) }

// eliminate clears column j-1 below the diagonal in the thread's rows of the
// panel, and offers the largest element of column j as the next pivot.
func (s *solver) eliminate(t *gomp.Thread, top, j int) {
	group := t.Team()
	t.ForRange(top, s.n, func(from, to int) {
		from = max(from, top+j)
		if j > 0 && from < to {
			s.subtractPivotRow(t, s.panelRow(group, top+j-1), s.panelRow(group, from), to-from, j-1)
		}
		best, bestAt := -1.0, 0
		if j < block {
			rows := t.Loop(to - from)
			column := s.message.ReadEvery(rows, s.panelRow(group, from)+j, block)
			for i := range rows.Run() {
				if size := math.Abs(column[i*block]); size > best {
					best, bestAt = size, from+i
				}
			}
		}
		s.best.Set(t, group*mostThreads+t.ID(), best)
		s.bestAt.Set(t, group*mostThreads+t.ID(), bestAt)
	}, gomp.NoWait)
}

func (s *solver) subtractPivotRow(t *gomp.Thread, pivotRow, first, rows, j int) {
	inverse := 1 / s.message.Get(t, pivotRow+j)
	for at := first + j; at < first+rows*block; at += block {
		multiplier := s.message.Get(t, at) * inverse
		s.message.Set(t, at, multiplier)
		subtract(t, s.message, at+1, multiplier, s.message, pivotRow+j+1, block-1-j)
	}
}

// pivot swaps the best offer into the diagonal of column j, and notes where it came from.
func (s *solver) pivot(t *gomp.Thread, top, j int) {
	group := t.Team()
	offers := t.Loop(min(t.Threads(), s.n-top))
	sizes, positions := s.best.Read(offers, group*mostThreads), s.bestAt.Read(offers, group*mostThreads)
	best, p := -1.0, top+j
	for i := range offers.Run() {
		if sizes[i] > best {
			best, p = sizes[i], positions[i]
		}
	}
	s.message.Set(t, s.panelRow(group, top-1)+j, float64(p))
	swap := t.Loop(block)
	here, there := s.message.Update(swap, s.panelRow(group, top+j)), s.message.Update(swap, s.panelRow(group, p))
	for i := range swap.SIMD() {
		here[i], there[i] = there[i], here[i]
	}
}

// broadcast gives every group a part of root's message.
func (s *solver) broadcast(t *gomp.Thread, root, first, end int) {
	s.job.Broadcast(t, root, func(sender int) {
		t.ForRange(first/block, end/block, func(from, to int) {
			move(t, s.message, t.Team()*s.messageSize()+from*block, s.message, sender*s.messageSize()+from*block,
				(to-from)*block)
		})
	})
}

func move[T mem.Elem](t *gomp.Thread, to *mem.Array[T], at int, from *mem.Array[T], source, n int) {
	loop := t.Loop(n)
	out, in := to.Write(loop, at), from.Read(loop, source)
	for i := range loop.SIMD() {
		out[i] = in[i]
	}
}

// subtract takes a multiple of n elements of x from those of y.
func subtract(t *gomp.Thread, y *mem.Array[float64], at int, factor float64, x *mem.Array[float64], source, n int) {
	loop := t.Loop(n)
	out, in := y.Update(loop, at), x.Read(loop, source)
	for i := range loop.SIMD() {
		out[i] -= factor * in[i]
	}
}
