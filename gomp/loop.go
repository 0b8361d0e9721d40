package gomp

// tripInstructions is the loop control of one trip.
const tripInstructions = 2

// For shares the trips from lo up to hi among the team, and ends with a barrier.
func (t *Thread) For(lo, hi int, body func(i int), clauses ...Clause) {
	t.CountTrips(hi - lo)
	for from, to := range t.Chunks(hi-lo, clauses...) {
		t.each(lo+from, lo+to, body)
	}
	t.finish(merge(clauses))
}

// ForRange is For with a chunk at a time, for a loop that is itself the
// innermost. A body may get any range, and on the MPE it gets them all.
func (t *Thread) ForRange(lo, hi int, body func(from, to int), clauses ...Clause) {
	for from, to := range t.Chunks(hi-lo, clauses...) {
		t.scope(func() { body(lo+from, lo+to) })
	}
	t.finish(merge(clauses))
}

// Distribute gives each team a block of the trips. Every thread of the team
// makes them all, so a For inside splits them further. It has no barrier.
func (t *Thread) Distribute(lo, hi int, body func(i int)) {
	t.CountTrips(hi - lo)
	from, to := evenShare(max(hi-lo, 0), t.Teams(), t.Team())
	t.each(lo+from, lo+to, body)
}

func (t *Thread) each(from, to int, body func(i int)) {
	for i := from; i < to; i++ {
		t.Overhead(tripInstructions)
		before := t.Sim().Usage.Compute
		t.scope(func() { body(i) })
		if t.Sim().Audit != nil {
			t.Sim().Audit.EndedTrip(before)
		}
	}
}

func (t *Thread) finish(c Clause) {
	if !c.noWait {
		t.Barrier()
	}
}
