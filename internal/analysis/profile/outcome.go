package profile

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// Outcome is what one launch added to the profile, while the MPE waited in one place.
type Outcome struct {
	part    *Part
	charges cg.Charges
	nodes   []int           // how many each group had before
	load    [][]engine.Time // by group and CPE
}

// LaunchKey names where a launch would be booked now.
func (p *Profile) LaunchKey() reuse.Key {
	return reuse.Of(p.current).Then(reuse.Of(p.machine.MPE.Counters))
}

// BeginOutcome comes before the launch.
func (p *Profile) BeginOutcome() *Outcome {
	o := &Outcome{part: p.current}
	onMPE := []*cg.Counters{p.machine.MPE.Counters}
	for counters := range p.machine.Stalled {
		if !slices.Contains(onMPE, counters) {
			onMPE = append(onMPE, counters)
		}
	}
	for _, counters := range onMPE {
		o.charges.Watch(counters)
	}
	for _, g := range o.part.groups {
		g.root.each(func(n *Node) { o.charges.Watch(&n.Counters) })
		o.nodes, o.load = append(o.nodes, len(g.root.tree.nodes)), append(o.load, slices.Clone(g.load))
	}
	return o
}

// End follows it.
func (o *Outcome) End() {
	for i, g := range o.part.groups {
		for _, n := range g.root.tree.nodes[o.nodes[i]:] {
			o.charges.WatchNew(&n.Counters)
		}
		for cpe, load := range g.load {
			o.load[i][cpe] = load - o.load[i][cpe]
		}
	}
	o.charges.End()
}

// Apply adds the same to the profile again.
func (o *Outcome) Apply() {
	o.charges.Apply()
	for i, g := range o.part.groups {
		for cpe, load := range o.load[i] {
			g.load[cpe] += load
		}
	}
}

// Bytes is about how much memory the outcome takes.
func (o *Outcome) Bytes() int { return o.charges.Bytes() + 8*len(o.load)*len(o.load[0]) }

// Key names the thread's stack, in the tree that it is in.
func (c *Calls) Key() reuse.Key {
	key := reuse.Of(c.root).Then(c.key())
	for _, l := range c.outer {
		key = key.Then(l.key())
	}
	return key
}

func (l level) key() reuse.Key {
	return reuse.Key(uintptr(unsafe.Pointer(l.top))).Then(reuse.Key(uintptr(unsafe.Pointer(l.last))))
}

// Set makes the stack a copy of another.
func (c *Calls) Set(other *Calls) {
	c.level, c.outer, c.root = other.level, append(c.outer[:0], other.outer...), other.root
}

// Bytes is how much memory the stack takes.
func (c *Calls) Bytes() int { return cap(c.outer) * int(unsafe.Sizeof(level{})) }
