package meter

import (
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// A stretch is a run of repeatable records in the MPE's trace. Its outcome is
// kept under its words, the call stack and the machine's state at its start.

// mostEndings is how many a site remembers.
const mostEndings = 16

// ending is how a stretch ended: after so many words, at a record that begins one. The zero ending is the trace's own.
type ending struct {
	words int
	next  *site
}

func (e ending) fits(words []uint64) bool {
	if e.words >= len(words) || words[e.words] != e.next.key {
		return false
	}
	record := words[e.words+1:]
	return len(record) >= e.next.words && e.next.beginsStretch(record)
}

// stretch is the outcome of one.
type stretch struct {
	machine *cg.Stretch
	charges cg.Charges
	counts  journal
	objects reuse.Condition
	calls   profile.Calls // at its end
	// limit is that of the next trace, if the stretch has been the whole of a full one.
	limit uint64
}

// guess is what the start of some words may be. The zero guess is nothing that is worth reusing.
type guess struct {
	words       int
	work, state reuse.Key // the state is 0 unless it has been read
	outcome     *stretch  // nil if none is kept for the present state
}

func (t *trace) meterOnMPE(words []uint64, calls *profile.Calls) {
	p := t.program
	p.period++
	g := t.guess(words, calls)
	limit := t.nextLimit(words, g)
	for len(words) > 0 {
		switch s := *p.slot(words[0]); {
		case s.key == words[0] && s.kind == librarySite: // begins no stretch, and may come millions of times
			t.runner.Machine().SettleCaches()
			words = t.meter(words, calls)
		case g.outcome != nil:
			words = words[g.words:]
			t.apply(g, calls)
		case p.isWorthRecording(g):
			words = t.record(words, g, calls)
		default:
			words = t.meterAfresh(words, calls)
		}
		p.period++
		g = t.guess(words, calls)
	}
	t.limit = limit
}

// isWorthRecording notes a sighting of the stretch.
func (p *Program) isWorthRecording(g guess) bool {
	if g.words == 0 || g.state == 0 && p.kept.Seen(g.work) { // its state was too dear to read
		return false
	}
	return p.kept.Sight(g.work) && p.kept.Afford(reuse.StateCost)
}

// guess tries the endings that stretches from the same site have had.
func (t *trace) guess(words []uint64, calls *profile.Calls) guess {
	p := t.program
	if p.kept == nil || len(words) == 0 || t.standIn != nil {
		return guess{}
	}
	s := *p.slot(words[0])
	if s.key != words[0] {
		s = p.sites[words[0]]
	}
	if s == nil || len(s.opens) == 0 || !t.core.Machine().Quiet() {
		return guess{}
	}
	g := guess{words: s.likelyWords(words)}
	if g.words == 0 {
		return g
	}
	g.work = reuse.OfWords(words[:g.words]).Then(calls.Key()).Then(reuse.Of(t.prefetching))
	if m := t.core.Machine(); p.kept.Seen(g.work) && (m.OwesCaches() || p.kept.Afford(reuse.StateCost)) {
		g.state = m.StretchKey()
		g.outcome = reuse.Find[stretch](p.kept, g.work.Then(g.state))
	}
	if g.outcome != nil && g.outcome.counts.hasEarlyRun() {
		return guess{}
	}
	if g.outcome != nil && !g.outcome.objects.Holds() {
		g.outcome = nil
	}
	return g
}

// likelyWords is the length of the shortest stretch from the site whose ending fits the words, or 0.
func (s *site) likelyWords(words []uint64) int {
	shortest := len(words) + 1
	for _, e := range s.opens {
		if e.words == 0 {
			shortest = min(shortest, len(words))
		} else if e.fits(words) {
			shortest = min(shortest, e.words)
		}
	}
	if shortest > len(words) {
		return 0
	}
	return shortest
}

// meterAfresh meters a stretch or another record, and notes the ending of one that is worth reusing.
func (t *trace) meterAfresh(words []uint64, calls *profile.Calls) (rest []uint64) {
	p, m := t.program, t.runner.Machine()
	t.prepareCaches(words)
	key, start := words[0], m.Spent()
	rest = t.meter(words, calls)
	if p.kept == nil {
		return rest
	}
	e := ending{words: len(words) - len(rest)}
	if !p.kept.SimulatedStretch(e.words, m.Spent()-start) {
		return rest
	}
	if len(rest) == 0 {
		e = ending{}
	} else {
		e.next = p.sites[rest[0]]
	}
	if s := p.sites[key]; s.repeatable && !slices.Contains(s.opens, e) {
		s.opens = append(s.opens[len(s.opens)/mostEndings:], e)
	}
	return rest
}

// prepareCaches has the accesses of a stretch that may be long go to a second host thread.
func (t *trace) prepareCaches(words []uint64) {
	const leastWords = 2 << 10
	m, s := t.runner.Machine(), *t.program.slot(words[0])
	if s.key == words[0] && s.repeatable && (len(words) >= leastWords || m.Queues()) {
		m.QueueAccesses()
	} else {
		m.SettleCaches()
	}
}

// record is meterAfresh, and keeps the outcome if the guess of the stretch's end was right.
func (t *trace) record(words []uint64, g guess, calls *profile.Calls) (rest []uint64) {
	p, m, s := t.program, t.core.Machine(), &stretch{}
	m.SettleCaches()
	p.BeginJournal()
	p.Objects.BeginNotes()
	p.charges, p.watched = &s.charges, map[*cg.Counters]bool{}
	s.machine = m.RecordStretch(func() { rest = t.meterAfresh(words, calls) })
	s.counts, s.objects, p.charges = p.endJournal(), p.Objects.EndNotes(), nil
	if len(words)-len(rest) != g.words || !s.counts.isWhole() {
		return rest
	}
	s.charges.End()
	s.calls.Set(calls)
	bytes := s.machine.Bytes() + s.charges.Bytes() + s.counts.Bytes() + s.calls.Bytes() + s.objects.Bytes()
	p.kept.Keep(g.work.Then(g.state), s, bytes)
	return rest
}

func (t *trace) apply(g guess, calls *profile.Calls) {
	s, kept := g.outcome, t.program.kept
	s.charges.Apply()
	s.counts.Apply()
	calls.Set(&s.calls)
	t.core.Machine().ApplyStretch(s.machine)
	kept.UsedStretch(g.work, g.words, s.machine.Elapsed())
}
