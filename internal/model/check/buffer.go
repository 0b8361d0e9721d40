package check

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// Buffer is main memory that an MPI request reads or fills. The program must
// keep off it until it has waited for the request, however early that is done.
type Buffer struct {
	From, To memory.Addr
	Filled   bool
	// Call made the request, at Site.
	Call string
	Site memory.Site
}

// Reserve has accesses to a buffer reported until Free. Only the MPE may call them, with the groups not apart.
func (m *Monitor) Reserve(b *Buffer) { m.buffers = append(m.buffers, b) }

// Free ends that.
func (m *Monitor) Free(b *Buffer) {
	if i := slices.Index(m.buffers, b); i >= 0 {
		m.buffers = slices.Delete(m.buffers, i, i+1)
	}
}

// Buffers lists those that are reserved.
func (m *Monitor) Buffers() []*Buffer { return m.buffers }

// Watching reports whether the checks need to see accesses to main memory.
func (m *Monitor) Watching() bool { return m.racing || len(m.buffers) > 0 }

func (c *Core) checkBuffers(site memory.Site, f memory.Footprint, write bool) {
	for _, b := range c.monitor.buffers {
		if site != 0 && (write || b.Filled) && f.Overlaps(b.From, b.To) {
			c.reportBuffer(site, max(f.Addr, b.From), write, b)
		}
	}
}

func (c *Core) reportBuffer(site memory.Site, addr memory.Addr, write bool, b *Buffer) {
	if c.repeats(finding.TransferRace, site, b.Site, false) {
		return
	}
	use := "sends"
	if b.Filled {
		use = "fills"
	}
	c.Report(Problem{
		Kind: finding.TransferRace, Site: site,
		Message: fmt.Sprintf("%v %s %s, but the program has not waited for the %s that %s it",
			c, verb(write), c.monitor.variable(site, addr), b.Call, use),
		Fix:   "call MPI_Wait for the request first, or give the request a buffer of its own",
		Notes: []Note{{b.Site, "the request was made here"}},
	})
}
