package meter

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// reuser is the meter's part in reusing launches and stretches.
type reuser struct {
	kept *reuse.Store // nil if nothing is to be reused
	// descriptions is where the sites are.
	descriptions reuse.Sites
	// period counts the MPE's stretches and the times between them. The search for
	// rounds starts afresh in each, so that it does not depend on what came before.
	period int64
	// fences counts the changes to what a CPE's next atomic store will release.
	fences int64

	// Of the work that is being recorded, if any.
	journal *journal
	charges *cg.Charges
	watched map[*cg.Counters]bool
}

// reusing is a site's part in that.
type reusing struct {
	// repeatable says that metering a record depends only on its words, and on the state that
	// the keys of package cg name. All that it changes is in a cg.Outcome or Stretch, or a journal.
	repeatable bool
	period     int64        // in which it was last met
	watched    *cg.Counters // the latest that it was charged to in that
	opens      []ending     // the stretches worth reusing that began with it
	// callsOthers says that a library call has gone to another function than its first.
	callsOthers bool
}

// Reuse gives the meter a store for outcomes, which may be nil, and the range of the program's descriptions.
func (p *Program) Reuse(kept *reuse.Store, descriptions reuse.Sites) {
	p.kept, p.descriptions = kept, descriptions
}

// isRepeatable is a list of what is known to be so. Any other kind of record is metered every time.
func (s *site) isRepeatable() bool {
	switch s.kind {
	case blockSite, loopSite, markSite:
		return true
	case routineSite:
		return slices.Contains([]string{"memcpy", "mempcpy", "memmove", "memset"}, s.Callee)
	}
	return false
}

// repeatsInLaunch adds atomics, of which a launch's recording knows whether they changed their
// words, the polls of a spawn, whose looks it holds, and the calls of one function with a plain price.
func (p *Program) repeatsInLaunch(s *site) bool {
	switch s.kind {
	case orderedSite:
		return !s.Counts && (!s.Polled || p.spawned)
	case pollSite:
		return !s.Counts && p.spawned
	case librarySite:
		return s.callee != nil && s.callee.isPlain() && !s.callsOthers
	}
	return s.repeatable
}

// meet comes before a site's first record in a period.
func (p *Program) meet(s *site) {
	s.period, s.watched = p.period, nil
	s.nextSearch, s.patience = s.runs+1, 0
	if p.journal != nil {
		*p.journal = append(*p.journal, entry{s, s.counts(), s.starts.count})
	}
}

// watch comes before a site is charged to some counters.
func (p *Program) watch(s *site, counters *cg.Counters) {
	if p.charges != nil && s.watched != counters {
		p.watchAnother(s, counters)
	}
}

func (p *Program) watchAnother(s *site, counters *cg.Counters) {
	s.watched = counters
	if !p.watched[counters] {
		p.watched[counters] = true
		p.charges.Watch(counters)
	}
}

// journal is what some work added to the counts of its sites. Until its end, it has their counts before.
type journal []entry

type entry struct {
	site   *site
	counts counts
	starts uint64 // that the site had noted before
}

// isWhole reports whether the journal holds all that its work would do to the sites if it came again.
// A loop notes each of its starts until it has found that they repeat.
func (j journal) isWhole() bool {
	return !slices.ContainsFunc(j, func(e entry) bool {
		return !e.site.starts.repeats && e.site.starts.count != e.starts
	})
}

// hasEarlyRun reports whether the work would now have a run whose time must be noted, as it may after Rewind.
func (j journal) hasEarlyRun() bool {
	for i := range j {
		if s := j[i].site; s.runs < earlyRuns && s.Heads && j[i].counts.runs > 0 {
			return true
		}
	}
	return false
}

// BeginJournal comes before a launch or a stretch, with no record metered since the last period ended.
func (p *Program) BeginJournal() { p.journal = &journal{} }

// DropJournal takes the place of EndJournal, at any time, if the journal is not wanted after all.
func (p *Program) DropJournal() { p.journal = nil }

// EndJournal follows a launch. It reports false if that had a record which must be metered every time.
func (p *Program) EndJournal() (reuse.Effect, bool) {
	j := p.endJournal()
	return j, j.isWhole() && !slices.ContainsFunc(j, func(e entry) bool { return !p.repeatsInLaunch(e.site) })
}

func (p *Program) endJournal() journal {
	j := *p.journal
	p.journal = nil
	for i := range j {
		s, before := j[i].site, j[i].counts
		s.add(&before, -1)
		j[i].counts = s.counts()
		s.add(&before, 1)
	}
	return j
}

func (j journal) Apply() {
	for i := range j {
		s := j[i].site
		s.add(&j[i].counts, 1)
		if s.kind == librarySite { // which has a record before and after each call
			s.callee.used.kernelCalls += j[i].counts.runs / 2
		}
	}
}

func (j journal) Bytes() int { return cap(j) * int(unsafe.Sizeof(entry{})) }

// LaunchKey names all of the meter's state that a launch depends on.
func (p *Program) LaunchKey() reuse.Key { return reuse.Key(p.fences) }

func (t *trace) setFenced(fenced bool) {
	if t.fenced != fenced && !t.runner.IsMPE() {
		t.program.fences++
	}
	t.fenced = fenced
}

// Update is the word that the core's code is about to update atomically, or a size of 0.
func (p *Program) Update(core *cg.Core) (host uint64, size int64) {
	if begun := &p.traceOf(core).begun; begun.site != nil && begun.site.Action == "update" {
		return begun.host, begun.site.Size
	}
	return 0, 0
}

// Peek is the value of such a word.
func (p *Program) Peek(host uint64, size int64) [16]byte { return peek(host, size) }

// Rewrite stands for resuming code that has in fact run already. It returns room for the
// words that it wrote. Changed says whether it began with an update that changed its word.
func (p *Program) Rewrite(core *cg.Core, words int, changed bool) []uint64 {
	t := p.traceOf(core)
	if _, size := p.Update(core); size > 0 {
		t.begun = readWord(t.begun.site, t.begun.host)
		if changed {
			t.begun.value[0]++
		}
	}
	p.cursor.next = t.start() + uint64(words)*wordBytes
	return t.words[:words]
}
