package cores

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// The calls in this file let a runtime keep one spawn alive and hand it work
// through LDM, as package server does.

// Static sets LDM aside at one address on every CPE, zeroed, for the rest of
// the run. The CPEs must be idle.
func (m *MPE) Static(name string, size int64) mem.Span {
	var block *memory.Allocation
	for _, c := range m.cpes {
		block = c.Push(name, size, 0)
		clear(block.Bytes)
		c.Sim().LDM.Keep()
	}
	return mem.Span{Array: block, Size: size}
}

// StaticReply is a reply word in static LDM.
func (m *MPE) StaticReply() Reply { return Reply{m.Static("reply word", memory.WordBytes).Addr()} }

// Reset puts a static reply word back to zero on every CPE. The CPEs must be idle.
func (m *MPE) Reset(reply Reply) {
	for _, c := range m.cpes {
		c.Sim().LDM.SetWord(reply.addr, 0)
	}
}

// Fork says that the CPEs have been given work: races are looked for, and the
// host's own calls are out of bounds, until Joined.
func (m *MPE) Fork() {
	m.process.Enter()
	m.Sim().Fork()
}

// Joined says that the MPE has seen that work end.
func (m *MPE) Joined() {
	m.stretch += m.Sim().Joined()
	m.process.Leave()
}

// Post writes data to the LDM of CPE 0 in each of the first groups, and counts up a reply word there.
func (m *MPE) Post(groups int, to mem.Span, data []byte, reply Reply) {
	m.Sim().SyncMachine()
	for _, head := range m.heads(groups) {
		m.Sim().Post(head, to.Addr(), data, reply.addr)
	}
}

// Watch polls a word of those same CPEs until that of group g has been published counts[g] times.
func (m *MPE) Watch(word Reply, counts []int) {
	m.Sim().Watch(m.heads(len(counts)), word.addr, counts)
}

func (m *MPE) heads(groups int) []*cg.Core {
	heads := make([]*cg.Core, groups)
	for g := range heads {
		heads[g] = m.process.Machine.Groups[g].CPEs[0]
	}
	return heads
}

// Reside tells observers that the spawned function is no kernel, though it will Call some.
func (c *CPE) Reside() { c.Sim().Announce(cg.Event{Kind: cg.Ends, At: c.Sim().Now()}) }

// Publish counts up a word that the MPE watches.
func (c *CPE) Publish(word Reply) { c.Sim().Publish(word.addr) }

// Park is Wait for a CPE that has no work until then.
func (c *CPE) Park(reply Reply, count int) { c.Sim().Park(reply.addr, int32(count)) }

// Peek returns a span of the CPE's LDM free of charge.
func (c *CPE) Peek(span mem.Span) []byte { return c.Sim().LDM.Bytes(span.Addr(), span.Size) }

// KeepCache has the present kernel end with no flush.
func (c *CPE) KeepCache() { c.keepsCache = true }

// Call runs a kernel that is being run on that many groups, and ends it as the
// chip does: transfers finish, the cache is flushed, and locals are released.
func (c *CPE) Call(groups int, kernel func()) {
	sim := c.Sim()
	c.groups = groups
	start := sim.Now()
	before := sim.Usage
	sim.Announce(cg.Event{Kind: cg.Begins, At: start})
	c.Scope(func() {
		kernel()
		gofront.Of(c).EndLoops()
		sim.EndKernel()
		if c.keepsCache {
			sim.KeepCache()
		} else {
			sim.Flush()
		}
		c.keepsCache = false
	})
	c.worked, c.started, c.ended = true, start, sim.Now()
	c.work.Add(sim.Usage, before)
	sim.Announce(cg.Event{Kind: cg.Ends, At: c.ended})
}

// Tally is what the CPEs did inside the latest kernel.
type Tally struct {
	CPEs  int
	Usage cg.Usage // summed over them
	// MeanStart is when the average CPE began, and End when the last one was done.
	MeanStart, End engine.Time
	// Stretch is how long the join was held up by traffic between groups.
	Stretch engine.Time
}

// Tally returns what has been done since it was last called.
func (m *MPE) Tally() Tally {
	t := Tally{Stretch: m.stretch}
	var first, delays engine.Time
	for _, c := range m.cpes {
		if !c.worked {
			continue
		}
		t.CPEs++
		if t.CPEs == 1 {
			first = c.started
		}
		delays += c.started - first
		t.End = max(t.End, c.ended)
		t.Usage.Add(c.work, cg.Usage{})
		c.worked, c.work = false, cg.Usage{}
	}
	t.MeanStart = first + delays/engine.Time(max(t.CPEs, 1))
	m.stretch = 0
	return t
}
