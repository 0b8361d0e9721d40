package cg

import (
	"slices"
	"sort"
	"sync/atomic"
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
func (m *Machine) Quiet() bool { return !m.launch.open && len(m.MPE.log) == 0 && m.isPlain() }

func (m *Machine) isPlain() bool {
	farFromLimit := m.MPE.now < engine.Never/4
	return !m.together && len(m.uncached) == 0 && m.MPE.Audit == nil && farFromLimit
}

// memoryKey names the state of main memory and its controllers, on a Quiet machine.
func (m *Machine) memoryKey() reuse.Key {
	key, now := m.Memory.HomesKey(), m.Spent()
	for _, g := range m.Groups {
		key = key.Then(reuse.Key(g.controller.Backlog(now)))
	}
	for _, b := range m.Check.Buffers() { // which the same work may now run into
		key = key.Then(reuse.Key(b.From)).Then(reuse.Key(b.To)).Then(reuse.Of(b.Filled))
	}
	return key
}

// begin notes the totals so far.
func (e *effect) begin(m *Machine) {
	e.elapsed, e.usage = m.Spent(), m.MPE.Usage
	for _, g := range m.Groups {
		e.traffic = append(e.traffic, traffic{served: slices.Clone(g.controller.Served), bytes: g.controller.Bytes})
	}
}

// end turns them into differences.
func (e *effect) end(m *Machine) {
	now := m.Spent()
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
		g.controller.SetBacklog(m.Spent()+e.elapsed, t.backlog)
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
	// countsInData says that a transfer has counted in what was no reply word, which no Copy does again.
	countsInData atomic.Bool
}

// LaunchState names all of the machine's state that a launch depends on.
type LaunchState struct {
	// Lasting is what a launch must leave as it was, and Passing what its outcome replaces.
	Lasting, Passing reuse.Key
}

// LaunchState is for a launch that is about to be made, or one that has been posted to
// or spawned on CPEs which have yet to begin. It reports false if none could be reused now:
// something else is under way, or a timeline is being written.
func (m *Machine) LaunchState() (s LaunchState, ok bool) {
	events := 1 // the MPE's own
	switch {
	case m.keptCache:
		return s, false
	case m.isPosted():
		s.Passing, events = m.postedKey(), 1+m.posts+m.Groups[0].starting
	case !m.Quiet():
		return s, false
	}
	s.Lasting, s.Passing = m.Memory.HomesKey().Then(reuse.Key(len(m.words))), s.Passing.Then(m.memoryKey())
	for _, g := range m.Groups {
		events -= g.timeline.Pending()
		ldm := reuse.Of(g.CPEs[0].Running() && g.starting == 0)
		for _, c := range g.CPEs {
			if c.Check.HasProgramsClaims() {
				return s, false
			}
			ldm = ldm*0x9e3779b97f4a7c15 + c.LDM.Key()
		}
		s.Lasting = s.Lasting.Then(ldm)
	}
	return s, events == 0 && len(m.Observers) == 1 && len(m.polls.sleepers) == 0
}

// isPosted reports whether the MPE has gone on beside a launch, but not yet so far that the CPEs have begun.
func (m *Machine) isPosted() bool {
	return m.launch.open && len(m.Groups) == 1 && m.isPlain() && (m.posts == 1) != m.Spawning()
}

// Spawning reports whether the MPE has spawned CPEs, none of which has begun.
func (m *Machine) Spawning() bool { return m.Groups[0].starting > 0 }

// postedKey names what the MPE has done since, as far as the launch can tell.
func (m *Machine) postedKey() reuse.Key {
	c := m.MPE
	key := m.Check.MPEKey().Then(reuse.Of([...]engine.Time{
		c.now - m.launch.start, c.ahead, c.controller.Backlog(c.now), c.controller.Served[0] - m.launch.served[0],
	}))
	for _, r := range c.log {
		key = key.Then(reuse.Of(r))
	}
	return key
}

// cancelPost undoes the start of such a launch.
func (m *Machine) cancelPost() {
	g := m.Groups[0]
	if m.Spawning() {
		for _, c := range g.CPEs {
			c.body = nil
			g.timeline.Schedule(c.slot, engine.Never)
		}
	} else {
		g.timeline.DropCalls()
		g.CPEs[0].Check.CancelPost()
	}
	g.starting = 0
	m.Check.EndLaunch()
	m.posts, m.launch.open, m.MPE.log = 0, false, m.MPE.log[:0]
}

// Stalled yields the counters of the MPE's misses whose stalls are not known yet.
func (m *Machine) Stalled(yield func(*Counters) bool) {
	for _, r := range m.MPE.log {
		if !yield(r.counters) {
			return
		}
	}
}

// BeginOutcome comes before a launch, straight after LaunchState. The MPE must only wait for the CPEs.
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
	return o.joins == 1 && !o.countsInData.Load() && o.usage.Compute == 0 && o.usage.Misses == 0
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
	if m.launch.open {
		m.cancelPost()
	}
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
	h.overlap = overlap{}
}
