// Package audit works out, beside a run, what its work would have cost had the
// program been written otherwise: on a CPE, with its arrays staggered, with
// longer transfers. It only watches, and changes no simulated time.
package audit

import (
	"maps"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Stats is what an audit has learnt of one piece of the program.
type Stats struct {
	// Repriced is what its compute time would change by: MPE code's on a CPE, and a CPE's on vectors.
	Repriced engine.Time
	// Entries and Trips count the loop around it, if that is not metered as a whole.
	Entries, Trips int64
	// Runs counts a Go marker, and Arrivals the times that a marker in a loop followed one outside it.
	Runs, Arrivals int64
	// Recurrent says that each trip of its loop needs the result of the last.
	Recurrent bool
	// DoesIO says that it reads or writes a file.
	DoesIO bool

	// Traffic is what its accesses cost in each Cache.
	Traffic [caches]Traffic
	// Uncached is the loads that a CPE with no cache waits for, and the service of those and its stores.
	Uncached Traffic
	// Streamed is the part of the Spread traffic that DMA could move, and Staged what that would take.
	Streamed Traffic
	Staged   Transfers
	// Reuse is what the hits would cost if they missed, by the logarithm of their age.
	Reuse []Reuse
	// Edges is what it costs to cut each stream of its loop once, in the middle of a line.
	Edges Traffic
	// Clashes is the misses that only the cache's sets are to blame for.
	Clashes map[Suspect]Clash
	// Written is the words that it writes, and Read those of its loops that write none.
	Written, Read Sketch

	// DMA is what its transfers take in each Shape.
	DMA [shapes]Transfers
	// Exposed is the time that it would wait for DMA on an idle chip.
	Exposed engine.Time
	// Syncs is the fixed cost of its barriers and flushes.
	Syncs engine.Time
	// LongestTrip is the most compute time in one trip of a shared loop, where the runtime makes the trips.
	LongestTrip engine.Time
	// Atomics counts its atomic updates, other than the runtime's.
	Atomics int64
	// Lock is the critical sections that begin here.
	Lock Lock
}

// Cache is a CPE's data cache as it might be.
type Cache int

// The caches that an audit follows.
const (
	AsIs     Cache = iota // on the MPE, the one that a CPE has
	Spread                // with no sets, as if the arrays were perfectly staggered
	Larger                // the next size up
	Unlocked              // never flushed for a lock
	caches
)

// Shape is a DMA as it might be.
type Shape int

// The shapes that an audit follows.
const (
	AsIssued Shape = iota
	Aligned        // each piece in whole blocks
	Merged         // in contiguous transfers of TileBytes, if its pieces are shorter
	shapes
)

// Traffic is a number of misses, and the controller's service for them and for writing back.
type Traffic struct {
	Misses  int64
	Service engine.Time
}

// Add adds other to t.
func (t *Traffic) Add(other Traffic) { t.Misses += other.Misses; t.Service += other.Service }

// Reuse is hits of about one age, which is the compute time since their line was last used.
type Reuse struct {
	Traffic
	Ages float64 // their sum
}

// Suspect is one stream or access of a site.
type Suspect struct {
	Site   memory.Site
	Stream int
}

// Clash is the misses of a Suspect beyond those in a Spread cache, and where one was.
type Clash struct {
	Misses int64
	Addr   memory.Addr
}

// Transfers is a sum over DMAs.
type Transfers struct {
	Count, Pieces float64
	Bytes         int64
	// Service is the controller's time, Engine the cluster's, and Alone theirs from issue to reply on an idle chip.
	Service, Engine, Alone engine.Time
}

// Add adds other to t.
func (t *Transfers) Add(other Transfers) {
	t.Count += other.Count
	t.Pieces += other.Pieces
	t.Bytes += other.Bytes
	t.Service += other.Service
	t.Engine += other.Engine
	t.Alone += other.Alone
}

// Lock is a sum over critical sections.
type Lock struct {
	Entries int64
	// Waited is the time asleep before them, and Held the time inside.
	Waited, Held engine.Time
}

// Clone returns a copy of s, which may be nil.
func (s *Stats) Clone() *Stats {
	if s == nil {
		return nil
	}
	clone := *s
	clone.Reuse, clone.Clashes = append([]Reuse(nil), s.Reuse...), maps.Clone(s.Clashes)
	return &clone
}
