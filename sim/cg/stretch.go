package cg

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/reuse"
)

// Stretch is what some work of the MPE did to a Quiet machine, and the state in which it left the MPE's caches.
type Stretch struct {
	effect
	after cachesState
}

// cachesState is all of a caches that lasts from one loop to the next.
type cachesState struct {
	lines []uint32
	// others is the struct itself, so that a new number in it is part of the state unasked.
	others caches
	key    reuse.Key
}

// stretches is the machine's part in reusing them.
type stretches struct {
	// owed is the state that the MPE's caches should be in. A stretch that follows needs only its key.
	owed    *cachesState
	scratch []uint32
}

func (h *caches) all() [3]*cache.Cache { return [...]*cache.Cache{h.l1, h.l2, h.tlb} }

// state writes its lines over those given.
func (h *caches) state(lines []uint32) cachesState {
	lines = lines[:0]
	for _, c := range h.all() {
		if c != nil {
			lines = c.AppendState(lines)
		}
	}
	if !h.prefetching {
		h.slack = 0 // which would grow for ever, and is not read before it is set
	}
	others := unsafe.Slice((*uint64)(unsafe.Pointer(h)), unsafe.Sizeof(*h)/8)
	return cachesState{lines: lines, others: *h, key: reuse.OfWords(lines).Then(reuse.OfWords(others))}
}

func (h *caches) setState(s *cachesState) {
	*h = s.others
	lines := s.lines
	for _, c := range h.all() {
		if c != nil {
			lines = c.SetState(lines)
		}
	}
}

// StretchKey names all of a Quiet machine's state that the MPE's work depends on.
func (m *Machine) StretchKey() reuse.Key {
	m.MPE.endQueue()
	if m.owed != nil {
		return m.memoryKey().Then(m.owed.key)
	}
	state := m.MPE.caches.state(m.scratch)
	m.scratch = state.lines
	return m.memoryKey().Then(state.key)
}

// Spent is the MPE's time, less the stalls in its log or queue. Unlike Now, it lets no other core run.
func (m *Machine) Spent() engine.Time { return m.MPE.now + m.MPE.ahead }

// RecordStretch runs work, which only charges the MPE of a Quiet machine.
func (m *Machine) RecordStretch(work func()) *Stretch {
	s := &Stretch{}
	m.MPE.endQueue()
	s.begin(m)
	work()
	m.MPE.endQueue()
	s.end(m)
	s.after = m.MPE.caches.state(m.scratch)
	m.scratch, s.after.lines = s.after.lines, slices.Clone(s.after.lines)
	return s
}

// Bytes is about how much memory the stretch takes.
func (s *Stretch) Bytes() int { return 4 * cap(s.after.lines) }

// ApplyStretch has the MPE go on as if the work had run again. SettleCaches must
// follow before the machine is used for anything but another stretch that is applied.
func (m *Machine) ApplyStretch(s *Stretch) {
	m.owed = &s.after
	s.apply(m)
}

// Elapsed is how long the stretch took.
func (s *Stretch) Elapsed() engine.Time { return s.elapsed }

// OwesCaches reports whether SettleCaches has something to do. StretchKey then costs nothing.
func (m *Machine) OwesCaches() bool { return m.owed != nil }

// SettleCaches brings the MPE's caches up to date, after ApplyStretch or QueueAccesses.
func (m *Machine) SettleCaches() {
	m.MPE.endQueue()
	if m.owed != nil {
		m.MPE.caches.setState(m.owed)
		m.owed = nil
	}
}
