package cores

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// CPE is a computing core, as the runtimes see it.
type CPE struct {
	*mem.Core
	mpe    *MPE
	groups int // that the kernel runs on
	spawns int
	// keepsCache leaves out the flush that ends the present kernel.
	keepsCache bool

	mainStack mainStack
	counts    Counts
	// withReply is the depth of the stack in LDM up to its latest reply word.
	withReply int

	// The latest kernel, for the MPE's Tally.
	worked         bool
	started, ended engine.Time
	work           cg.Usage
}

// Reply is a word of LDM that counts finished transfers. The zero Reply is none.
type Reply struct{ addr memory.Addr }

// ReplyAt is the reply word at an address of LDM, for a front end with its own.
func ReplyAt(addr memory.Addr) Reply { return Reply{addr} }

// Addr is where the word lies.
func (r Reply) Addr() memory.Addr { return r.addr }

func (c *CPE) fixed() *cg.Core { return gofront.Of(c.Core).Fixed() }

// ID is the CPE's number in its group.
func (c *CPE) ID() int { return c.fixed().ID }

// Group is the number of the CPE's core group.
func (c *CPE) Group() int { return c.fixed().Group().ID }

// Groups is the number of core groups that run this kernel.
func (c *CPE) Groups() int { return c.groups }

// Started is the number of CPEs that run this kernel in each group.
func (c *CPE) Started() int { return c.mpe.CPEs() }

// Rank numbers the CPEs of all groups, group by group.
func (c *CPE) Rank() int { return c.Group()*c.Started() + c.ID() }
