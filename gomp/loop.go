package gomp

import (
	"iter"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// A Clause modifies a loop or a single.
type Clause = openmp.Clause

// Static deals tiles of that many trips to the threads in turn. With a tile of
// 0, the default, each thread gets one block.
func Static(tile int) Clause { return Clause{Schedule: openmp.Static, Tile: tile} }

// Dynamic has each thread fetch the next tile when it is done with one, by an atomic.
func Dynamic(tile int) Clause { return Clause{Schedule: openmp.Dynamic, Tile: tile} }

// Guided is Dynamic with chunks that shrink with the work left, down to the tile.
func Guided(tile int) Clause { return Clause{Schedule: openmp.Guided, Tile: tile} }

// NoWait drops the barrier that ends a loop or a single.
var NoWait = Clause{NoWait: true}

// InOrder is the ordered clause: it lets a loop's trips call [Thread.Ordered].
var InOrder = Clause{Ordered: true}

// For shares the trips from lo up to hi among the team, and ends with a barrier.
func (t *Thread) For(lo, hi int, body func(i int), clauses ...Clause) {
	gofront.Of(t).CountTrips(hi - lo)
	checks, tiled := t.Sim().Check, openmp.Merge(clauses).Tile > 1
	checks.FollowTrips()
	for from, to := range t.Chunks(hi-lo, clauses...) {
		checks.NextTrip()
		t.each(lo+from, lo+to, !tiled, body)
	}
	checks.EndTrips()
	t.finish(clauses)
}

// ForRange is For with a chunk at a time, for a loop that is itself the
// innermost. A body may get any range, and on the MPE it gets them all.
func (t *Thread) ForRange(lo, hi int, body func(from, to int), clauses ...Clause) {
	for from, to := range t.Chunks(hi-lo, clauses...) {
		t.state().Scope(func() { body(lo+from, lo+to) })
	}
	t.finish(clauses)
}

// Distribute gives each team a block of the trips. Every thread of the team
// makes them all, so a For inside splits them further. It has no barrier.
func (t *Thread) Distribute(lo, hi int, body func(i int)) {
	gofront.Of(t).CountTrips(hi - lo)
	from, to := openmp.EvenShare(max(hi-lo, 0), t.Teams(), t.Team())
	t.each(lo+from, lo+to, false, body)
}

// Chunks yields the thread's part of the trips from 0 to n, as half-open
// ranges. It ends with no barrier. On the MPE it is the whole range at once.
func (t *Thread) Chunks(n int, clauses ...Clause) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		w := t.state().Share(n, clauses...)
		for {
			from, to := w.Next()
			if from == to || !yield(from, to) {
				return
			}
		}
	}
}

// each makes some trips. Separable says that another schedule could give them to different threads.
func (t *Thread) each(from, to int, separable bool, body func(i int)) {
	for i := from; i < to; i++ {
		if separable {
			t.Sim().Check.NextTrip()
		}
		t.Overhead(t.Sim().Runtime().TripInstructions)
		before := t.Sim().Usage.Compute
		t.state().Scope(func() { body(i) })
		if t.Sim().Audit != nil {
			t.Sim().Audit.EndedTrip(before)
		}
	}
}

func (t *Thread) finish(clauses []Clause) {
	if !openmp.Merge(clauses).NoWait {
		t.Barrier()
	}
}
