package gofront

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// loop is the counted loop that a core is setting up.
type loop struct {
	trips   int
	open    bool
	streams []memory.Stream
}

// BeginLoop opens a loop, to which NextStream then adds.
func (c *Core) BeginLoop(trips int) {
	if len(c.loop.streams) > 0 {
		refuseSecondLoop()
	}
	c.loop.trips, c.loop.open = trips, true
}

// refuseSecondLoop stands apart, so that BeginLoop is inlined.
//
//go:noinline
func refuseSecondLoop() {
	panic(Misuse("a loop begins while an earlier one has lent slices but has not been run",
		"call the earlier loop's Run first"))
}

// CloseLoop follows a loop's Run or SIMD, timed or not.
func (c *Core) CloseLoop() { c.loop.open = false }

// RunSIMD is RunLoop for vector code.
func (c *Core) RunSIMD(p *Price) {
	if c.loop.overtakes(c.sim.Pipeline.Core.VectorLanes) {
		panic(Misuse("this SIMD loop reads elements that an earlier trip of the same vector writes",
			"use Run, or vectorise along another index"))
	}
	c.RunLoop(p)
}

// EndLoops is for a runtime to call when a kernel returns. Slices that were lent
// to a loop which never ran would have been used unpriced and unchecked.
func (c *Core) EndLoops() {
	c.endUnsetWatch()
	if len(c.loop.streams) > 0 && !c.sim.Group().Down() {
		name := cmp.Or(c.sim.Machine().Check.ArrayAt(0, c.loop.streams[0].Addr), "an array in LDM")
		panic(Misuse("the kernel has borrowed from %s for a loop that it never ran",
			"range over the loop's Run, or use Get and Set", name))
	}
}

// NextStream adds a stream to the open loop. It is filled in place, which is
// several times quicker than appending a value.
func (c *Core) NextStream() *memory.Stream {
	l := &c.loop
	n := len(l.streams)
	if n == cap(l.streams) {
		l.streams = append(l.streams, memory.Stream{})
	}
	l.streams = l.streams[:n+1]
	return &l.streams[n]
}

// RunLoop charges the open loop.
func (c *Core) RunLoop(p *Price) {
	l := &c.loop
	if !l.open {
		panic(Misuse("this loop has been run already", "begin a new one with Loop"))
	}
	if c.unset.active {
		c.unset.loopRuns(p.site)
	}
	booked := c.book(p, l.trips)
	if p.kept != nil {
		c.useKept(p, l.trips, l.streams)
	}
	if c.trace == nil || !c.sendLoop(p, booked.number) {
		for i := range l.streams {
			l.streams[i].Site = p.site
		}
		c.sim.Counters = booked.counters
		c.chargeLoop(p, l.trips, l.streams)
	}
	l.streams = l.streams[:0]
}

func (c *Core) chargeLoop(p *Price, trips int, streams []memory.Stream) {
	cycles := p.Body.Cycles(trips)
	if c.sim.IsMPE() && !p.vector && (&loop{streams: streams}).feedsItself() {
		cycles = float64(trips) * p.Body.First // nothing to overlap
	}
	if p.alternative != nil {
		c.auditLoop(p, cycles)
	}
	c.sim.Counters.Loops++
	c.sim.Counters.Trips += int64(trips)
	if trips == 0 {
		c.sim.Compute(p.Once.Cycles, p.Once.Flops)
	}
	c.sim.Overlap(p.reach, p.chases)
	c.sim.Prefetch(c.sim.IsMPE()) // as the compiler has it do at -O3
	c.sim.Loop(cycles+p.Once.Cycles, p.Once.Flops+int64(trips)*p.Body.Flops, trips, streams)
	c.sim.Prefetch(false)
	c.sim.EndOverlap()
}

// feedsItself reports whether a trip reads what its neighbour writes. Two
// slices of one array hide such a recurrence from the source.
func (l *loop) feedsItself() bool {
	return l.anyLag(func(lag, stride int64) bool { return lag == stride || lag == -stride })
}

// overtakes reports whether a vector would load elements before storing them.
func (l *loop) overtakes(lanes int) bool {
	reach := int64(min(lanes, l.trips))
	return l.anyLag(func(lag, stride int64) bool { return lag > 0 && lag < reach*stride && lag%stride == 0 })
}

// anyLag tests how far each read stream trails each write stream of its shape.
func (l *loop) anyLag(test func(lag, stride int64) bool) bool {
	for i := range l.streams {
		w := &l.streams[i]
		if !w.Write || w.Stride == 0 {
			continue
		}
		for j := range l.streams {
			if r := &l.streams[j]; r.Stride == w.Stride && r.Size == w.Size && test(int64(w.Addr-r.Addr), w.Stride) {
				return true
			}
		}
	}
	return false
}

// Misuse is what a kernel that breaks a rule of package mem panics with.
func Misuse(message, fix string, args ...any) check.Problem {
	return check.Problem{Kind: finding.Crash, Message: fmt.Sprintf(message, args...), Fix: fix}
}
