package cg

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
)

// touchLDM makes plain accesses to any LDM.
func (c *Core) touchLDM(site memory.Site, f memory.Footprint, accesses int, write bool) {
	if f.Addr.Far() {
		c.endQueue()
		c.Check.TouchFar(site, f, write)
		c.touchFar(site, f, accesses, write)
		return
	}
	if !write && f.Size <= 2*registerBytes && c.Check.HasClaims() && c.Check.LoadReplies(f) {
		c.Sync() // or a loop that spins on the word would run far past the landing
	}
	c.Check.TouchLDM(site, f, write)
}

// touchFar makes accesses to shared LDM or another CPE's. A load stalls, and a store does not.
func (c *Core) touchFar(site memory.Site, f memory.Footprint, accesses int, write bool) {
	c.Check.RequireWholeWords(site, f, write)
	owner := c.machine.owner(f.Addr)
	switch {
	case write && owner != nil:
		c.Check.StoreFar(owner.Check)
		c.WakePollers()
		owner.landed.Notify(c.now)
	case c.IsMPE():
		c.spend(&c.Usage.Memory, engine.Time(accesses)*c.machine.costs.mailbox)
	default:
		c.spend(&c.Usage.Memory, engine.Time(accesses)*c.machine.costs.farLoad)
	}
}

// owner is the CPE behind a far address, if it is in use.
func (m *Machine) owner(addr memory.Addr) *Core {
	rank, _ := addr.Owner()
	if group, id := rank/chip.CPEs, rank%chip.CPEs; group < len(m.Groups) && id < m.Config.CPEs {
		return m.Groups[group].CPEs[id]
	}
	return nil
}

// Volatile accounts for a volatile access to any LDM, straight after it was made.
func (c *Core) Volatile(site memory.Site, addr memory.Addr, size int64, write, polled bool) {
	f := memory.Range(addr, size)
	switch {
	case addr.Far():
		if !write {
			c.Check.LoadFarVolatile(addr)
		}
		c.touchFar(site, f, 1, write)
	case write:
		c.replyLoads = replyLoads{}
		c.Check.StoreVolatile(site, f)
		c.machine.wakePollers(c.now)
	default:
		c.Check.LoadVolatile(site, f, polled)
		if c.Check.LoadReplies(f) {
			c.Sync()
		}
		c.countSpin(addr)
	}
}

// PollLDM is Poll for a loop that watches only the CPE's own LDM.
func (c *Core) PollLDM(reason fmt.Stringer, ready func() bool) {
	c.await(&c.landed, reason, &c.Usage.Transfer, ready)
}
