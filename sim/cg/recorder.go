package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Recorder is given a stand-in's accesses in place of its caches, to make them later and in another order.
// A single access comes as a loop of no trips.
type Recorder interface {
	Record(cycles float64, trips int, streams []memory.Stream, manner Manner)
}

// Manner is all that decides, beside the addresses, how long the MPE waits for the misses of some accesses.
type Manner struct {
	Prefetching        bool
	chasing, gathering bool
	reach, work        engine.Time // the work is that since the last single access
}

// RecordTo makes a stand-in pass its accesses on. It is still charged for its arithmetic.
func (c *Core) RecordTo(r Recorder) { c.recorder, c.caches.l1 = r, nil }

// recorded is a core whose accesses go to a recorder.
type recorded struct{ *Core }

func (c recorded) record(access memory.Stream) {
	c.recorder.Record(0, 0, []memory.Stream{access}, c.manner())
	c.caches.sinceMiss = 0
}

func (c recorded) manner() Manner {
	h := &c.caches
	return Manner{h.prefetching, h.chasing, h.independent, h.reach, h.sinceMiss}
}

// Adopt has the next accesses made in the manner of recorded ones.
func (c *Core) Adopt(m Manner) {
	c.EndOverlap()
	c.Overlap(m.reach, m.chasing)
	c.Prefetch(m.Prefetching)
	if m.gathering {
		c.Gather(m.work)
	}
}

// CopyCaches gives an MPE the contents of another's caches.
func (c *Core) CopyCaches(from *Core) {
	c.caches.l1.Assign(from.caches.l1)
	c.caches.l2.Assign(from.caches.l2)
	if c.caches.tlb != nil {
		c.caches.tlb.Assign(from.caches.tlb)
	}
}
