package meter

import (
	"slices"

	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/memory"
)

// ordering is a core's state between its volatile and atomic accesses.
//
// The program makes such an access itself, as soon as it is resumed. So the
// core catches up with the others before, and accounts for it after.
type ordering struct {
	begun   sighting   // the access under way, if it has a site
	watched []sighting // what this trip of a poll has seen
	fenced  bool       // a fence has come since the last store, which therefore releases
}

// sighting is what a word held before an access.
type sighting struct {
	site  *site
	host  uint64
	value [16]byte
}

func sight(s *site, host uint64) sighting { return sighting{s, host, peek(host, s.Size)} }

func (s sighting) changed() bool { return s != sight(s.site, s.host) }

func (t *trace) beginOrdered(s *site, host uint64) {
	if s.Order == "release" || s.Order == "both" || s.Action == "fence" {
		t.core.Flush()
	}
	t.keepWatch(t.core.Pass)
	t.core.Couple()
	if s.Action == "fence" {
		t.fenced = true
		t.core.Stir()
		return
	}
	t.begun = sight(s, host)
	if s.Polled {
		t.watched = append(slices.DeleteFunc(t.watched, func(old sighting) bool { return old.site == s }), t.begun)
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
	if wrote && (t.fenced || s.Order != "relaxed" && s.Order != "acquire") {
		order, t.fenced = cg.AcquireRelease, false
	}
	if s.Order != "" {
		order |= cg.FlushesWord
	}
	addr, modelled := t.translate(host)
	if modelled && !addr.InLDM() {
		t.core.Atomic(s.arguments[0], addr, s.Size, order, func() bool { return wrote })
	} else if wrote {
		t.core.Stir()
	}
	if s.Order == "acquire" || s.Order == "both" {
		t.core.Flush()
	}
}

// poll is the end of a trip that changed nothing of the core's own. The next
// would be the same, so the core sleeps until something that it read changes.
func (t *trace) poll(s *site) {
	if len(t.watched) == 0 {
		t.core.Fail(cg.Problem{
			Kind: finding.Deadlock, Site: s.id,
			Message: t.core.String() + " is in a loop that reads no memory, so it can never end",
			Fix:     "if the loop waits for another core or a transfer, declare the word volatile or read it atomically: the compiler has moved its load out of the loop",
		})
	}
	watched := t.watched
	t.keepWatch(func() {
		t.core.Poll(t.pollReason(watched[0].site.arguments[0]), func() bool { return slices.ContainsFunc(watched, sighting.changed) })
	})
	t.watched = watched[:0]
}

// keepWatch runs wait, during which other threads may have the core and its trace.
func (t *trace) keepWatch(wait func()) {
	own := t.ordering
	t.ordering = ordering{}
	wait()
	t.ordering = own
}

func (t *trace) pollReason(word memory.Site) cg.Reason {
	name := t.program.Name(word, 0)
	if name == "" {
		name = "a word"
	}
	return cg.Reason("polls " + name + ", which nothing changes")
}
