package verdict

import (
	"github.com/swrun/swrun/internal/model/trips"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// A short run is recorded whole. Of a long one, each loop has its first entries
// recorded, those after a new branch was taken, and then a fixed share of the rest.
const (
	freeAccesses   = 2 << 20
	firstEntries   = 2
	wordsPerAccess = 64
	mostMarks      = 4096
)

// history is what the run has shown of a loop in one context.
type history struct {
	entries, trips int64
	// compared counts the recorded entries that had several trips, and skipped those that were not recorded.
	compared, skipped int64
	credit            int
	work, spent       int64
	depth             int
	caller            *loop

	dependences []trips.Dependence
	known       map[trips.Dependence]bool
	// settled is the dependence that has made any more recording useless, if there is one.
	settled *trips.Dependence
	ended   bool
	// io is a call that reads or writes a file, and unseen a store to a library's own memory.
	io, unseen record.Place
	// The work of the busiest block of trips and of the mean one, over all entries.
	busiest, mean float64
}

// level is a loop that is running.
type level struct {
	*history
	loop                *loop
	trip                int64
	entryWork, tripWork int64
	recorded            bool
	indexSite           int // the store that steps its index, or -1
	// marks has the time at the start of every so many trips.
	marks []int64
	every int64
}

func (a *Analysis) innermost(f *frame) *loop {
	if len(a.levels) == f.levels {
		return nil
	}
	return a.levels[len(a.levels)-1].loop
}

// moveTo ends the loops that a stretch is not in, and begins the loop or the trip that it heads.
func (a *Analysis) moveTo(f *frame, s *stretch) {
	for a.innermost(f) != nil && !a.innermost(f).holds(s.loop) {
		a.endLoop()
	}
	if !s.Heads {
		return
	}
	if a.innermost(f) != s.loop {
		a.beginLoop(f, s.loop)
	}
	l := &a.levels[len(a.levels)-1]
	l.trip, l.tripWork = l.trip+1, a.work
	if l.every != 0 && l.trip&(l.every-1) == 0 {
		l.mark(a.work)
	}
}

func (a *Analysis) beginLoop(f *frame, of *loop) {
	depth, h := len(a.levels), &f.histories[of.number]
	if h.entries == 0 {
		h.credit, h.depth, h.ended = firstEntries, depth, of.hopeless
		if depth > 0 {
			h.caller = a.levels[depth-1].loop
		}
	}
	h.entries++
	l := level{history: h, loop: of, trip: -1, entryWork: a.work, indexSite: -1}
	l.recorded = !h.ended && depth == h.depth && depth < len(a.records) &&
		(h.credit > 0 || a.spent < freeAccesses || h.spent*wordsPerAccess < h.work)
	if l.recorded {
		a.watch(depth)
		if of.index != nil && of.index.phi == 0 {
			l.indexSite = f.firstSite + of.Nodes[of.index.update].site
		}
		if len(of.inner) > 0 || of.calls {
			l.every = 1
		}
	} else {
		h.skipped++
	}
	a.levels = append(a.levels, l)
}

func (a *Analysis) watch(depth int) {
	a.watched |= 1 << depth
	if a.records[depth] == nil {
		a.records[depth] = trips.NewLoop(&a.screen, func(d trips.Dependence) { a.found(depth, d) })
		a.records[depth].ReportIncoming()
	}
}

func (a *Analysis) found(depth int, d trips.Dependence) {
	l := &a.levels[depth]
	d.Addr, d.Trip = 0, 0
	if l.known[d] {
		return
	}
	if l.known == nil {
		l.known = map[trips.Dependence]bool{}
	}
	l.known[d], l.dependences = true, append(l.dependences, d)
	// A scalar may yet be a reduction, and a local may be declared in the loop.
	store := &a.sites[d.Earlier]
	if d.Kind == trips.Flow && l.settled == nil && (store.indexed && !store.local || !l.loop.isCounted()) {
		l.settled = &d
		a.giveUp(depth)
	}
}

func (a *Analysis) giveUp(depth int) {
	a.levels[depth].ended = true
	a.watched &^= 1 << depth
}

func (a *Analysis) spend(l *level, accesses int64) {
	l.spent, a.spent = l.spent+accesses, a.spent+accesses
}

func (a *Analysis) endLoop() {
	depth := len(a.levels) - 1
	l := &a.levels[depth]
	made := l.trip + 1
	if l.loop.testsFirst() {
		made--
	}
	l.trips, l.work = l.trips+made, l.work+a.work-l.entryWork
	if l.recorded {
		a.records[depth].End()
		a.watched &^= 1 << depth
		if made > 1 {
			l.compared, l.credit = l.compared+1, l.credit-1
			l.weigh(a.work)
		}
	}
	a.levels = a.levels[:depth]
}

func (l *level) mark(work int64) {
	if len(l.marks) == mostMarks {
		for i := range mostMarks / 2 {
			l.marks[i] = l.marks[2*i]
		}
		l.marks, l.every = l.marks[:mostMarks/2], 2*l.every
	}
	l.marks = append(l.marks, work)
}

// weigh cuts the trips into a block for each CPE, as a static schedule would if they divided evenly.
func (l *level) weigh(work int64) {
	if !l.loop.testsFirst() || l.every > 1 {
		l.marks = append(l.marks, work)
	}
	pieces := len(l.marks) - 1
	blocks, busiest := min(pieces, chip.CPEs), 0.0
	for b := range blocks {
		from, to := b*pieces/blocks, (b+1)*pieces/blocks
		busiest = max(busiest, float64(l.marks[to]-l.marks[from])/float64(to-from))
	}
	if blocks > 0 {
		l.busiest, l.mean = l.busiest+busiest*float64(pieces), l.mean+float64(l.marks[pieces]-l.marks[0])
	}
}
