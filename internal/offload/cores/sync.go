package cores

import (
	"fmt"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// The sets of the CPEs of row 0 and of column 0.
const (
	FirstRow    = 1<<chip.Columns - 1
	FirstColumn = 0x0101010101010101
)

// Meet is one sync of the hardware, among some CPEs of a row or a column.
func (c *CPE) Meet(members uint64) {
	gofront.Of(c.Core).Do(members, func() { c.meet(members, false) })
}

// SyncMPE meets the MPE and the other CPEs of a set, which must be the same for all.
func (c *CPE) SyncMPE(cpes uint64) { c.Sim().Meet(cg.Meeting{Members: cpes, WithMPE: true}) }

// SyncCPEs is the MPE's side of SyncMPE, in the first group.
func (m *MPE) SyncCPEs(cpes uint64) { m.Sim().Meet(cg.Meeting{Members: cpes, WithMPE: true}) }

// SyncRange meets count CPEs from first on, which is the head of a row.
func (c *CPE) SyncRange(first, count int) {
	set := uint64(1<<count-1) << first
	gofront.Of(c.Core).Do(set, func() { c.syncSet(set, false) })
}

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
	row := set & (FirstRow << (c.ID() / chip.Columns * chip.Columns))
	column := set & (FirstColumn << (c.ID() % chip.Columns))
	c.meet(row, closing)
	heads := set & FirstColumn
	if heads&(heads-1) == 0 {
		return
	}
	c.meet(column, closing)
	if set != heads*FirstRow {
		c.meet(row, closing)
	}
}

func (c *CPE) meet(members uint64, closing bool) {
	if members>>c.ID()&1 == 0 {
		c.Sim().Fail(check.Problem{
			Kind: finding.Crash, Message: fmt.Sprintf("%v syncs with a mask that leaves it out", c.Sim()),
			Fix: "set the caller's own bit; all of a row or column is 0xff, and the whole array 0xffff",
		})
	}
	c.Sim().Meet(cg.Meeting{Members: members, Closing: closing})
}
