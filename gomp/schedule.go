package gomp

import "iter"

// chunkInstructions is the length of working out a chunk's bounds.
const chunkInstructions = 8

type schedule uint8

const (
	static schedule = iota + 1
	dynamic
	guided
)

// A Clause modifies a loop or a single.
type Clause struct {
	schedule schedule
	tile     int
	noWait   bool
	ordered  bool
}

// Static deals tiles of that many trips to the threads in turn. With a tile of
// 0, the default, each thread gets one block.
func Static(tile int) Clause { return Clause{schedule: static, tile: tile} }

// Dynamic has each thread fetch the next tile when it is done with one, by an atomic.
func Dynamic(tile int) Clause { return Clause{schedule: dynamic, tile: tile} }

// Guided is Dynamic with chunks that shrink with the work left, down to the tile.
func Guided(tile int) Clause { return Clause{schedule: guided, tile: tile} }

// NoWait drops the barrier that ends a loop or a single.
var NoWait = Clause{noWait: true}

// InOrder is the ordered clause: it lets a loop's trips call [Thread.Ordered].
var InOrder = Clause{ordered: true}

func merge(clauses []Clause) Clause {
	all := Static(0)
	for _, c := range clauses {
		if c.schedule != 0 {
			all.schedule, all.tile = c.schedule, c.tile
		}
		all.noWait, all.ordered = all.noWait || c.noWait, all.ordered || c.ordered
	}
	return all
}

// Workshare is one thread's progress through a loop that its team shares.
type Workshare struct {
	thread   *Thread
	clause   Clause
	trips    int
	share    *share // nil until it is needed
	chunks   int    // that the thread has asked for
	from, to int    // the latest of them
	// sections counts the ordered sections that this chunk may still run.
	sections int
}

// Share begins a loop of n trips. Every thread of the team must, and then call Next until it has no more.
func (t *Thread) Share(n int, clauses ...Clause) *Workshare {
	w := &Workshare{thread: t, clause: merge(clauses), trips: n}
	if w.clause.ordered && !t.aloneOnMPE() {
		t.Sim().SyncMachine()
		w.share, t.ordered = t.nextShare(), w
	}
	return w
}

// Next returns the thread's next trips as a half-open range, which is empty
// when there are no more. On the MPE the first is the whole loop.
func (w *Workshare) Next() (from, to int) {
	w.passTurn()
	switch {
	case w.trips <= 0 || w.chunks > 0 && w.from == w.to:
	case w.thread.aloneOnMPE():
		from, to = w.to, w.trips
	case w.clause.schedule == static:
		from, to = w.nextStatic()
	default:
		from, to = w.nextShared()
	}
	w.chunks++
	w.from, w.to = from, to
	if w == w.thread.ordered {
		w.sections = to - from
	}
	return from, to
}

func (w *Workshare) nextStatic() (from, to int) {
	t, tile := w.thread, min(w.clause.tile, w.trips)
	if tile <= 0 {
		if w.chunks > 0 {
			return 0, 0
		}
		t.Overhead(t.Sim().Pipeline.Core.IntDivCycles + chunkInstructions)
		return evenShare(w.trips, t.team.size, t.id)
	}
	from = (w.chunks*t.team.size + t.id) * tile
	if from >= w.trips {
		return 0, 0
	}
	t.Overhead(chunkInstructions)
	return from, min(from+tile, w.trips)
}

func (w *Workshare) nextShared() (from, to int) {
	t := w.thread
	t.Overhead(chunkInstructions)
	t.atomically(func() bool {
		if w.share == nil {
			w.share = t.nextShare()
		}
		size, left := max(w.clause.tile, 1), w.trips-w.share.taken
		if w.clause.schedule == guided {
			size = max(size, (left+t.team.size-1)/t.team.size)
		}
		from, to = w.share.taken, w.share.taken+min(size, left)
		w.share.taken = to
		return true
	})
	return from, to
}

// Chunks yields the thread's part of the trips from 0 to n, as half-open
// ranges. It ends with no barrier. On the MPE it is the whole range at once.
func (t *Thread) Chunks(n int, clauses ...Clause) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		w := t.Share(n, clauses...)
		for {
			if from, to := w.Next(); from == to || !yield(from, to) {
				return
			}
		}
	}
}

// evenShare is the i-th of parts blocks of n, the longer ones first.
func evenShare(n, parts, i int) (from, to int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}
