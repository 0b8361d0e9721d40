package meter

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/spin"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/cg"
)

// ordering is a core's state between its volatile and atomic accesses.
//
// The program makes such an access itself, as soon as it is resumed. So the
// core catches up with the others before, and accounts for it after.
type ordering struct {
	begun   reading     // the access under way, if it has a site
	watched []reading   // what this trip of a poll has seen
	spins   spin.Trips  // the trips of a counting poll since it saw something new
	counted memory.Addr // the volatile word that it has begun to update
	fenced  bool        // a fence has come since the last store, which therefore releases
}

// reading is what a word held before an access.
type reading struct {
	site  *site
	host  uint64
	value [16]byte
}

func readWord(s *site, host uint64) reading { return reading{s, host, peek(host, s.Size)} }

func (s reading) changed() bool { return s != readWord(s.site, s.host) }

func (t *trace) beginOrdered(s *site, host uint64) {
	if s.Order == "release" || s.Order == "both" || s.Action == "fence" && s.Order != "relaxed" {
		t.runner.Flush()
	}
	if t.runner != t.core {
		t.runner.Compute(1, 0) // or a CPE that spins would keep the others from their turns
	}
	t.saveOrdering(t.runner.Threads.Pass)
	t.runner.SyncMachine()
	if s.Action == "fence" {
		t.setFenced(true)
		t.runner.WakePollers()
		return
	}
	t.begun = readWord(s, host)
	if s.Action == "load" && t.ldm.Holds(host) {
		// Not afterwards, for by then a reply word on the stack may have gone with its function.
		addr, _ := t.ownView(host)
		t.runner.Check.LoadReplies(memory.Range(addr, s.Size))
	}
	if s.Counts && !slices.Contains(t.watched, t.begun) {
		t.spins = 0
	}
	if s.Polled || s.Counts {
		seen := reading{s, host, t.program.Look(host, s.Size)}
		t.watched = append(slices.DeleteFunc(t.watched, func(old reading) bool { return old.site == s }), seen)
	}
}

func (t *trace) finishOrdered() {
	s, host := t.begun.site, t.begun.host
	if s == nil {
		return
	}
	wrote := s.Action == "store" || s.Action == "update" && t.begun.changed()
	t.begun.site = nil
	order := cg.Acquires
	if wrote && (t.fenced || t.program.spawned || s.Order != "relaxed" && s.Order != "acquire") {
		order = cg.AcquireRelease
		t.setFenced(false)
	}
	if s.Order != "" {
		order |= cg.FlushesWord
	}
	switch addr, modelled := t.ownView(host); {
	case modelled && addr.InLDM():
		t.runner.Volatile(s.arguments[0], addr, s.Size, wrote, s.Polled)
	case modelled:
		t.checkCounter(s, addr)
		t.runner.Atomic(s.arguments[0], addr, s.Size, order, func() bool { return wrote })
	case wrote:
		t.runner.WakePollers()
	}
	if s.Order == "acquire" || s.Order == "both" {
		t.runner.Flush()
	}
}

func (t *trace) checkCounter(s *site, addr memory.Addr) {
	switch {
	case s.Order != "":
	case s.Action == "load":
		t.runner.Check.LoadCounter(s.arguments[0], addr, s.Updates)
		if s.Updates {
			t.counted = addr
		}
	case s.Updates && t.counted == addr:
		t.runner.Check.StoreCounter(s.arguments[0], addr)
	}
}

// ownView is locate for the runner.
func (t *trace) ownView(host uint64) (addr memory.Addr, modelled bool) {
	if t.ldm.Holds(host) {
		return memory.LDM + memory.Addr(layout.LDMOffset(host)), true
	}
	addr, modelled = t.translate(host)
	if modelled {
		return addr, true
	}
	return farAddress(host)
}

// saveOrdering runs wait, during which other threads may have the core and its trace.
func (t *trace) saveOrdering(wait func()) {
	own := t.ordering
	t.ordering = ordering{}
	wait()
	t.ordering = own
}
