package cg

import (
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/engine"
)

// Usage is what a core has done so far. It is exact after a Sync.
type Usage struct {
	Compute  engine.Time
	Memory   engine.Time // stalled on misses, flushes and uncached accesses
	Transfer engine.Time // issuing or waiting for DMA and RMA
	Waiting  engine.Time // at barriers and locks
	Flops    int64
	Misses   int64
	DMAs     int64
	DMABytes int64
	RMABytes int64
}

// Add adds the difference of two readings.
func (u *Usage) Add(after, before Usage) {
	u.Compute += after.Compute - before.Compute
	u.Memory += after.Memory - before.Memory
	u.Transfer += after.Transfer - before.Transfer
	u.Waiting += after.Waiting - before.Waiting
	u.Flops += after.Flops - before.Flops
	u.Misses += after.Misses - before.Misses
	u.DMAs += after.DMAs - before.DMAs
	u.DMABytes += after.DMABytes - before.DMABytes
	u.RMABytes += after.RMABytes - before.RMABytes
}

// Counters is the part of a core's Usage that one piece of the program has caused.
// The cores of one group may share them.
type Counters struct {
	Usage
	// The front end counts how often a loop was entered, and its trips.
	Loops, Trips int64
	// Audit is nil until an audit has something to note.
	Audit *audit.Stats
}

// AuditStats returns what an audit has noted of the same piece.
func (c *Counters) AuditStats() *audit.Stats {
	if c.Audit == nil {
		c.Audit = &audit.Stats{}
	}
	return c.Audit
}

// locate brings the core's Counters up to date in a call that is not metered.
func (c *Core) locate() {
	if c.Locate != nil {
		c.Locate()
	}
}

// book counts time that was not spent computing. Cause is a field of c.Usage.
func (c *Core) book(cause *engine.Time, t engine.Time) {
	c.locate()
	*cause += t
	switch cause {
	case &c.Usage.Memory:
		c.Counters.Memory += t
	case &c.Usage.Transfer:
		c.Counters.Transfer += t
	default:
		c.Counters.Waiting += t
	}
}
