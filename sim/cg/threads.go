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
	core  *Core
	turns []*turn
	since engine.Time // when the first began its turn
}

type turn struct {
	number    int
	resume    func() (struct{}, bool) // nil for the one that started the others
	yield     func(struct{}) bool
	ready     func() bool // nil if it waits for nothing
	signal    *Signal     // that tells of a change to ready
	spinState spin.State
}

func (t *turn) canRun() bool { return t.ready == nil || t.ready() }

// Share runs that many threads on the core, and returns when all have. A thread
// keeps the core until it waits or passes, and switching costs nothing.
func (ts *Threads) Share(threads int, body func(thread int)) {
	outer := ts.sharing
	ts.sharing = &sharing{core: ts.core}
	for i := range threads {
		defer abandon(ts.sharing.add(i, func() { body(i) }))
	}
	ts.sharing.runUntil(nil)
	ts.sharing = outer
}

// Start adds a thread beside the caller, which goes on until it waits or passes.
func (ts *Threads) Start(body func()) {
	if ts.sharing == nil {
		ts.core.Sync()
		ts.sharing = &sharing{core: ts.core, turns: []*turn{{}}, since: ts.core.Now()}
	}
	ts.sharing.add(len(ts.sharing.turns), body)
}

func (s *sharing) add(number int, body func()) (stop func()) {
	t := &turn{number: number}
	t.resume, stop = iter.Pull(func(yield func(struct{}) bool) {
		t.yield = yield
		body()
	})
	s.turns = append(s.turns, t)
	return stop
}

// runUntil gives out turns until all have ended, or it is the turn of the thread that started the others.
func (s *sharing) runUntil(starter *turn) {
	for len(s.turns) > 0 {
		next := max(0, slices.IndexFunc(s.turns, (*turn).canRun))
		s.turns, s.since = append(s.turns[next:], s.turns[:next]...), s.core.Now()
		t := s.turns[0]
		if t == starter {
			return
		}
		if _, more := t.resume(); more {
			s.turns = append(s.turns, t)
		}
		s.turns = s.turns[1:]
	}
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
	if t.resume == nil {
		s.turns = append(s.turns[1:], t)
		s.runUntil(t)
		if len(s.turns) == 1 {
			s.core.Threads.sharing = nil
		}
	} else if !t.yield(struct{}{}) {
		panic(halted{})
	}
	t.ready = nil
	if ready != nil {
		t.spinState.Interrupt()
	}
	return true
}

// await lets other threads run until ready holds. If none can, the core sleeps until any can.
func (s *sharing) await(signal *Signal, ready func() bool, sleep func()) {
	c, t := s.core, s.turns[0]
	t.signal = signal
	if s.giveWay(ready) {
		c.Sync()
		return
	}
	t.ready = ready
	for _, t := range s.turns {
		t.signal.addSleeper(c, func() bool { return slices.ContainsFunc(s.turns, (*turn).canRun) })
	}
	c.sleepsOn = signal
	sleep()
	for _, t := range s.turns {
		t.signal.removeSleeper(c)
	}
	t.ready = nil
}
