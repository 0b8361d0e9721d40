package reuse

import (
	"fmt"
	"maps"
	"os"
	"time"

	"github.com/swrun/swrun/internal/model/engine"
)

const (
	// MostBytes is the most that a Store holds. Go's collector may take as much again.
	MostBytes = 112 << 20
	// LargestOutcome is the most that one outcome may take.
	LargestOutcome = MostBytes / 3

	entryBytes    = 128
	mostSightings = 1 << 17
	// eagerSightings is how often work is recorded without a pause, though no outcome of it has been used.
	eagerSightings = 4
)

// Store holds outcomes by the key of their work and its starting state. The zero Store is empty.
type Store struct {
	Tally

	entries   map[Key]*entry
	sightings map[Key]int // of work, since an outcome of it was last used
	misses    map[Key]misses
	bytes     int
	debt      time.Duration // of attempts that have not paid
	refused   int           // bytes, since the last sweep
}

type entry struct {
	outcome any
	bytes   int
	used    bool // since the last sweep
}

// Find returns the outcome that is kept under a key, or nil.
func Find[T any](s *Store, key Key) *T {
	e := s.entries[key]
	if e == nil {
		return nil
	}
	e.used = true
	outcome, _ := e.outcome.(*T)
	return outcome
}

// Keep adds or replaces an outcome, if there is room. A full store keeps what it has, for a time step
// that is larger than the store would otherwise push out each part just before it is needed.
func (s *Store) Keep(key Key, outcome any, bytes int) {
	bytes += entryBytes
	if old := s.entries[key]; old != nil {
		s.bytes -= old.bytes
		delete(s.entries, key)
	}
	if bytes > LargestOutcome {
		return
	}
	if s.bytes+bytes > MostBytes {
		s.refused += bytes
		if s.refused > MostBytes/2 {
			s.sweep()
		}
		return
	}
	if s.entries == nil {
		s.entries = map[Key]*entry{}
	}
	s.entries[key] = &entry{outcome: outcome, bytes: bytes}
	s.bytes += bytes
}

// sweep drops what has not been used since the last sweep.
func (s *Store) sweep() {
	maps.DeleteFunc(s.entries, func(_ Key, e *entry) bool {
		used := e.used
		e.used = false
		if !used {
			s.bytes -= e.bytes
		}
		return !used
	})
	s.refused = 0
}

// Bytes is how much the store holds.
func (s *Store) Bytes() int { return s.bytes }

// Seen reports whether work with that key has been sighted.
func (s *Store) Seen(work Key) bool { return s.sightings[work] > 0 }

// Sight notes that work is simulated, and reports whether its outcome is worth recording. It is not
// the first time, when it may never come again, and ever more seldom if its outcomes go unused.
func (s *Store) Sight(work Key) (record bool) {
	if s.sightings == nil || len(s.sightings) == mostSightings {
		s.sightings = map[Key]int{}
	}
	s.sightings[work]++
	n := s.sightings[work]
	return n > 1 && (n <= eagerSightings || n&(n-1) == 0)
}

// Used notes that an outcome of the work has been used.
func (s *Store) Used(work Key) {
	delete(s.misses, work)
	if s.sightings[work] > 1 {
		s.sightings[work] = 1
	}
}

// misses counts the attempts at some work since an outcome of it was used, and those still to be left out.
type misses struct{ made, paused int }

// Tries reports whether an attempt is to be made at work that can cost something even if it is not recorded.
func (s *Store) Tries(work Key) bool {
	m := s.misses[work]
	if m.paused > 0 {
		s.misses[work] = misses{m.made, m.paused - 1}
	}
	return m.paused == 0
}

// Missed notes that such an attempt has failed, after that share of the work.
func (s *Store) Missed(work Key, share float64) {
	const eagerAttempts, longestPause = 32, 24
	if s.misses == nil || len(s.misses) == mostSightings {
		s.misses = map[Key]misses{}
	}
	m := misses{made: s.misses[work].made + 1}
	if m.made > eagerAttempts {
		m.paused = int(share * longestPause)
	}
	s.misses[work] = m
}

// Attempts at reuse may cost mostDebt, what they have saved, and a part of the time spent simulating.
// All these host times are estimates from the work itself, so every run makes the same attempts.
const (
	mostDebt  = 100 * time.Millisecond
	freshPart = 32
)

// Afford reports whether an attempt of that cost may be made, and if so books it.
func (s *Store) Afford(cost time.Duration) bool {
	if s.debt+cost > mostDebt {
		return false
	}
	s.debt += cost
	return true
}

func (s *Store) saved(cost time.Duration) { s.debt = max(s.debt-max(cost, 0), 0) }

// StateCost is about what it takes the host to read or set the state of the MPE's caches.
const StateCost = 15 * time.Microsecond

// wordCost is about what it takes the host to meter a word of a trace.
const wordCost = 10 * time.Nanosecond

// stretchCost is about how long a stretch takes to meter. Long loops take the host as long as they do the MPE.
func stretchCost(words int, elapsed engine.Time) time.Duration {
	return max(time.Duration(words)*wordCost, time.Duration(elapsed/1000))
}

// SimulatedStretch notes a stretch of the MPE's trace that was not reused, and reports whether that would pay.
func (s *Store) SimulatedStretch(words int, elapsed engine.Time) (worthReusing bool) {
	cost := stretchCost(words, elapsed)
	s.Words += int64(words)
	s.saved(cost / freshPart)
	return cost >= 3*StateCost
}

// UsedStretch is Used for one that was.
func (s *Store) UsedStretch(work Key, words int, elapsed engine.Time) {
	s.Used(work)
	s.saved(stretchCost(words, elapsed) - StateCost)
	s.Words += int64(words)
	s.ReusedWords += int64(words)
}

// LostTrack is the message for a model that has not done what it did before, which is a mistake of ours.
const LostTrack = "swrun has lost track of a launch that it was reusing; please report this, and run with --reuse=false"

// Effect is a part of an outcome that can be applied again.
type Effect interface {
	Apply()
	// Bytes is about how much memory it takes.
	Bytes() int
}

// Condition is something that must hold for an outcome to be applied, and that no key names.
type Condition interface {
	Holds() bool
	Bytes() int
}

// Tally counts how much of a run was reused.
type Tally struct {
	Launches, ReusedLaunches int64
	// Of the MPE's trace.
	Words, ReusedWords int64
}

// Show says how much was reused, if there is a store and the environment asks.
func (s *Store) Show() {
	if s != nil && os.Getenv("SWRUN_SHOW_REUSE") != "" {
		fmt.Fprintf(os.Stderr, "swrun: reused %d of %d launches and %d of %d words of the MPE's trace, from %d KB\n",
			s.ReusedLaunches, s.Launches, s.ReusedWords, s.Words, s.Bytes()>>10)
	}
}
