package athread

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// No sync flushes the cache or waits for a transfer.

// SyncRow meets the CPEs of the caller's row whose columns are set in mask.
func (c *CPE) SyncRow(mask uint8) { c.state().Meet(uint64(mask) << (c.Row() * chip.Columns)) }

// SyncColumn meets the CPEs of the caller's column whose rows are set in mask.
func (c *CPE) SyncColumn(mask uint8) { c.state().Meet(Rows(mask) & c.Members(Column)) }

// SyncBlock meets the CPEs of the caller's block.
func (c *CPE) SyncBlock(b Block) {
	if b.Columns > 1 {
		c.SyncRow(run(c.Column(), b.Columns))
	}
	if b.Rows > 1 {
		c.SyncColumn(run(c.Row(), b.Rows))
	}
}

// SyncPair meets one other CPE, which must name the caller.
func (c *CPE) SyncPair(peer int) {
	if only(peer) == 0 {
		c.Sim().Fail(check.Problem{
			Kind:    finding.Crash,
			Message: fmt.Sprintf("%v syncs with CPE %d, which does not exist", c.Sim(), peer),
		})
	}
	c.state().Meet(only(peer) | only(c.ID()))
}

// SyncArray meets all 64 CPEs of the group. As on the chip, it hangs if fewer were started.
func (c *CPE) SyncArray() { c.state().SyncRange(0, chip.CPEs) }

// SyncStarted meets the CPEs that run this kernel in the caller's group.
func (c *CPE) SyncStarted() { c.state().SyncRange(0, c.Started()) }

// SyncGroups meets the CPEs that run this kernel in every group.
func (c *CPE) SyncGroups() { c.state().SyncRanks(0, c.Ranks()) }
