package meter

import (
	"fmt"
	"unsafe"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/serial"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

const (
	wordBytes = 8
	// traceWords is small enough for a trace to stay in the host's cache.
	traceWords = 2 << 10
	// spareWords holds what a function may write before it next looks at the
	// limit. The bounds are in the plugin's blocks.cc and loops.cc.
	spareWords = 14 << 10
)

// The kinds of core.
const (
	cpeSide = iota
	mpeSide
)

// trace is the record of what one core's code has done since it was last resumed.
type trace struct {
	program *Program
	// The code runs on runner. Core is charged for it, and is the same unless there is a stand-in.
	runner, core *cg.Core
	standIn      *serial.StandIn
	prefetching  bool        // in every innermost loop
	ldmAddr      memory.Addr // where core sees the LDM
	side, rank   int
	cached       bool
	ldm          layout.Area
	words        []uint64
	limit        uint64 // the words from which the program stops to have them metered

	streams      []memory.Stream
	uneven       []unevenAccess
	round        []roundRecord
	lineCounters []*cg.Counters // of each stream of a round
	open         []openCall
	unbooked     cg.Counters
	ordering
	tripState
}

// Spawned says whether the CPEs run an Athread kernel. With a stand-in, that is charged for all their work.
func (p *Program) Spawned(running bool, standIn *serial.StandIn) {
	if running && !p.spawned { // a spawn's polls do not depend on earlier ones
		for _, t := range p.traces[1:] {
			if t != nil {
				t.watched = t.watched[:0]
			}
		}
	}
	p.spawned, p.standIn = running, standIn
}

func (p *Program) traceOf(core *cg.Core) *trace {
	rank := core.Group().ID*chip.CPEs + core.ID // -1 on the MPE
	if t := p.traces[rank+1]; t != nil {
		return t
	}
	t := &trace{
		program: p, runner: core, core: core, ldmAddr: memory.LDM, side: mpeSide, rank: rank, cached: true,
		limit: traceWords,
	}
	if core.IsMPE() {
		t.words, t.limit = make([]uint64, 2*stretchWords+spareWords), stretchWords
	} else {
		t.words = make([]uint64, traceWords+spareWords+markWords)
		data := layout.LDMData(rank)
		if p.standIn != nil {
			t.core, t.standIn, t.ldmAddr = p.standIn.Recorder, p.standIn, serial.LDM
		} else {
			t.side, t.cached = cpeSide, *core.Machine().Config.CacheKB > 0
		}
		t.ldm = layout.Area{Start: data.Start, Bytes: layout.LDMStack(rank).End() - data.Start}
	}
	p.traces[rank+1], p.audited = t, core.Audit != nil
	return t
}

func (t *trace) start() uint64 { return uint64(uintptr(unsafe.Pointer(&t.words[0]))) }

// Attach has the program write the core's trace, from its start. It must come
// right before the core's code is resumed.
func (p *Program) Attach(core *cg.Core) { p.attach(p.traceOf(core)) }

func (p *Program) attach(t *trace) {
	*p.cursor = cursor{next: t.start(), limit: t.start() + t.limit*wordBytes}
}

// Discard drops the core's trace.
func (p *Program) Discard(core *cg.Core) {
	t := p.traceOf(core)
	t.erase(int(p.cursor.next-t.start()) / wordBytes)
	p.attach(t)
}

// Written is what the core's code has written since Attach.
func (p *Program) Written(core *cg.Core) []uint64 {
	t := p.traceOf(core)
	return t.words[:(p.cursor.next-t.start())/wordBytes]
}

// erase zeroes a trace that has been read, and the start of a row that may lie beyond it. A row
// has gaps for the arms that its trip skipped, and equal work must leave equal words in them.
func (t *trace) erase(words int) {
	const row = 16
	clear(t.words[:min(words+row, len(t.words))])
}

// Drain meters the core's trace. It must come right after the core's code has
// switched back. Other cores may run before it returns.
func (p *Program) Drain(core *cg.Core, calls *profile.Calls) {
	t, words := p.traceOf(core), p.Written(core)
	t.finishOrdered()
	t.beginTurn()
	t.core.Compute(0, 0) // gives way, if earlier blocks have run far ahead
	if core.IsMPE() {
		t.meterOnMPE(words, calls)
	} else {
		rest := words
		if !p.spawned {
			rest = t.followTrips(words)
		}
		for len(rest) > 0 {
			rest = t.meter(rest, calls)
		}
	}
	t.erase(len(words))
	t.core.Counters = calls.Pause()
	t.runner.Counters = t.core.Counters
	t.endTurn()
}

// meter charges one stretch of repeatable records, or one record of another kind, and returns the words after it.
func (t *trace) meter(words []uint64, calls *profile.Calls) (rest []uint64) {
	p, core := t.program, t.core
	for all := len(words); len(words) > 0; {
		s := *p.slot(words[0])
		if s.key != words[0] || s.period != p.period {
			s = t.find(words[0])
		}
		if len(words) < all && s.beginsStretch(words[1:]) {
			break
		}
		if s.runs >= s.nextSearch && t.cached {
			used := t.meterRounds(s, words, calls)
			if used > 0 {
				words = words[used:]
				continue
			}
		}
		s.runs++
		core.Counters = calls.Reach(&s.trail)
		p.watch(s, core.Counters)
		words = words[1:]
		used := s.words
		switch s.kind {
		case blockSite:
			if s.runs <= earlyRuns && s.Heads && t.side == mpeSide {
				core.Machine().SettleCaches()
				s.noteEarlyRun(&core.Usage)
			}
			if p.audited {
				t.audit(s, core.Counters, 1, blockCycles)
			}
			t.meterBlock(t.costOf(s), words)
		case loopSite:
			if s.SIMD {
				t.checkLanes(s, words)
			}
			used = t.meterLoop(s, words)
		case routineSite:
			t.meterRoutine(s, words)
		case librarySite:
			used = t.meterLibrary(s, words)
		case orderedSite:
			t.beginOrdered(s, words[0])
		case pollSite:
			t.poll(s)
		}
		words = words[used:]
		if !s.repeatable {
			break
		}
	}
	return words
}

func (t *trace) find(description uint64) *site {
	s, err := t.program.find(description)
	if err != nil {
		t.runner.Fail(check.Problem{
			Kind:    finding.Crash,
			Message: fmt.Sprintf("the program's description of its own code is unreadable: %v", err),
			Fix:     "rebuild every object of the program with this swrun",
		})
	}
	if s.period != t.program.period {
		t.program.meet(s)
	}
	return s
}

func (t *trace) costOf(s *site) *siteCost {
	if f := s.costs[t.side]; f != nil {
		return f
	}
	return t.newCost(s)
}

func (t *trace) meterBlock(f *siteCost, words []uint64) {
	t.fetch(f)
	for i := range f.aligned {
		t.checkAlignment(&f.aligned[i], words[f.aligned[i].word]+f.aligned[i].offset)
	}
	for i := range f.accesses {
		a := &f.accesses[i]
		if host := words[a.word] + a.offset; !a.bounds.hold(host) {
			t.checkStream(a, host, host)
		}
		if addr, ok := t.translate(words[a.word] + a.offset); ok { // touch, which is too long to be inlined
			t.core.Access(a.id, addr, a.size, a.write)
		} else {
			t.touch(a.id, words[a.word]+a.offset, a.size, a.write)
		}
	}
	t.core.Work(f.time, f.Body.Flops)
}
