package lu

import "github.com/swrun/swrun/gomp"

// substitute has root solve for the unknowns of block k, take them out of the
// equations above, and send every group the new right-hand side.
func (s *solver) substitute(t *gomp.Thread, k, root int) {
	top, vector, column := k*block, root*s.messageSize(), k/s.slots*block
	// remainder is equation p's right-hand side, less the block's unknowns from the given one on.
	remainder := func(p, from int) float64 {
		at := s.at(root, s.row(t, p), 0)
		rest := s.a.Get(t, at+s.width)
		terms := t.Loop(block - from)
		u, y := s.a.Read(terms, at+column+from), s.message.Read(terms, vector+top+from)
		for i := range terms.Run() {
			rest -= u[i] * y[i]
		}
		return rest
	}
	if t.Team() == root {
		t.Single(func() {
			for j := block - 1; j >= 0; j-- {
				diagonal := s.a.Get(t, s.at(root, s.row(t, top+j), column+j))
				s.message.Set(t, vector+top+j, remainder(top+j, j+1)/diagonal)
			}
		})
		t.For(0, top, func(p int) { s.message.Set(t, vector+p, remainder(p, 0)) })
	}
	s.broadcast(t, root, 0, top+block)
}

// accept stores that right-hand side.
func (s *solver) accept(t *gomp.Thread, k int) {
	group := t.Team()
	t.For(0, (k+1)*block, func(p int) {
		s.a.Set(t, s.at(group, s.row(t, p), s.width), s.message.Get(t, group*s.messageSize()+p))
	}, gomp.NoWait)
}

// replacement says that a slot's blocks, from one on, became the sums of all slots' blocks.
type replacement struct{ slot, from int }

// finish turns y, which solves A T y = b, into x = T y. A replaced column's
// unknown belongs to every column that was summed into it.
func (s *solver) finish(t *gomp.Thread, replacements []replacement) {
	group := t.Team()
	t.For(0, s.n, func(p int) { s.x.Set(t, group*s.n+p, s.a.Get(t, s.at(group, s.row(t, p), s.width))) })
	t.For(0, s.width/block, func(cycle int) {
		first := group*s.n + cycle*s.slots*block
		for i := len(replacements) - 1; i >= 0; i-- {
			t.Count()
			r := replacements[i]
			for slot := range s.slots {
				if cycle >= r.from && slot != r.slot {
					subtract(t, s.x, first+slot*block, -1, s.x, first+r.slot*block, block)
				}
			}
		}
	}, gomp.NoWait)
}
