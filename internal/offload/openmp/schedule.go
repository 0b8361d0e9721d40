package openmp

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/reuse"
)

// Schedule is how a loop's trips are dealt out. Zero leaves it to other clauses.
type Schedule uint8

// The schedules.
const (
	Static Schedule = iota + 1
	Dynamic
	Guided
)

// A Clause modifies a loop or a single.
type Clause struct {
	Schedule Schedule
	Tile     int
	NoWait   bool
	Ordered  bool
}

// Merge makes one clause of several.
func Merge(clauses []Clause) Clause {
	all := Clause{Schedule: Static}
	for _, c := range clauses {
		if c.Schedule != 0 {
			all.Schedule, all.Tile = c.Schedule, c.Tile
		}
		all.NoWait, all.Ordered = all.NoWait || c.NoWait, all.Ordered || c.Ordered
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
	w := &Workshare{thread: t, clause: Merge(clauses), trips: n}
	if w.clause.Ordered && !t.aloneOnMPE() {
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
	case w.clause.Schedule == Static:
		from, to = w.nextStatic()
	default:
		key := reuse.Of([...]int{w.trips, w.clause.Tile, int(w.clause.Schedule), w.chunks})
		chunk := w.thread.meter().AskAll(uint64(key), w.nextShared)
		from, to = chunk[0], chunk[1]
	}
	w.chunks++
	w.from, w.to = from, to
	if w == w.thread.ordered {
		w.sections = to - from
	}
	return from, to
}

func (w *Workshare) nextStatic() (from, to int) {
	t, tile := w.thread, min(w.clause.Tile, w.trips)
	if tile <= 0 {
		if w.chunks > 0 {
			return 0, 0
		}
		t.Overhead(t.Fixed().Pipeline.Core.IntDivCycles + t.Fixed().Runtime().ChunkInstructions)
		return EvenShare(w.trips, t.team.size, t.id)
	}
	from = (w.chunks*t.team.size + t.id) * tile
	if from >= w.trips {
		return 0, 0
	}
	t.Overhead(t.Fixed().Runtime().ChunkInstructions)
	return from, min(from+tile, w.trips)
}

func (w *Workshare) nextShared() gofront.Answer {
	var from, to int
	t := w.thread
	t.Overhead(t.Sim().Runtime().ChunkInstructions)
	t.atomically(func() bool {
		if w.share == nil {
			w.share = t.nextShare()
		}
		size, left := max(w.clause.Tile, 1), w.trips-w.share.taken
		if w.clause.Schedule == Guided {
			size = max(size, (left+t.team.size-1)/t.team.size)
		}
		from, to = w.share.taken, w.share.taken+min(size, left)
		w.share.taken = to
		return true
	})
	return gofront.Answer{from, to}
}

// EvenShare is the i-th of parts blocks of n, the longer ones first.
func EvenShare(n, parts, i int) (from, to int) {
	size, longer := n/parts, n%parts
	return i*size + min(i, longer), (i+1)*size + min(i+1, longer)
}
