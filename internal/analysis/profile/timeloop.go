package profile

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/record"
)

// LoopCounts is what the meter of a compiled program knows of its loops, beyond the profile.
type LoopCounts interface {
	// Trips counts the entries and trips of a loop that is metered block by block.
	Trips(loop record.Frame) (entries, trips int64)
	// FirstTrip is how long the first trip of such a loop took, or 0 if that is not known.
	FirstTrip(loop record.Frame) engine.Time
	// Repeats reports whether the innermost loop at a line has come back to the very same data.
	Repeats(line record.Frame) bool
}

// Loop is a loop as one call stack reaches it, with all that it holds.
type Loop struct {
	Node         *Node
	Trips, Flops int64
	Time         engine.Time

	outer   *Loop
	inner   []*Loop
	entries int64
	before  engine.Time // in all that the program had reached earlier
	// The time in innermost loops, and the part of it in those that repeat.
	looping, repeating engine.Time
}

// leastOfRun is how many times as long as its time loop a run may be.
const leastOfRun = 100

// TimeLoop finds the time loop of a program on the MPE, or returns nil. That is
// entered once, passes over the same data again, and outlasts all that follows
// it. Of such loops it has the most flops, which a parser of input has not.
func (p *Part) TimeLoop(counts LoopCounts, skip func(*Node) bool) (best *Loop) {
	loops, total := p.loops(counts)
	for _, l := range loops {
		if l.entries != 1 || len(l.inner) == 0 || skip(l.Node) {
			continue
		}
		longest := slices.MaxFunc(l.inner, func(a, b *Loop) int { return cmp.Compare(a.Time, b.Time) })
		l.Trips = min(l.Trips, longest.entries) // the last trip may only test and leave
		long := 2*l.Time > total-l.before && l.Time > total/leastOfRun
		if l.Trips >= 2 && long && 2*l.repeating > l.looping && (best == nil || l.Flops > best.Flops) {
			best = l
		}
	}
	return best
}

// WholeTrips is how many trips the loop's time is worth, if its last one leaves half way, as that of ROMS does.
func (l *Loop) WholeTrips() float64 {
	trips, missed := float64(l.Trips), float64(l.missedOnce(l.Trips))/float64(l.Time)
	return 1 / ((1-missed)/trips + missed/(trips-1))
}

// missedOnce is the time of the loops within l that all but one of so many trips have entered.
func (l *Loop) missedOnce(trips int64) (time engine.Time) {
	for _, inner := range l.inner {
		switch {
		case inner.entries%trips == 0:
			time += inner.missedOnce(trips)
		case inner.entries%(trips-1) == 0:
			time += inner.Time
		}
	}
	return time
}

// loops lists the part's loops on the MPE, each before those within it.
func (p *Part) loops(counts LoopCounts) (loops []*Loop, total engine.Time) {
	around := map[*Node]*Loop{nil: {}}
	for _, n := range p.OnMPE() {
		l := around[n.parent]
		if n.frame.Loop != 0 {
			l = &Loop{Node: n, outer: l, before: total}
			l.entries, l.Trips = counts.Trips(n.frame)
			loops = append(loops, l)
		}
		around[n] = l
		time := n.Compute + n.Memory + n.Transfer + n.Waiting
		total += time
		l.Time, l.Flops, l.entries, l.Trips = l.Time+time, l.Flops+n.Flops, l.entries+n.Loops, l.Trips+n.Trips
		if n.Trips > 0 {
			l.looping += time
		}
		if n.Trips > 0 && counts.Repeats(n.frame) {
			l.repeating += time
		}
	}
	for _, l := range slices.Backward(loops) {
		outer := l.outer
		outer.Time, outer.Flops = outer.Time+l.Time, outer.Flops+l.Flops
		outer.looping, outer.repeating = outer.looping+l.looping, outer.repeating+l.repeating
		outer.inner = append(outer.inner, l)
	}
	return loops, total
}

// Loops appends the loops in which the thread stands, the outermost first.
func (c *Calls) Loops(loops []*Node) []*Node {
	if c.last == nil {
		return loops
	}
	from := len(loops)
	for n := c.top.visit(c.last).call; n != nil; n = n.parent {
		if n.frame.Loop != 0 {
			loops = append(loops, n)
		}
	}
	slices.Reverse(loops[from:])
	return loops
}
