package athread

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// No sync flushes the cache or waits for a transfer.

// SyncRow meets the CPEs of the caller's row whose columns are set in mask.
func (c *CPE) SyncRow(mask uint8) { c.meet(uint64(mask)<<(c.Row()*chip.Columns), false) }

// SyncColumn meets the CPEs of the caller's column whose rows are set in mask.
func (c *CPE) SyncColumn(mask uint8) { c.meet(Rows(mask)&c.Members(Column), false) }

// SyncBlock meets the CPEs of the caller's block.
func (c *CPE) SyncBlock(b Block) {
	if b.Columns > 1 {
		c.SyncRow(run(c.Column(), b.Columns))
	}
	if b.Rows > 1 {
		c.SyncColumn(run(c.Row(), b.Rows))
	}
}

// SyncMPE meets the MPE and the other CPEs of a set, which must be the same for all.
func (c *CPE) SyncMPE(cpes uint64) { c.Sim().Meet(cg.Meeting{Members: cpes, WithMPE: true}) }

// SyncCPEs is the MPE's side of SyncMPE, in the first group.
func (m *MPE) SyncCPEs(cpes uint64) { m.Sim().Meet(cg.Meeting{Members: cpes, WithMPE: true}) }

// SyncPair meets one other CPE, which must name the caller.
func (c *CPE) SyncPair(peer int) {
	if only(peer) == 0 {
		c.Sim().Fail(check.Problem{Kind: finding.Crash, Message: fmt.Sprintf("%v syncs with CPE %d, which does not exist", c.Sim(), peer)})
	}
	c.meet(only(peer)|only(c.ID()), false)
}

// SyncArray meets all 64 CPEs of the group. As on the chip, it hangs if fewer were started.
func (c *CPE) SyncArray() { c.syncSet(^uint64(0), false) }

// SyncStarted meets the CPEs that run this kernel in the caller's group.
func (c *CPE) SyncStarted() { c.SyncRange(0, c.Started()) }

// SyncRange meets count CPEs from first on, which is the head of a row.
func (c *CPE) SyncRange(first, count int) { c.syncSet((1<<count-1)<<first, false) }

// SyncGroups meets the CPEs that run this kernel in every group.
func (c *CPE) SyncGroups() { c.SyncRanks(0, c.Ranks()) }

// SyncRanks meets count CPEs from the rank first on. They lie in one group, or begin at rank 0.
func (c *CPE) SyncRanks(first, count int) {
	cpes := c.Started()
	if count <= cpes {
		c.SyncRange(first%cpes, count)
		return
	}
	inGroup := min(cpes, count-c.Group()*cpes)
	c.SyncRange(0, inGroup)
	if c.ID() == 0 {
		c.Sim().MeetGroups((count + cpes - 1) / cpes)
	}
	c.SyncRange(0, inGroup)
}

// SyncClosing is the SyncRange with which a runtime ends a kernel. It never
// pairs with a sync of the kernel's own.
func (c *CPE) SyncClosing(first, count int) { c.syncSet((1<<count-1)<<first, true) }

// syncSet is a row sync and a column sync. If the last row is short, the
// columns beyond it hear of it only through a second row sync.
func (c *CPE) syncSet(set uint64, closing bool) {
	row, column := set&c.Members(Row), set&c.Members(Column)
	c.meet(row, closing)
	heads := set & wholeColumn
	if heads&(heads-1) == 0 {
		return
	}
	c.meet(column, closing)
	if set != heads*wholeRow {
		c.meet(row, closing)
	}
}

func (c *CPE) meet(members uint64, closing bool) {
	if members&only(c.ID()) == 0 {
		c.Sim().Fail(check.Problem{Kind: finding.Crash, Message: fmt.Sprintf("%v syncs with a mask that leaves it out", c.Sim()), Fix: "set the caller's own bit; all of a row or column is 0xff, and the whole array 0xffff"})
	}
	c.Sim().Meet(cg.Meeting{Members: members, Closing: closing})
}
