package meter

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/finding"
)

// poll is the end of a trip that changed nothing of the core's own. The next
// would be the same, so the core sleeps until something that it read changes.
// A poll that counts its trips must really spin, and sleeps only after very many.
func (t *trace) poll(s *site) {
	core := t.runner
	// The last trip of an earlier poll has left its words behind.
	t.watched = slices.DeleteFunc(t.watched, func(word reading) bool {
		return !slices.Equal(word.site.Loops, s.Loops)
	})
	if s.Counts {
		t.spins++
		if !t.spins.Waits() {
			return
		}
	}
	if len(t.watched) == 0 {
		core.Fail(check.Problem{
			Kind: finding.Deadlock, Site: s.id,
			Message: core.String() + " is in a loop that reads no memory, so it can never end",
			Fix: "if the loop waits for another core or a transfer, " +
				"declare the word volatile or read it atomically: " +
				"the compiler has moved its load out of the loop",
		})
	}
	w := watch{t.program, t.watched}
	t.checkCachedPoll(w)
	t.saveOrdering(func() {
		if slices.ContainsFunc(w.words, func(word reading) bool { return !t.ldm.Holds(word.host) }) {
			core.Poll(w, w.changed)
		} else {
			core.PollLDM(w, w.changed)
		}
	})
	t.watched = w.words[:0]
}

// checkCachedPoll looks for a spawned function that waits for main memory through
// its cache. In a target region OpenMP's runtime sees to that.
func (t *trace) checkCachedPoll(w watch) {
	if !t.program.spawned || t.side != cpeSide || !t.cached {
		return
	}
	for _, word := range w.words {
		addr, ok := t.translate(word.host)
		if !ok || addr.InLDM() || word.site.Order != "" || t.core.Machine().Bypasses(addr) {
			return
		}
	}
	t.core.Check.Report(check.Problem{
		Kind: finding.StaleCache, Site: w.words[0].site.id,
		Message: fmt.Sprintf("%v polls %s through its data cache, so it can see the old value for ever",
			t.core, w.name()),
		Fix: "declare the word __uncached, or flush the cache in the loop: volatile does not bypass it",
	})
}

// watch is the words that a poll waits on.
type watch struct {
	program *Program
	words   []reading
}

func (w watch) changed() bool {
	return slices.ContainsFunc(w.words, func(word reading) bool {
		return w.program.Look(word.host, word.site.Size) != word.value
	})
}

func (w watch) name() string {
	return cmp.Or(w.program.Name(w.words[0].site.arguments[0], 0), "a word")
}

func (w watch) String() string {
	const small = 1 << 31 // anything larger is no count
	if value := binary.LittleEndian.Uint64(w.words[0].value[:]); len(w.words) == 1 && value < small {
		return fmt.Sprintf("polls %s, which stays at %d", w.name(), value)
	}
	return fmt.Sprintf("polls %s, which nothing changes", w.name())
}
