package cg

import "github.com/swrun/swrun/internal/model/engine"

// Prefetch says whether the loop that follows asks for its lines ahead of time.
// On the MPE its arithmetic then runs during its misses, and not after them.
func (c *Core) Prefetch(on bool) { c.prefetching, c.slack = on, 0 }

// exposed is the part of a miss's stall that the MPE has no work to hide.
func (c *Core) exposed(stall engine.Time) engine.Time {
	if !c.prefetching {
		return stall
	}
	hidden := min(stall, c.slack)
	c.slack -= hidden
	return stall - hidden
}
