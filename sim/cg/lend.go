package cg

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
)

// loan is a CPE's LDM while tasks on other CPEs share locals in it. The race
// check knows main memory only, so it is shown their accesses at a stand-in there.
type loan struct {
	lent    bool
	standIn memory.Addr
}

// Lend has accesses to the CPE's LDM checked for races until the kernel ends, or no longer. SyncMachine must come first.
func (c *Core) Lend(checked bool) {
	if c.standIn == 0 {
		c.standIn = c.machine.Memory.Reserve(c.machine.ldmBytes())
	}
	c.lent = checked
}

func (m *Machine) ldmBytes() int64 { return int64(m.Config.Chip.LDM.KB) << 10 }

// touchLDM makes plain accesses to any LDM.
func (c *Core) touchLDM(site memory.Site, f memory.Footprint, accesses int, write bool) {
	owner, base := c, memory.LDM
	if f.Addr.Far() {
		rank, _ := f.Addr.Owner()
		owner, base = c.machine.owner(f.Addr), memory.FarLDM(rank)
	}
	if owner != nil && owner.lent && int64(f.End()-base) <= c.machine.ldmBytes() {
		moved := f
		moved.Addr += owner.standIn - base
		c.check(site, moved, race.Direct, write)
	}
	c.reachLDM(site, f, accesses, write)
}

// lender is the CPE whose LDM an address stands in for, or nil.
func (m *Machine) lender(addr memory.Addr) *Core {
	for c := range m.Cores {
		if c.standIn != 0 && uint64(addr-c.standIn) < uint64(m.ldmBytes()) {
			return c
		}
	}
	return nil
}
