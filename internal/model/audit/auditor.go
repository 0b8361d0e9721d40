package audit

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/chip"
)

// usualCacheKB stands in for the cache of a CPE that has none, to tell what DMA would have to move.
const usualCacheKB = 32

// Auditor follows one core.
type Auditor struct {
	subject         Subject
	clock, cpeClock engine.Clock
	cpe             pipeline.Model
	inLoop          bool
	onMPE           bool
	controller      *memory.Controller
	// The service of a line's fill, and of a whole block written.
	fill, write engine.Time
	lineBytes   int64

	shadows []*shadow
	spread  *spread
	dma     dmaTimer
	locks   []heldLock

	// What is being charged. A stream may have statistics of its own.
	stats       *Stats
	streamStats []*Stats
	streams     []memory.Stream
	single      [1]memory.Stream
}

// Subject is what an auditor can see of its core. It can change nothing there.
type Subject interface {
	// Stats is where the piece of the program that the core is in is noted.
	Stats() *Stats
	// StreamStats is nil, or has one for each stream of the present loop.
	StreamStats() []*Stats
	// Locate brings Stats up to date outside a loop.
	Locate()
	Computed() engine.Time
	Waited() engine.Time
	// Now is right only while the core has not run ahead.
	Now() engine.Time
}

// Setup is the core that an Auditor follows. The MPE's is given a CPE's cache and write service.
type Setup struct {
	Subject    Subject
	Chip       chip.Chip
	CacheKB    int
	OnMPE      bool
	Controller *memory.Controller
	WholeWrite engine.Time
}

// New returns the auditor of a core.
func New(s Setup) *Auditor {
	p := s.Chip.Cache
	blocks := engine.Time((p.LineBytes + memory.BlockBytes - 1) / memory.BlockBytes)
	a := &Auditor{
		onMPE: s.OnMPE, controller: s.Controller, lineBytes: int64(p.LineBytes),
		fill: blocks*s.Controller.Read + engine.Nanoseconds(p.FillSetupNS), write: s.WholeWrite,
		spread:  newSpread(cmp.Or(s.CacheKB, usualCacheKB) << 10 / p.LineBytes),
		dma:     newDMATimer(s),
		subject: s.Subject, cpe: pipeline.OfCPE(s.Chip, s.CacheKB > 0),
		clock: engine.Gigahertz(s.Chip.CPE.ClockGHz), cpeClock: engine.Gigahertz(s.Chip.CPE.ClockGHz),
	}
	if s.OnMPE {
		a.clock = engine.Gigahertz(s.Chip.MPE.ClockGHz)
	}
	for kind, kb := range [caches]int{AsIs: s.CacheKB, Larger: LargerKB(p, s.CacheKB), Unlocked: s.CacheKB} {
		if kb > 0 && (Cache(kind) == AsIs || !s.OnMPE) {
			lines := cache.New(kb<<10, p.LineBytes, p.Ways)
			a.shadows = append(a.shadows, &shadow{Cache: lines, auditor: a, kind: Cache(kind)})
		}
	}
	return a
}

// LargerKB is the next size of cache that the chip offers, or 0.
func LargerKB(p chip.Cache, kb int) int {
	for _, size := range []int{p.SmallKB, p.LargeKB} {
		if size > kb {
			return size
		}
	}
	return 0
}

// BeginLoop follows a loop that computes for that long. Until EndLoop, its accesses are not followed again.
func (a *Auditor) BeginLoop(streams []memory.Stream, trips int, computing engine.Time) {
	a.stats, a.streamStats, a.streams = a.subject.Stats(), a.subject.StreamStats(), streams
	a.inLoop = true
	start := a.subject.Computed()
	for _, s := range a.shadows {
		s.walking = true
		s.Walk(streams, trips, s)
	}
	a.walkSpread(trips, start, start+computing)
	if a.onMPE {
		a.survey(trips)
	}
}

// InLoop reports whether the core is between BeginLoop and EndLoop.
func (a *Auditor) InLoop() bool { return a.inLoop }

// EndLoop undoes BeginLoop.
func (a *Auditor) EndLoop() { a.inLoop = false }

// Access follows one load or store of main memory.
func (a *Auditor) Access(access memory.Stream) {
	if a.inLoop {
		return
	}
	stats, now := a.subject.Stats(), a.subject.Computed()
	a.stats, a.streamStats, a.streams = stats, nil, append(a.single[:0], access)
	for _, s := range a.shadows {
		s.walking = false
		s.Access(access.Addr, access.Size, access.Write, s)
	}
	f := memory.Range(access.Addr, access.Size)
	for line := a.lineOf(f.Addr); line < f.End(); line += memory.Addr(a.lineBytes) {
		a.enter(0, line, f, now)
	}
	if a.onMPE && access.Write {
		stats.Written.add(f, 0)
	}
}

// Flush follows the emptying of the core's cache.
func (a *Auditor) Flush() {
	a.subject.Locate()
	stats := a.subject.Stats()
	for _, s := range a.shadows {
		if s.kind != Unlocked || len(a.locks) == 0 {
			s.Flush(func(_ memory.Addr, dirty uint64) { stats.Traffic[s.kind].Service += a.writeService(dirty) })
		}
	}
	a.spread.empty()
}

// survey notes what tells how a loop of the MPE's would divide among CPEs.
func (a *Auditor) survey(trips int) {
	writes := slices.ContainsFunc(a.streams, func(s memory.Stream) bool { return s.Write })
	for i := range a.streams {
		a.statsOf(i).Edges = Traffic{}
	}
	for i, s := range a.streams {
		stats := a.statsOf(i)
		stats.Edges.Add(Traffic{1, a.fill})
		if s.Write {
			stats.Edges.Service += 2 * a.controller.Partial
			stats.Written.add(s.Footprint(trips), s.Stride)
		} else if !writes {
			stats.Read.add(s.Footprint(trips), s.Stride)
		}
	}
}

func (a *Auditor) statsOf(stream int) *Stats {
	if a.streamStats != nil {
		return a.streamStats[stream]
	}
	return a.stats
}

func (a *Auditor) lineOf(addr memory.Addr) memory.Addr { return addr &^ memory.Addr(a.lineBytes-1) }

func (a *Auditor) writeService(dirty uint64) (service engine.Time) {
	for ; dirty != 0; dirty >>= 32 {
		service += a.controller.WriteService(uint32(dirty), a.write)
	}
	return service
}
