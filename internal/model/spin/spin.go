// Package spin decides when a loop that waits for another core can never end.
//
// Front ends only report trips that changed nothing. There are two steps:
//
//  1. A loop is taken to wait. A front end that compares all of a loop's state
//     from trip to trip knows this at once. One that sees only the loop's reads
//     cannot tell it from a loop that is entered again and again, so it counts
//     the trips with [Trips], and the loop waits once they pass [Limit].
//  2. If the words that it reads are known, the core sleeps until one changes.
//     Otherwise it really spins, and reports each [Round] to its [State]. It is
//     endless once an [IdlePeriod] shows that no other thread will act.
package spin

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
)

const (
	// Limit is far more than a program reads a word that it has already seen arrive.
	Limit = 1 << 18
	// Round is how many trips of a waiting loop are reported at a time. The plugin's spins.cc has it too.
	Round = 64
)

// Trips counts consecutive trips that changed nothing. Any other trip sets it to 0.
type Trips int

// Waits reports whether there have been so many that the loop is taken to wait.
func (t Trips) Waits() bool { return t > Limit }

// EndsRound reports whether the latest trip completes a round.
func (t Trips) EndsRound() bool { return t%Round == 0 }

// FirstRound reports whether the latest trip is in the first round of a loop that waits.
func (t Trips) FirstRound() bool { return t.Waits() && t <= Limit+Round }

// State is a thread's record of its spinning.
type State struct {
	interruptions int
	rounds        int // since the last interruption
}

// Interrupt notes that the thread has done something else.
func (s *State) Interrupt() { s.interruptions++ }

// EndRound notes a round. First says that it does not follow straight on the last.
func (s *State) EndRound(first bool) {
	if first {
		*s = State{interruptions: s.interruptions + 1}
	}
	s.rounds++
}

// ThreadState is how a thread was found at one moment.
type ThreadState struct {
	thread *State
	state  State
	asleep bool
	since  engine.Time
}

// Now describes a thread of a running core. It is asleep if it waits while others have the core.
func (s *State) Now(asleep bool) ThreadState {
	return ThreadState{thread: s, state: *s, asleep: asleep}
}

// AsleepSince describes a whole core that sleeps.
func (s *State) AsleepSince(since engine.Time) ThreadState {
	return ThreadState{thread: s, asleep: true, since: since}
}

// IdlePeriod is a time in which every thread sleeps or spins.
type IdlePeriod struct {
	began []ThreadState
}

// Lasts reports whether no sleeper has woken while every spinner made a whole round.
// It takes every thread, always in the same order, or nil if something is plainly at work.
func (p *IdlePeriod) Lasts(now []ThreadState) bool {
	unbroken := func(a, b ThreadState) bool {
		a.state.rounds = b.state.rounds
		return a == b
	}
	if now == nil || !slices.EqualFunc(p.began, now, unbroken) {
		p.began = now
		return false
	}
	// The round that was under way may have read its words before the period began.
	return slices.EqualFunc(p.began, now, func(a, b ThreadState) bool {
		return a.asleep || b.state.rounds >= a.state.rounds+2
	})
}
