package athread

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/chip"
)

// CPE is a computing core, as the kernel that runs on it sees it. It also has the methods of [mem.Core].
type CPE cores.CPE

func (c *CPE) state() *cores.CPE { return (*cores.CPE)(c) }

// ID is the CPE's number in its group: 8 times its row, plus its column.
func (c *CPE) ID() int { return gofront.Of(c.Core).Fixed().ID }

// Row is the CPE's row of the 8 x 8 array.
func (c *CPE) Row() int { return c.ID() / chip.Columns }

// Column is the CPE's column of the array.
func (c *CPE) Column() int { return c.ID() % chip.Columns }

// Group is the number of the CPE's core group.
func (c *CPE) Group() int { return c.state().Group() }

// Groups is the number of core groups that run this kernel.
func (c *CPE) Groups() int { return c.state().Groups() }

// Started is the number of CPEs that run this kernel in each group.
func (c *CPE) Started() int { return c.state().Started() }

// Rank numbers the CPEs of all groups, group by group.
func (c *CPE) Rank() int { return c.state().Rank() }

// Ranks is the number of CPEs that run this kernel in all.
func (c *CPE) Ranks() int { return c.Groups() * c.Started() }

// Flush writes the CPE's data cache back and empties it. Nothing else makes its
// stores visible before the kernel ends, or lets it see newer ones of others.
func (c *CPE) Flush() {
	gofront.Of(c).Do(0, gofront.Of(c).Fixed().Flush)
	gofront.Of(c).Flushed(gofront.Caller(c))
}

// Scope is the CPEs that a broadcast reaches, the sender among them.
type Scope uint8

// The scopes.
const (
	Array  Scope = iota // the whole group
	Row                 // the sender's row
	Column              // the sender's column
)

// Members has a bit for each CPE in the caller's scope.
func (c *CPE) Members(s Scope) uint64 {
	switch s {
	case Row:
		return cores.FirstRow << (c.Row() * chip.Columns)
	case Column:
		return cores.FirstColumn << c.Column()
	}
	return ^uint64(0)
}

// Rows has a bit for each CPE of the rows that are set in mask.
func Rows(mask uint8) (cpes uint64) {
	for row := range chip.Rows {
		cpes |= uint64(mask>>row&1) * cores.FirstRow << (row * chip.Columns)
	}
	return cpes
}

// Columns has a bit for each CPE of the columns that are set in mask.
func Columns(mask uint8) uint64 { return uint64(mask) * cores.FirstColumn }

// Block is the shape of the aligned rectangles that the array can be cut into. Both sides are powers of two.
type Block struct{ Rows, Columns int }

// Around has a bit for each CPE of the block that holds the given one.
func (b Block) Around(cpe int) uint64 {
	return Rows(run(cpe/chip.Columns, b.Rows)) & Columns(run(cpe%chip.Columns, b.Columns))
}

// run is the mask of the aligned run of that length which holds i.
func run(i, length int) uint8 { return uint8((1<<length - 1) << (i / length * length)) }

// Reply is a word of LDM that counts finished transfers. The zero Reply is none.
type Reply cores.Reply

func (r Reply) address() memory.Addr { return cores.Reply(r).Addr() }
