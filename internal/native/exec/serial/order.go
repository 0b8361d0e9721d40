package serial

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
)

// controlCycles is the most that a thread is taken to spend on reaching its part of a
// strided loop: its bounds, and the loops around it. The serial loop spends that once.
const controlCycles = 40

// choice is the faster order for logs that begin and end at the same sites.
type choice struct {
	uses   int
	inStep bool
}

// price makes the logged accesses in the faster of two orders, and empties the logs.
// One thread after another suits a split into blocks, and all in step a split by strides.
func (s *StandIn) price() {
	plain := s.Recorder.Usage.Compute - s.charged - s.core.Clock.Cycles(s.logged)
	if s.copiedWords > 0 {
		plain -= s.core.Clock.Cycles(s.buffered)
	}
	s.plain = max(0, plain)
	s.elapsed += s.priceLogs()
	s.charged, s.logged, s.buffered, s.copiedWords = s.Recorder.Usage.Compute, 0, 0, 0
	for _, t := range s.threads {
		t.steps, t.streams, t.tile = t.steps[:0], t.streams[:0], 0
	}
}

func (s *StandIn) priceLogs() engine.Time {
	var busy []*thread
	for _, t := range s.threads {
		if len(t.steps) > 0 {
			busy = append(busy, t)
		}
	}
	if len(busy) < 2 {
		return s.walk(s.core, busy, false)
	}
	streams := busy[0].streams
	key := [2]memory.Site{streams[0].Site, streams[len(streams)-1].Site}
	if s.choices[key] == nil {
		s.choices[key] = &choice{}
	}
	c := s.choices[key]
	c.uses++
	if c.uses&(c.uses-1) != 0 { // both are tried ever more seldom
		return s.walk(s.core, busy, c.inStep)
	}
	s.second.CopyCaches(s.core)
	inTurn, inStep := s.walk(s.core, busy, false), s.walk(s.second, busy, true)
	c.inStep = inStep < inTurn
	if c.inStep {
		s.core, s.second = s.second, s.core
	}
	return min(inTurn, inStep)
}

// walker makes the steps of some threads on a core.
type walker struct {
	core    *cg.Core
	threads []*thread
	// perWord is the arithmetic that goes with a copied word.
	perWord float64
	// seen has the last turn in which each site was met. Sites that share a place only shorten the turns.
	seen  [256]int
	turn  int
	fused []memory.Stream
	saved int // the loops that fusing has made needless
}

func (s *StandIn) walk(core *cg.Core, threads []*thread, inStep bool) engine.Time {
	w := walker{core: core, threads: threads, perWord: s.buffered / float64(max(s.copiedWords, 1))}
	start := core.Now()
	for _, t := range threads {
		t.next = 0
		for !inStep && !t.done() {
			w.take(t)
		}
	}
	for more := inStep; more; {
		more = w.takeTurns() || w.takeStridedLoops()
	}
	ofOneThread := s.plain / engine.Time(max(1, len(threads)))
	repeated := min(core.Clock.Cycles(controlCycles*float64(w.saved)), s.plain-ofOneThread)
	return core.Now() - start + s.plain - repeated
}

func (t *thread) done() bool { return t.next == len(t.steps) }

// head is the thread's next step.
func (t *thread) head() (*step, []memory.Stream) {
	s := &t.steps[t.next]
	return s, t.streams[s.from:s.to]
}

func (w *walker) take(t *thread) {
	s, streams := t.head()
	t.next++
	w.core.Adopt(s.manner)
	switch {
	case s.copies:
		w.core.Prefetch(w.perWord > 0)
		w.core.Loop(w.perWord*float64(s.trips*len(streams)), 0, s.trips, streams)
	case s.trips == 0:
		w.core.Access(streams[0].Site, streams[0].Addr, streams[0].Size, streams[0].Write)
	default:
		w.core.Loop(s.cycles, 0, s.trips, streams)
	}
}

// takeTurns lets each thread go on for one trip of its outer loop, which is until
// it meets a site again, or up to a strided loop. It reports whether any could.
func (w *walker) takeTurns() (moved bool) {
	for _, t := range w.threads {
		w.turn++
		for !t.done() {
			_, streams := t.head()
			seen := &w.seen[uint(streams[0].Site)%uint(len(w.seen))]
			if *seen == w.turn || isStrided(streams) {
				break
			}
			*seen, moved = w.turn, true
			w.take(t)
		}
	}
	return moved
}

// isStrided reports whether every stream that moves leaves gaps, which other threads may fill.
func isStrided(streams []memory.Stream) (strided bool) {
	for i := range streams {
		gaps := abs(streams[i].Stride) > streams[i].Size
		if !gaps && streams[i].Stride != 0 {
			return false
		}
		strided = strided || gaps
	}
	return strided
}

