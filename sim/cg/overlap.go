package cg

import (
	"cmp"
	"math/bits"

	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
)

// mpeCosts is the MPE's way to main memory, converted once.
type mpeCosts struct {
	l2Hit, overlappedL2Hit, miss, tlbMiss engine.Time
	reach                                 engine.Time // of code that issues at the full rate
	least                                 float64     // the share of its latency that a miss costs at least
}

func newMPECosts(c chip.Chip) mpeCosts {
	clock, p := engine.Gigahertz(c.MPE.ClockGHz), c.Host
	l2Cycles := float64(max(0, p.L2Cycles-c.MPE.LoadCycles))
	return mpeCosts{
		l2Hit: clock.Cycles(l2Cycles), overlappedL2Hit: clock.Cycles(l2Cycles / p.MissesInFlight),
		miss: engine.Nanoseconds(p.MissNS), tlbMiss: engine.Nanoseconds(p.TLBMissNS),
		reach: clock.Cycles(float64(c.MPE.Window) / float64(c.MPE.IssueWidth)), least: 1 / p.MissesInFlight,
	}
}

// overlap decides how much of a miss the MPE waits for. It runs out of order, so a miss
// that needs no earlier one begins while that is under way, if both are in its window.
type overlap struct {
	independent bool // the present accesses need no earlier miss
	chasing     bool // those of the next loop do
	// reach is the work that the window spans in the present loop, or 0 if nobody has said.
	reach, sinceMiss engine.Time
	// moved is the bytes of new lines that a trip of the loop being walked enters, and
	// strided says that one stream enters a line in each. Both are zero outside a walk.
	moved   int64
	strided bool
	// While the MPE prefetches, slack is the work that has not yet hidden a miss.
	prefetching bool
	slack       engine.Time
	// refill is what is left of a TLB miss for the misses close behind it to hide in.
	refill engine.Time
}

// Prefetch says whether the loop that follows asks for its lines ahead of time, if the chip's compiler
// can have it do so. On the MPE its arithmetic then runs during its misses, and not after them.
func (c *Core) Prefetch(on bool) {
	if c.queue != nil && (on || c.caches.prefetching) {
		c.queue.tell(prefetchOrder, 0, on)
	}
	c.caches.prefetching, c.caches.slack = on && c.Pipeline.Compiler.Prefetches, 0
}

// Overlap describes a loop until EndOverlap: the Reach of its cost, and whether it takes
// each address from the last trip's load, so that no miss can overlap another.
func (c *Core) Overlap(reach engine.Time, chases bool) {
	if c.queue != nil {
		c.queue.tell(overlapOrder, reach, chases)
	}
	c.caches.reach, c.caches.chasing = reach, chases
}

// Gather says that the single accesses which follow belong to that loop, and come after that much more of its work.
// The MPE waits for the misses of any other single access in full.
func (c *Core) Gather(work engine.Time) {
	if c.queue != nil {
		c.queue.tell(gatherOrder, work, false)
	}
	h := &c.caches
	h.independent, h.sinceMiss = !h.chasing, min(h.sinceMiss+work, longAgo)
}

// EndOverlap follows the loop that Overlap described.
func (c *Core) EndOverlap() {
	if c.queue != nil {
		c.queue.tell(endOverlapOrder, 0, false)
	}
	c.caches.reach, c.caches.chasing, c.caches.independent = 0, false, false
}

// longAgo is beyond any reach.
const longAgo = 1_000_000 * engine.Time(1000)

// walkOnMPE is the walk of a loop through the MPE's caches.
func (h *caches) walkOnMPE(streams []memory.Stream, trips int) {
	line := h.l1.LineBytes()
	for i := range streams {
		step := max(streams[i].Stride, -streams[i].Stride)
		h.moved += min(step, max(line, streams[i].Size))
		h.strided = h.strided || step >= line
	}
	h.independent, h.sinceMiss = !h.chasing, longAgo
	h.l1.Walk(streams, trips, h)
	h.independent, h.sinceMiss, h.moved, h.strided, h.refill = false, longAgo, 0, false, 0
}

// missStall is how long the MPE waits for a line that takes latency to come.
func (h *caches) missStall(latency engine.Time) engine.Time {
	costs, gap := &h.core.machine.costs.mpe, h.sinceMiss
	reach := cmp.Or(h.reach, costs.reach)
	switch {
	case !h.independent:
		gap = reach
	case h.prefetching && h.strided: // its prefetches run many lines ahead
		gap = 0
	case !h.prefetching && h.moved > 0: // the walk enters the streams' lines together, but they come evenly
		gap = max(gap, h.perTrip*engine.Time(h.l1.LineBytes())/engine.Time(h.moved))
	}
	h.sinceMiss = 0
	stall := latency
	if gap < reach {
		stall = engine.Time(float64(latency) * max(float64(gap)/float64(reach), costs.least))
	}
	return h.exposed(stall, gap < reach)
}

// l2Stall is how long the MPE waits for a line that L2 holds.
func (h *caches) l2Stall() engine.Time {
	if h.independent {
		return h.exposed(h.core.machine.costs.mpe.overlappedL2Hit, false)
	}
	return h.exposed(h.core.machine.costs.mpe.l2Hit, false)
}

// exposed is the part of a stall that neither a TLB miss nor prefetching hides.
func (h *caches) exposed(stall engine.Time, overlaps bool) engine.Time {
	hidden := min(stall, h.refill)
	stall, h.refill = stall-hidden, h.refill-hidden
	if !overlaps {
		h.refill = 0
	}
	if h.prefetching {
		hidden = min(stall, h.slack)
		stall, h.slack = stall-hidden, h.slack-hidden
	}
	return stall
}

// newTLB has as few sets as a cache's 16 ways allow, and rounds the entries down to fill them evenly.
func newTLB(p chip.Host) *cache.Cache {
	if p.TLBMissNS == 0 {
		return nil
	}
	sets := 1 << bits.Len(uint(p.TLBEntries-1)/16)
	ways, page := p.TLBEntries/sets, p.PageKB<<10
	return cache.New(sets*ways*page, page, ways)
}

// translate looks up the page of a line that L1 lacks. Lines that it holds are taken to have theirs in the TLB.
func (h *caches) translate(addr memory.Addr) {
	if h.tlb == nil {
		return
	}
	// A cache takes line 0 for an empty way.
	if hit, _, _ := h.tlb.Use(addr+memory.Addr(h.tlb.LineBytes()), 0); !hit {
		h.refill = h.core.machine.costs.mpe.tlbMiss
		h.stall(h.refill)
	}
}

func (h *caches) stall(t engine.Time) {
	c := h.core
	c.Usage.Memory += t
	c.Counters.Memory += t
	c.ahead += t
}
