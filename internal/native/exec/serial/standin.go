// Package serial works out how long the plain serial form of a kernel would take on the MPE,
// for a kernel that has its threads built in: an Athread kernel, or a region in the O2ATH dialect.
//
// The threads' accesses are recorded, and then made by a stand-in for the MPE in the order of the
// serial loop. Buffers of a thread's own cost nothing, and a copy to or from one only touches the
// lines at its other end, as the serial loop would have in place.
package serial

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/cg"
)

// LDM is where the recorder must be shown the LDM of every CPE.
const LDM = memory.Addr(20 << 30)

const (
	// mostSteps is how many steps a thread may log before the others must catch up.
	mostSteps = 4 << 10
	wordBytes = 8
	// A tile has at most mostArrays, and copies within nearCopies times their length are taken for rows of one.
	mostArrays, nearCopies = 8, 64
)

// StandIn prices one kernel after another.
type StandIn struct {
	// Recorder is the core to charge for the threads' work, between Resume and Pause.
	Recorder *cg.Core
	// Startup is the cycles that the next loop takes to get going. Timed says that the kernel has read a clock.
	Startup float64
	Timed   bool

	mpe          *cg.Core
	core, second *cg.Core // the second tries the other order
	threads      []*thread
	current      *thread
	resumed      cg.Usage    // the recorder's, at Resume
	charged      engine.Time // how much of the recorder's arithmetic the core has had
	plain        engine.Time // the part of the rest that no step holds
	elapsed      engine.Time // of the kernel so far
	// Of the arithmetic since the logs were last priced: the cycles that they hold,
	// and those of loops over own buffers, which would overlap with the misses of the copies.
	logged, buffered float64
	copiedWords      int64
	choices          map[[2]memory.Site]*choice
}

// thread is the log of one thread.
type thread struct {
	steps   []step
	streams []memory.Stream
	next    int         // the first step that has not been priced
	tile    int         // one more than the step of its latest copies, or 0 if a loop has come since
	waited  engine.Time // its CPE's, when it last ran
}

// step is a loop, a single access or a copy.
type step struct {
	cycles, startup float64
	trips           int // 0 for a single access
	from, to        int32
	manner          cg.Manner
	copies          bool
}

// New returns a stand-in for a machine's MPE.
func New(m *cg.Machine) *StandIn {
	s := &StandIn{
		Recorder: m.StandIn(), mpe: m.MPE, core: m.StandIn(), second: m.StandIn(),
		choices: map[[2]memory.Site]*choice{},
	}
	s.Recorder.RecordTo(s)
	return s
}

// Begin starts a kernel, with the caches as the MPE has them.
func (s *StandIn) Begin() {
	s.Timed = false
	s.core.CopyCaches(s.mpe)
}

// Take returns the time of the work since it was last called.
func (s *StandIn) Take() engine.Time {
	s.price()
	elapsed := s.elapsed
	s.elapsed = 0
	return elapsed
}

// End follows a kernel's last Take, and leaves the MPE's caches as the serial loop would.
func (s *StandIn) End() { s.mpe.CopyCaches(s.core) }

// Resume says which core's thread the work that follows belongs to.
//
// If that thread has had to wait, as at a barrier, all that the threads have done before comes first.
func (s *StandIn) Resume(runner *cg.Core, rank int) {
	if runner.IsMPE() {
		rank = runner.Threads.Running()
	}
	for len(s.threads) <= rank {
		s.threads = append(s.threads, &thread{})
	}
	t := s.threads[rank]
	waited := t != s.current // threads that share the MPE change only when one waits
	if !runner.IsMPE() {
		waited, t.waited = t.waited != runner.Usage.Waiting, runner.Usage.Waiting
	}
	if waited && len(t.steps) > 0 || len(t.steps) > 2*mostSteps {
		s.price()
	}
	s.current, s.resumed = t, s.Recorder.Usage
}

// Pause books the thread's flops to its own core. A thread on the MPE that watches a clock sees it move.
// It reports whether the thread is so far ahead that it should give way.
func (s *StandIn) Pause(runner *cg.Core) (ahead bool) {
	var work cg.Usage
	work.Add(s.Recorder.Usage, s.resumed)
	if !runner.IsMPE() || !s.Timed {
		work.Compute = 0
	}
	runner.Work(work.Compute, work.Flops)
	return len(s.current.steps) > mostSteps
}

// isOwn reports whether an address is in a thread's LDM, on its stack or among its thread-local variables.
func isOwn(addr memory.Addr) bool {
	return uint64(addr-LDM) < layout.LDMWindow || layout.CPEStacks().Holds(layout.MainBase+uint64(addr))
}

// Record logs a loop or a single access of the running thread.
func (s *StandIn) Record(cycles float64, trips int, streams []memory.Stream, manner cg.Manner) {
	t, startup := s.current, s.Startup
	s.Startup = 0
	if trips > 0 {
		t.tile = 0
	}
	from := len(t.streams)
	for _, stream := range streams {
		if !isOwn(stream.Addr) {
			t.streams = append(t.streams, stream)
		}
	}
	if len(t.streams) == from {
		if manner.Prefetching {
			s.buffered += cycles
		}
		return
	}
	s.logged += cycles
	t.steps = append(t.steps, step{
		cycles: cycles, startup: startup, trips: trips, from: int32(from), to: int32(len(t.streams)), manner: manner,
	})
}

// Copy logs a copy and reports true, if exactly one of its ends is the running thread's own.
func (s *StandIn) Copy(site memory.Site, to, from memory.Addr, bytes int64) bool {
	if isOwn(to) == isOwn(from) || bytes <= 0 {
		return false
	}
	size := min(bytes, wordBytes)
	far := memory.Stream{Addr: to, Stride: size, Size: size, Site: site, Write: true}
	if isOwn(to) {
		far.Addr, far.Write = from, false
	}
	s.current.addCopy(far, int(bytes/size))
	s.copiedWords += bytes / size
	return true
}

// addCopy makes one loop of the copies of a tile's arrays, whose misses would overlap in the serial loop.
func (t *thread) addCopy(far memory.Stream, words int) {
	from := int32(len(t.streams))
	if t.tile > 0 {
		last := &t.steps[t.tile-1]
		arrays := t.streams[last.from:last.to]
		sameArray := slices.ContainsFunc(arrays, func(s memory.Stream) bool {
			return s.Write == far.Write && abs(int64(s.Addr-far.Addr)) < nearCopies*wordBytes*int64(words)
		})
		if !sameArray && len(arrays) < mostArrays && 8*abs(int64(words-last.trips)) <= int64(words) {
			t.streams = append(append(t.streams, arrays...), far)
			last.from, last.to, last.trips = from, int32(len(t.streams)), max(last.trips, words)
			return
		}
	}
	t.streams = append(t.streams, far)
	t.steps = append(t.steps, step{trips: words, from: from, to: from + 1, copies: true})
	t.tile = len(t.steps)
}
