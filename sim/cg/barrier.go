package cg

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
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
	order   check.Barrier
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
	b.meet(c, m.Closing, members, cost)
}

// MeetGroups waits for one CPE of each of the first groups. They meet on a
// word in main memory: an atomic to arrive, and a load to see the last arrival.
func (c *Core) MeetGroups(groups int) {
	c.Request(c.machine.costs.atomic, c.machine.costs.uncached+c.controller.Remote)
	c.SyncMachine()
	c.machine.all.meet(c, false, groups, c.machine.costs.uncached+c.controller.Remote)
}

func (b *barrier) meet(c *Core, closing bool, members int, cost engine.Time) {
	if !closing && c.Audit != nil {
		c.Audit.Sync(cost)
	}
	b.arrived = append(b.arrived, c)
	b.order.Arrive(c.Check)
	if len(b.arrived) < members {
		if closing {
			c.sleep(hasLeft, &c.Usage.Waiting)
		} else {
			c.sleep(atBarrier, &c.Usage.Waiting)
		}
		return
	}
	b.order.Open()
	for _, other := range b.arrived[:members-1] {
		other.wake(c.now + cost)
	}
	b.arrived = b.arrived[:0]
	c.spend(&c.Usage.Waiting, cost)
}
