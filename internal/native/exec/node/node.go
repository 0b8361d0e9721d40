// Package node is what the processes of one chip keep in a page that they all map: their barriers, their
// locks, and who waits. The page starts as zeros. A process is known by its place on the chip.
package node

import (
	"sync/atomic"
	"time"

	"github.com/swrun/swrun/internal/model/engine"
)

// MostProcesses is how many can share a chip.
const MostProcesses = 32

// State is the page.
type State struct {
	// Barriers are those of the MPEs and of the CPEs.
	Barriers [2]Barrier
	// Locks are those of the MPEs, of the CPEs, and of both.
	Locks [3]Lock
	// Allocator is one more than the place of the first process to use the cross heap.
	Allocator atomic.Int32

	filling, filled atomic.Bool

	// changes goes up whenever a process stops after it has run. Each that waits notes the count that it has seen.
	changes  atomic.Uint64
	seen     [MostProcesses]atomic.Uint64
	ended    [MostProcesses]atomic.Bool
	cutShort atomic.Bool
	outcome  atomic.Int32
}

// Outcome is how a wait has ended.
type Outcome int32

// The outcomes.
const (
	Ready Outcome = iota
	Deadlock
	Abandoned // another process has a finding or a signal to show for it
)

// FillOnce has the first process to come call fill, and the others wait for that.
func (s *State) FillOnce(fill func()) {
	if s.filling.CompareAndSwap(false, true) {
		fill()
		s.filled.Store(true)
	}
	for began := time.Now(); !s.filled.Load(); {
		rest(began)
	}
}

// Wait waits until ready holds, or each of the processes has ended or waits too.
func (s *State) Wait(place, processes int, ready func() bool) Outcome {
	s.changes.Add(1)
	for began := time.Now(); s.outcome.Load() == int32(Ready); rest(began) {
		seen := s.changes.Load()
		if ready() {
			return Ready
		}
		s.seen[place].Store(seen)
		if s.allStopped(processes, seen) {
			outcome := Deadlock
			if s.cutShort.Load() {
				outcome = Abandoned
			}
			s.outcome.CompareAndSwap(int32(Ready), int32(outcome))
		}
	}
	return Outcome(s.outcome.Load())
}

func (s *State) allStopped(processes int, changes uint64) bool {
	for place := range processes {
		if !s.ended[place].Load() && s.seen[place].Load() != changes {
			return false
		}
	}
	return s.changes.Load() == changes
}

// End says that a process will do no more. It was cut short if its program did not get to exit.
func (s *State) End(place int, cutShort bool) {
	if cutShort {
		s.cutShort.Store(true)
	}
	s.changes.Add(1)
	s.ended[place].Store(true)
}

// rest sleeps for a small part of the time that a wait has lasted.
func rest(began time.Time) { time.Sleep(min(time.Since(began)/32, 2*time.Millisecond)) }

// Barrier keeps each process's last two times of arrival, since none can be further ahead than that.
type Barrier [MostProcesses]struct {
	rounds atomic.Uint64
	at     [2]atomic.Int64
}

// Arrive returns the number of the round that the process has come to.
func (b *Barrier) Arrive(place int, now engine.Time) (round uint64) {
	round = b[place].rounds.Load() + 1
	b[place].at[round%2].Store(int64(now))
	b[place].rounds.Store(round)
	return round
}

// Opened gives the time of the last arrival in a round, if all the processes have come.
func (b *Barrier) Opened(processes int, round uint64) (at engine.Time, ok bool) {
	for place := range processes {
		if b[place].rounds.Load() < round {
			return 0, false
		}
		at = max(at, engine.Time(b[place].at[round%2].Load()))
	}
	return at, true
}

// Lock goes to the processes in the order in which they come on the host.
type Lock struct {
	held            atomic.Bool
	taken, released engine.Time // by its latest holder
}

// Free reports whether nobody holds the lock.
func (l *Lock) Free() bool { return !l.held.Load() }

// Try takes the lock if it is free, and says from when. A holder that came later in simulated time is not waited for.
func (l *Lock) Try(now engine.Time) (from engine.Time, ok bool) {
	if !l.held.CompareAndSwap(false, true) {
		return 0, false
	}
	if l.taken <= now {
		now = max(now, l.released)
	}
	l.taken = now
	return now, true
}

// Release opens the lock.
func (l *Lock) Release(now engine.Time) {
	l.released = now
	l.held.Store(false)
}
