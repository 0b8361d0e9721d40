package check

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
)

// history is a CPE's latest access to LDM from each source line and kilobyte,
// as far as they fit. A CPE runs ahead, so it may have touched a buffer before
// the simulator gets to the transfer that another CPE aims at it.
type history [64]struct {
	touched memory.Footprint
	site    memory.Site
	when    race.Moment
	write   bool
}

// TouchLDM is plain accesses of a CPE to its own LDM.
func (c *Core) TouchLDM(site memory.Site, f memory.Footprint, write bool) {
	c.tellOfWrite(f, write, false)
	if c.loan.lent {
		c.touchLent(c, memory.LDM, site, f, write)
	}
	if write && f.Size <= 2*memory.WordBytes {
		c.noteWipe(site, f)
	}
	c.useLDM(site, f, write)
}

func (c *Core) useLDM(site memory.Site, f memory.Footprint, write bool) {
	if len(c.claims) > 0 {
		c.checkClaims(c, site, f, write)
	}
	if c.history == nil {
		c.history = new(history)
	}
	h := &c.history[(uint64(site)+uint64(f.Addr>>10))*0x9e3779b97f4a7c15>>58]
	h.touched, h.site, h.when, h.write = f, site, c.order.Now(), write
}

// loan is a CPE's LDM while tasks on other CPEs share locals in it. The race
// check knows main memory only, so it is shown their accesses at a stand-in there.
type loan struct {
	lent    bool
	standIn memory.Addr
}

// Lend has accesses to the CPE's LDM checked for races until the kernel ends, or no longer.
// The groups must not be running apart.
func (c *Core) Lend(checked bool) {
	if c.loan.standIn == 0 {
		c.loan.standIn = c.monitor.setup.Memory.Reserve(c.monitor.ldmBytes())
	}
	c.loan.lent = checked
}

// TouchFar is plain accesses to shared LDM or another CPE's.
func (c *Core) TouchFar(site memory.Site, f memory.Footprint, write bool) {
	c.tellOfWrite(f, write, false)
	if owner := c.monitor.ownerOf(f.Addr); owner != nil && owner.loan.lent {
		rank, _ := f.Addr.Owner()
		c.touchLent(owner, memory.FarLDM(rank), site, f, write)
	}
}

// touchLent shows the race check an access to the LDM of owner, which begins at base.
func (c *Core) touchLent(owner *Core, base memory.Addr, site memory.Site, f memory.Footprint, write bool) {
	if int64(f.End()-base) <= c.monitor.ldmBytes() {
		f.Addr += owner.loan.standIn - base
		wrote := c.Wrote // which has been told of the real address
		c.Wrote = nil
		c.TouchUncached(site, f, write)
		c.Wrote = wrote
	}
}

func (m *Monitor) ldmBytes() int64 { return int64(m.setup.Chip.LDM.KB) << 10 }

// lender is the CPE whose LDM an address stands in for, or nil.
func (m *Monitor) lender(addr memory.Addr) *Core {
	for _, g := range m.groups {
		for _, c := range g.cpes {
			if c.loan.standIn != 0 && uint64(addr-c.loan.standIn) < uint64(m.ldmBytes()) {
				return c
			}
		}
	}
	return nil
}
