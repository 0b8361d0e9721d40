package cg

import (
	"slices"
	"sort"
	"unsafe"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
)

// effect is what some work did to the MPE's time and to main memory, as a difference.
type effect struct {
	elapsed engine.Time
	usage   Usage     // the MPE's
	traffic []traffic // by group
}

// traffic is what a group has asked of main memory.
type traffic struct {
	served  []engine.Time // by home
	bytes   int64
	backlog engine.Time // at the end
}

// Quiet reports whether the MPE has the machine to itself, and nothing needs to see its every
// step. What it does then is a function of its own accesses and of the machine's state.
func (m *Machine) Quiet() bool {
	c := m.MPE
	farFromLimit := c.now < engine.Never/4
	return !m.launch.open && !m.together && len(m.uncached) == 0 && len(c.log) == 0 && c.Audit == nil && farFromLimit
}

// memoryKey names the state of main memory and its controllers, on a Quiet machine.
func (m *Machine) memoryKey() reuse.Key {
	key, now := m.Memory.HomesKey(), m.MPE.now+m.MPE.ahead
	for _, g := range m.Groups {
		key = key.Then(reuse.Key(g.controller.Backlog(now)))
	}
	return key
}

// begin notes the totals so far.
func (e *effect) begin(m *Machine) {
	e.elapsed, e.usage = m.MPE.now+m.MPE.ahead, m.MPE.Usage
	for _, g := range m.Groups {
		e.traffic = append(e.traffic, traffic{served: slices.Clone(g.controller.Served), bytes: g.controller.Bytes})
	}
}

// end turns them into differences.
func (e *effect) end(m *Machine) {
	now := m.MPE.now + m.MPE.ahead
	e.elapsed, e.usage = now-e.elapsed, m.MPE.Usage.since(e.usage)
	for i, g := range m.Groups {
		t := &e.traffic[i]
		t.bytes, t.backlog = g.controller.Bytes-t.bytes, g.controller.Backlog(now)
		for home, served := range g.controller.Served {
			t.served[home] = served - t.served[home]
		}
	}
}

func (e *effect) apply(m *Machine) {
	c := m.MPE
	c.Usage.Add(e.usage, Usage{})
	for i, g := range m.Groups {
		t := &e.traffic[i]
		g.controller.Bytes += t.bytes
		g.controller.SetBacklog(c.now+c.ahead+e.elapsed, t.backlog)
		for home, served := range t.served {
			g.controller.Served[home] += served
		}
	}
	c.advance(e.elapsed)
}

func (u Usage) since(before Usage) (spent Usage) {
	spent.Add(u, before)
	return spent
}

// Outcome is what a launch did to the machine, as a difference that can be applied again.
//
// CPEs start a launch with empty caches. So a launch that makes the same accesses and
// requests, while the MPE only waits, has the same outcome whenever it runs.
type Outcome struct {
	effect
	cpes []Usage
	// written is the main memory that was written, in address order.
	written []memory.Footprint
	joins   int
}

// LaunchKey names all of the machine's state that a launch depends on. It reports false
// if a launch could not be reused now: something is under way, or a timeline is being written.
func (m *Machine) LaunchKey() (key reuse.Key, ok bool) {
	m.MPE.Sync()
	if !m.Quiet() || len(m.Observers) > 1 || len(m.polls.sleepers) > 0 {
		return 0, false
	}
	events := 0
	key = m.memoryKey().Then(reuse.Key(len(m.words)))
	for _, g := range m.Groups {
		events += g.timeline.Pending()
		var ldm reuse.Key
		for _, c := range g.CPEs {
			from, to := c.LDM.Room()
			ldm = ldm*0x9e3779b97f4a7c15 + reuse.Key(from)<<32 + reuse.Key(to)
		}
		key = key.Then(ldm).Then(reuse.Of(g.CPEs[0].Running()))
	}
	return key, events == 1 // the MPE's own
}

// BeginOutcome comes before a launch, straight after LaunchKey. The MPE must only wait for the CPEs.
func (m *Machine) BeginOutcome() *Outcome {
	o := &Outcome{}
	o.begin(m)
	for _, g := range m.Groups {
		for _, c := range g.CPEs {
			o.cpes = append(o.cpes, c.Usage)
		}
	}
	m.recording = o
	return o
}

// DropOutcome takes the place of EndOutcome, at any time, if the outcome is not wanted after all.
func (m *Machine) DropOutcome() { m.recording = nil }

// EndOutcome follows the launch, and reports whether its outcome can be applied.
func (m *Machine) EndOutcome() bool {
	o := m.recording
	m.recording = nil
	o.end(m)
	cpes := o.cpes
	for _, g := range m.Groups {
		for _, c := range g.CPEs {
			cpes[0] = c.Usage.since(cpes[0])
			cpes[0].Waiting = 0 // if the launch is not run, the CPE sleeps on, and books that when it wakes
			cpes = cpes[1:]
		}
	}
	return o.joins == 1 && o.usage.Compute == 0 && o.usage.Misses == 0
}

// noteJoin is told of a launch whose race check has been settled.
func (o *Outcome) noteJoin(m *Machine) {
	o.written = slices.Clone(m.Check.Written())
	o.joins++
}

// Bytes is about how much memory the outcome takes.
func (o *Outcome) Bytes() int {
	return len(o.cpes)*int(unsafe.Sizeof(Usage{})) + len(o.written)*int(unsafe.Sizeof(memory.Footprint{}))
}

// Apply has the MPE go on as if the launch had run again. It computes and checks nothing.
func (m *Machine) Apply(o *Outcome) {
	cpes := o.cpes
	for _, g := range m.Groups {
		for _, c := range g.CPEs {
			c.Usage.Add(cpes[0], Usage{})
			cpes = cpes[1:]
		}
	}
	m.MPE.caches.dropRanges(o.written)
	o.apply(m)
}

// mostLookups is about how many lines can be looked up in the time of one pass over the MPE's caches.
const mostLookups = 8 << 10

// dropRanges is drop for a list in address order.
func (h *caches) dropRanges(written []memory.Footprint) {
	line, lookups := h.l1.LineBytes(), int64(0)
	for _, f := range written {
		lookups += f.Size/line + 1
	}
	if lookups > mostLookups {
		h.drop(func(addr memory.Addr) bool {
			i := sort.Search(len(written), func(i int) bool { return written[i].End() > addr })
			return i < len(written) && written[i].Addr < addr+memory.Addr(line)
		})
		return
	}
	for _, f := range written {
		h.l1.DropRange(f.Addr, f.End())
		h.l2.DropRange(f.Addr, f.End())
	}
}
