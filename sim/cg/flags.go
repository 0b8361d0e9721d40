package cg

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// Programs also synchronise through flags of their own: volatile words of LDM
// that other cores load or store, and words of main memory that DMA carries.

// flags orders cores through a CPE's LDM as a whole, which errs towards order.
type flags struct {
	raised  race.Stamp // the CPE's latest volatile store to its LDM
	visited race.Stamp // all stores of others to it
	unseen  bool       // the CPE has yet to acquire those

	replies map[memory.Addr]bool // the words that have counted its transfers in this kernel
	spin    spin
}

// Volatile accounts for a volatile access to any LDM, straight after it was made.
func (c *Core) Volatile(site memory.Site, addr memory.Addr, size int64, write, polled bool) {
	f := memory.Range(addr, size)
	switch {
	case addr.Far():
		if owner := c.machine.owner(addr); owner != nil && !write {
			c.order.Acquire(owner.raised)
			c.order.Acquire(owner.visited)
		}
		c.touchFar(site, f, 1, write)
	case write:
		// Resetting a reply word signals nothing, and a release would cost the race check a record for each DMA.
		c.spin = (spin{})
		if !c.replies[addr] {
			c.raised = c.order.Release()
		}
		c.machine.wakePollers(c.now)
		c.writeFlag(site, f)
	default:
		c.readFlag(site, f, polled)
	}
}

// writeFlag is checked only against the CPE's own transfers, since others may poll the word by RMA.
func (c *Core) writeFlag(site memory.Site, f memory.Footprint) {
	for _, cl := range c.claims {
		if cl.issuer == c {
			c.checkClaim(c, site, f, true, cl)
		}
	}
}

// readFlag lets a word of a transfer's data stand for its reply word. The load
// stays out of the history, since a flag is there to be written meanwhile.
func (c *Core) readFlag(site memory.Site, f memory.Footprint, polled bool) {
	if c.unseen {
		c.unseen = false
		c.order.Acquire(c.visited)
	}
	for _, cl := range c.claims {
		if cl.write && (polled || cl.issuer != c) && f.Overlaps(cl.from, cl.to) {
			cl.flag = true
		}
	}
	c.retire(func(cl *claim) bool { return cl.flag && cl.landed })
	c.checkClaims(c, site, f, false)
	c.readReplies(f)
	c.countSpin(f.Addr)
}

// spin is a run of loads that find one word of LDM unchanged.
type spin struct {
	addr  memory.Addr
	value int32
	loads int
}

// LongSpin is far more than a program looks at a word that it has already seen arrive.
const LongSpin = 1 << 18

// countSpin puts a CPE to sleep that keeps loading a reply word in a loop which
// is no plain poll, so that a count which never comes is a deadlock there too.
func (c *Core) countSpin(addr memory.Addr) {
	if !c.replies[addr] {
		c.spin = spin{}
		return
	}
	value := c.LDM.Word(addr)
	if c.spin.addr != addr || c.spin.value != value {
		c.spin = spin{addr: addr, value: value}
	}
	c.spin.loads++
	if c.spin.loads > LongSpin {
		c.PollLDM(Reason(fmt.Sprintf("spins on a reply word that stays at %d", value)), func() bool { return c.LDM.Word(addr) != value })
	}
}

// PollLDM is Poll for a loop that watches only the CPE's own LDM.
func (c *Core) PollLDM(reason fmt.Stringer, ready func() bool) {
	c.await(&c.landed, reason, &c.Usage.Transfer, ready)
}

// touchFar makes plain accesses to shared LDM or another CPE's. A load stalls, and a store does not.
func (c *Core) touchFar(site memory.Site, f memory.Footprint, accesses int, write bool) {
	if _, shared := f.Addr.Owner(); shared && (int64(f.Addr)|f.Size|f.Pitch)%memory.WordBytes != 0 {
		c.Fail(Problem{
			Kind: finding.Crash, Site: site,
			Message: fmt.Sprintf("%v %s part of a 4-byte word of shared LDM, which faults on the chip", c, verb(write)),
			Fix:     "keep only aligned elements of 4 bytes or more in shared LDM",
		})
	}
	owner := c.machine.owner(f.Addr)
	switch {
	case write && owner != nil:
		owner.visited, owner.unseen = c.order.ReleaseInto(owner.visited), true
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

// flagBytes is the most that a DMA can carry and still be taken for a signal.
const flagBytes = 128

// flagWord is a word that cores synchronise through, and that a DMA carries.
type flagWord struct {
	*word            // nil for a word of LDM that an RMA gets
	read  race.Stamp // what a get found released there
}

// findFlags makes a small DMA an atomic access, if it covers volatile or atomic words.
func (c *Core) findFlags(t *transfer) {
	if t.whole.Count > 1 || t.whole.Size > flagBytes || len(c.machine.words) == 0 {
		return
	}
	for addr := t.whole.Addr; addr < t.whole.End(); addr += memory.WordBytes {
		if w := c.machine.words[addr]; w != nil {
			t.flags = append(t.flags, flagWord{word: w})
		}
	}
	if len(t.flags) == 0 {
		return
	}
	c.SyncMachine()
	if t.put {
		for _, flag := range t.flags {
			flag.released = c.order.ReleaseInto(flag.released)
		}
	}
}

func (t *transfer) passFlags(now engine.Time) {
	for i := range t.flags {
		if flag := &t.flags[i]; t.put {
			flag.Notify(now)
		} else {
			flag.read = flag.released
		}
	}
}
