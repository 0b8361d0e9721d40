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
	meter, tiled := gofront.Of(t), openmp.Merge(clauses).Tile > 1
	meter.CountTrips(hi - lo)
	meter.MarkTrip(gofront.FollowTrips)
	for from, to := range t.Chunks(hi-lo, clauses...) {
		meter.MarkTrip(gofront.NextTrip)
		t.each(lo+from, lo+to, !tiled, body)
	}
	meter.MarkTrip(gofront.EndTrips)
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
	meter, sim := gofront.Of(t), t.state().Fixed()
	for i := from; i < to; i++ {
		if separable {
			meter.MarkTrip(gofront.NextTrip)
		}
		t.Overhead(sim.Runtime().TripInstructions)
		before := sim.Usage.Compute // a run with an audit reuses nothing
		t.state().Scope(func() { body(i) })
		if sim.Audit != nil {
			sim.Audit.EndedTrip(before)
		}
	}
}

func (t *Thread) finish(clauses []Clause) {
	if !openmp.Merge(clauses).NoWait {
		t.Barrier()
	}
}