// takeStridedLoops makes each thread's next loop, and one loop of those that
// have dealt its trips out among them. It reports whether there was any.
func (w *walker) takeStridedLoops() (moved bool) {
	for rest := w.threads; len(rest) > 0; {
		if rest[0].done() {
			rest = rest[1:]
			continue
		}
		moved = true
		sharers, ways := sharersOf(rest)
		switch {
		case sharers == 1:
			w.take(rest[0])
		case 2*sharers > ways:
			w.fuse(rest[:sharers], int64(ways))
		default:
			w.cross(rest[:sharers])
		}
		rest = rest[sharers:]
	}
	return moved
}

// sharersOf counts the first threads whose next loops lie one trip of a serial
// loop apart, and says among how many that loop's trips are dealt out.
func sharersOf(threads []*thread) (sharers, ways int) {
	if len(threads) < 2 || threads[1].done() {
		return 1, 1
	}
	_, first := threads[0].head()
	_, second := threads[1].head()
	for i := range min(len(first), len(second)) {
		apart := int64(second[i].Addr - first[i].Addr)
		if first[i].Stride != 0 && apart != 0 && (ways == 0 || first[i].Write) {
			ways = int(abs(first[i].Stride / apart))
		}
	}
	sharers = 1
	for sharers < min(ways, len(threads)) && threads[sharers].fillsGaps(first) {
		sharers++
	}
	return sharers, ways
}

func abs(n int64) int64 { return max(n, -n) }

// fillsGaps reports whether the thread's next loop is the same as another's, and begins within one trip of it.
func (t *thread) fillsGaps(first []memory.Stream) bool {
	if t.done() {
		return false
	}
	_, own := t.head()
	if len(own) != len(first) {
		return false
	}
	for i, s := range first {
		fills := s.Stride == 0 || abs(int64(own[i].Addr-s.Addr)) < abs(s.Stride)
		if !fills || own[i].Site != s.Site || own[i].Stride != s.Stride {
			return false
		}
	}
	return true
}

// cross makes an inner loop across the threads for each trip of theirs. They have dealt out
// the columns of some rows, in a loop so short that the compiler has unrolled it.
func (w *walker) cross(threads []*thread) {
	first, streams := threads[0].head()
	_, second := threads[1].head()
	var cycles float64
	var trips, rows int
	for _, t := range threads {
		s, _ := t.head()
		cycles, trips, rows = cycles+s.cycles-s.startup, trips+s.trips, max(rows, s.trips)
		t.next++
	}
	w.saved += len(threads) - 1
	w.core.Adopt(first.manner)
	kept, copies := rolledUp(streams, second, len(threads))
	for row := range rows {
		w.fused = w.fused[:0]
		for _, i := range kept {
			s := streams[i]
			s.Addr, s.Stride = s.Addr+memory.Addr(s.Stride*int64(row)), int64(second[i].Addr-s.Addr)
			w.fused = append(w.fused, s)
		}
		columns := trips*(row+1)/rows - trips*row/rows
		w.core.Loop(cycles/float64(rows), 0, columns*copies, w.fused)
	}
}

// rolledUp undoes unrolling, given the streams of the first two threads. It keeps those that
// do not go on where another ends in the last thread, and says how many each stands for.
func rolledUp(first, second []memory.Stream, threads int) (kept []int, copies int) {
	var all []int
	moving, leading := 0, 0
	for i, s := range first {
		width := (second[i].Addr - s.Addr) * memory.Addr(threads)
		precedes := func(other memory.Stream) bool { return other.Addr+width == s.Addr && other.Write == s.Write }
		all = append(all, i)
		switch {
		case width == 0:
			kept = append(kept, i)
		case slices.ContainsFunc(first, precedes):
			moving++
		default:
			kept, moving, leading = append(kept, i), moving+1, leading+1
		}
	}
	if leading == 0 || moving%leading != 0 {
		return all, 1
	}
	return kept, moving / leading
}

func (w *walker) fuse(threads []*thread, ways int64) {
	first, streams := threads[0].head()
	w.fused = append(w.fused[:0], streams...)
	for i := range w.fused {
		w.fused[i].Stride /= ways
	}
	whole := step{cycles: first.startup}
	w.saved += len(threads) - 1
	for _, t := range threads {
		s, _ := t.head()
		whole.cycles, whole.trips = whole.cycles+s.cycles-s.startup, whole.trips+s.trips
		t.next++
	}
	w.core.Adopt(first.manner)
	w.core.Loop(whole.cycles, 0, whole.trips, w.fused)
}
