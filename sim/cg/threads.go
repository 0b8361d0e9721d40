package cg

import (
	"iter"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/spin"
)

// timeSlice is how long a thread may look at shared words before the next gets its turn.
const timeSlice = 100_000 * engine.Time(1000)

// Threads lets several threads take turns on one core.
type Threads struct {
	core    *Core
	sharing *sharing // nil unless they do
}

// sharing is the threads that take turns on one core, the running one first.
type sharing struct {
	turns []*turn
	since engine.Time // when the first began its turn
}

type turn struct {
	number    int
	resume    func() (struct{}, bool)
	yield     func(struct{}) bool
	ready     func() bool // nil if it waits for nothing
	spinState spin.State
}

func (t *turn) canRun() bool { return t.ready == nil || t.ready() }

// Share runs that many threads on the core, and returns when all have. A thread
// keeps the core until it waits or passes, and switching costs nothing. One of
// them can share it further only inside Keep.
func (ts *Threads) Share(threads int, body func(thread int)) {
	s := &sharing{}
	for i := range threads {
		t := &turn{number: i}
		var stop func()
		t.resume, stop = iter.Pull(func(yield func(struct{}) bool) {
			t.yield = yield
			body(i)
		})
		defer abandon(stop)
		s.turns = append(s.turns, t)
	}
	ts.sharing = s
	for len(s.turns) > 0 {
		next := max(0, slices.IndexFunc(s.turns, (*turn).canRun))
		s.turns, s.since = append(s.turns[next:], s.turns[:next]...), ts.core.Now()
		t := s.turns[0]
		if _, more := t.resume(); more {
			s.turns = append(s.turns, t)
		}
		s.turns = s.turns[1:]
	}
	ts.sharing = nil
}

// Keep runs f with the core unshared: the thread's turn goes on, even while it waits.
func (ts *Threads) Keep(f func()) {
	s := ts.sharing
	ts.sharing = nil
	f()
	ts.sharing = s
}

// abandon unwinds a thread that the machine has stopped under.
func abandon(stop func()) {
	defer func() { _ = recover() }()
	stop()
}

// Shared reports whether threads are taking turns on the core.
func (ts *Threads) Shared() bool { return ts.sharing != nil }

// Running is the number of the thread whose turn it is, or 0 if the core is not shared.
func (ts *Threads) Running() int {
	if ts.sharing == nil {
		return 0
	}
	return ts.sharing.turns[0].number
}

// Yield ends the thread's turn, if the core is shared.
func (ts *Threads) Yield() {
	if ts.sharing != nil {
		ts.sharing.giveWay(nil)
	}
}

// Pass yields if the turn has been long, since the thread may be spinning on
// what another has yet to do.
func (ts *Threads) Pass() {
	if ts.sharing != nil && ts.core.Now()-ts.sharing.since > timeSlice {
		ts.Yield()
	}
}

// giveWay lets other threads run until ready holds. It reports whether any could.
func (s *sharing) giveWay(ready func() bool) bool {
	if !slices.ContainsFunc(s.turns[1:], (*turn).canRun) {
		return false
	}
	t := s.turns[0]
	t.ready = ready
	if !t.yield(struct{}{}) {
		panic(halted{})
	}
	t.ready = nil
	if ready != nil {
		t.spinState.Interrupt()
	}
	return true
}
