package cg

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/race"
)

// Meeting is a hardware sync among CPEs of one group. Those who name the same
// meeting meet each other.
type Meeting struct {
	Members uint64 // a bit for each CPE
	// Closing sets the sync that ends a kernel apart from the kernel's own, so
	// that a CPE which returns early cannot stand in at a barrier that it skipped.
	Closing bool
	// WithMPE makes the MPE a member too.
	WithMPE bool
}

const (
	atBarrier Reason = "waits at a barrier"
	hasLeft   Reason = "has left the kernel"
)

type barrier struct {
	arrived []*Core
	clocks  []*race.Clock
}

// Meet waits for the other members, at the cost of one row or column sync.
// It neither flushes the cache nor waits for transfers.
func (c *Core) Meet(m Meeting) {
	b := c.group.barriers[m]
	if b == nil {
		b = &barrier{}
		c.group.barriers[m] = b
	}
	c.Sync()
	members, cost := bits.OnesCount64(m.Members), c.machine.costs.lineSync
	if m.WithMPE {
		members, cost = members+1, c.machine.costs.mailbox
	}
	c.meet(b, m.Closing, members, cost)
}

// MeetGroups waits for one CPE of each of the first groups. They meet on a
// word in main memory: an atomic to arrive, and a load to see the last arrival.
func (c *Core) MeetGroups(groups int) {
	c.Request(c.machine.costs.atomic, c.machine.costs.uncached+c.controller.Remote)
	c.SyncMachine()
	c.meet(&c.machine.all, false, groups, c.machine.costs.uncached+c.controller.Remote)
}

func (c *Core) meet(b *barrier, closing bool, members int, cost engine.Time) {
	if !closing {
		c.auditSync(cost)
	}
	b.arrived, b.clocks = append(b.arrived, c), append(b.clocks, &c.order)
	if len(b.arrived) < members {
		if closing {
			c.sleep(hasLeft, &c.Usage.Waiting)
		} else {
			c.sleep(atBarrier, &c.Usage.Waiting)
		}
		return
	}
	race.Meet(b.clocks)
	for _, other := range b.arrived[:members-1] {
		other.wake(c.now + cost)
	}
	b.arrived, b.clocks = b.arrived[:0], b.clocks[:0]
	c.spend(&c.Usage.Waiting, cost)
}
