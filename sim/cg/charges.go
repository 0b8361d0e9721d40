package cg

import (
	"slices"
	"unsafe"
)

// Charges is what some work added to some Counters. An audit's notes are not in it.
type Charges []charge

type charge struct {
	to           *Counters
	usage        Usage
	loops, trips int64
}

// Watch must come once for each of the counters, before the work adds to them.
func (cs *Charges) Watch(c *Counters) { *cs = append(*cs, charge{c, c.Usage, c.Loops, c.Trips}) }

// WatchNew is Watch for counters that the work has made.
func (cs *Charges) WatchNew(c *Counters) { *cs = append(*cs, charge{to: c}) }

// End follows the work.
func (cs *Charges) End() {
	for i, was := range *cs {
		c := was.to
		(*cs)[i] = charge{c, c.since(was.usage), c.Loops - was.loops, c.Trips - was.trips}
	}
	*cs = slices.Clone(slices.DeleteFunc(*cs, func(c charge) bool { return c == charge{to: c.to} }))
}

// Apply adds the same again.
func (cs Charges) Apply() {
	for i := range cs {
		c := &cs[i]
		c.to.Add(c.usage, Usage{})
		c.to.Loops += c.loops
		c.to.Trips += c.trips
	}
}

// Bytes is how much memory they take.
func (cs Charges) Bytes() int { return cap(cs) * int(unsafe.Sizeof(charge{})) }
