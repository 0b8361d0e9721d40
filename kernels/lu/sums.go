package lu

import "github.com/swrun/swrun/gomp"

// sum is work for one group: one of its blocks becomes a signed sum of that block in other groups.
type sum struct {
	target, block int
	first         int   // the group whose block it starts from
	others        []int // those that are added, or subtracted
	sign          float64
	rows          int // the positions after these become zero
}

// add does those of the sums that are the thread's group's. If a group that it
// reads has failed, Reach holds the kernel until that is noticed, and so the host learns of it.
func (s *solver) add(t *gomp.Thread, sums []sum) {
	for _, one := range sums {
		t.Count()
		if one.target != t.Team() {
			continue
		}
		t.For(0, s.n, func(p int) { s.addRow(t, &one, p) })
		_ = s.job.Reach(t, one.first)
		for _, other := range one.others {
			_ = s.job.Reach(t, other)
		}
	}
}

func (s *solver) addRow(t *gomp.Thread, one *sum, p int) {
	row, column := s.row(t, p), one.block*block
	at := s.at(one.target, row, column)
	if p >= one.rows {
		zero := t.Loop(block)
		out := s.a.Write(zero, at)
		for i := range zero.SIMD() {
			out[i] = 0
		}
		return
	}
	if one.first != one.target {
		move(t, s.a, at, s.a, s.at(one.first, row, column), block)
	}
	for _, other := range one.others {
		subtract(t, s.a, at, -one.sign, s.a, s.at(other, row, column), block)
	}
}
