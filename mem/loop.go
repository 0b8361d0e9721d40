package mem

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// Loop is a counted loop and the streams that it reads and writes.
type Loop struct {
	core    *Core
	trips   int
	open    bool
	streams []memory.Stream
}

// Loop begins a loop of that many trips. Borrow its slices, then range over its
// Run. Loops may nest, but a core sets up one at a time.
func (c *Core) Loop(trips int) *Loop {
	l := &c.loop
	if len(l.streams) > 0 {
		panic(misuse("a loop begins while an earlier one has lent slices but has not been run", "call the earlier loop's Run first"))
	}
	l.trips, l.open = max(trips, 0), true
	return l
}

// Run charges the loop and returns its number of trips, for a range clause:
//
//	for i := range loop.Run() { ... }
//
//go:noinline
func (l *Loop) Run() int {
	if !l.core.untimed {
		p := l.core.priceAt(returnAddress(), "Run")
		cycles := p.body.Cycles(l.trips)
		if l.core.sim.IsMPE() && l.feedsItself() {
			cycles = float64(l.trips) * p.body.First // nothing to overlap
		}
		l.charge(p, cycles)
	}
	l.open = false
	return l.trips
}

// SIMD is Run for a loop whose trips are independent, but for reductions. It is
// priced on the vectors of whichever core runs it, so one source serves the
// MPE's 256 bits and the CPE's 512.
//
//go:noinline
func (l *Loop) SIMD() int {
	if !l.core.untimed {
		p := l.core.priceAt(returnAddress(), "SIMD")
		if l.overtakes() {
			panic(misuse("this SIMD loop reads elements that an earlier trip of the same vector writes", "use Run, or vectorise along another index"))
		}
		l.charge(p, p.body.Cycles(l.trips))
	}
	l.open = false
	return l.trips
}

// EndLoops is for a runtime to call when a kernel returns. Slices that were lent
// to a loop which never ran would have been used unpriced and unchecked.
func (c *Core) EndLoops() {
	if len(c.loop.streams) > 0 && !c.sim.Group().Down() {
		name := cmp.Or(c.sim.Machine().Check.ArrayAt(0, c.loop.streams[0].Addr), "an array in LDM")
		panic(misuse("the kernel has borrowed from %s for a loop that it never ran", "range over the loop's Run, or use Get and Set", name))
	}
}

// Lanes is the number of elements in one of the core's vectors.
func (c *Core) Lanes() int { return c.sim.Pipeline.Core.VectorLanes }

// nextStream is filled in place, which is several times quicker than appending a value.
func (l *Loop) nextStream() *memory.Stream {
	n := len(l.streams)
	if n == cap(l.streams) {
		l.streams = append(l.streams, memory.Stream{})
	}
	l.streams = l.streams[:n+1]
	return &l.streams[n]
}

func (l *Loop) charge(p *price, cycles float64) {
	if !l.open {
		panic(misuse("this loop has been run already", "begin a new one with Loop"))
	}
	for i := range l.streams {
		l.streams[i].Site = p.site
	}
	l.core.bill(p, l.trips)
	if p.rival != nil {
		l.audit(p, cycles)
	}
	l.core.sim.Counters.Loops++
	l.core.sim.Counters.Trips += int64(l.trips)
	if l.trips == 0 {
		l.core.sim.Compute(p.cycles, p.flops)
	}
	l.core.sim.Loop(cycles+p.cycles, p.flops+int64(l.trips)*p.body.Flops, l.trips, l.streams)
	l.streams = l.streams[:0]
}

// feedsItself reports whether a trip reads what its neighbour writes. Two
// slices of one array hide such a recurrence from the source.
func (l *Loop) feedsItself() bool {
	return l.anyLag(func(lag, stride int64) bool { return lag == stride || lag == -stride })
}

// overtakes reports whether a vector would load elements before storing them.
func (l *Loop) overtakes() bool {
	reach := int64(min(l.core.Lanes(), l.trips))
	return l.anyLag(func(lag, stride int64) bool { return lag > 0 && lag < reach*stride && lag%stride == 0 })
}

// anyLag tests how far each read stream trails each write stream of its shape.
func (l *Loop) anyLag(test func(lag, stride int64) bool) bool {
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

func misuse(message, fix string, args ...any) check.Problem {
	return check.Problem{Kind: finding.Crash, Message: fmt.Sprintf(message, args...), Fix: fix}
}
