package audit

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
)

// usualCacheKB stands in for the cache of a CPE that has none, to tell what DMA would have to move.
const usualCacheKB = 32

// Auditor follows one core.
type Auditor struct {
	onMPE      bool
	controller *memory.Controller
	// The service of a line's fill, and of a whole block written.
	fill, write engine.Time
	lineBytes   int64

	shadows []*shadow
	spread  *spread
	dma     pacer
	locks   []heldLock

	// What is being charged. A stream may have statistics of its own.
	stats       *Stats
	streamStats []*Stats
	streams     []memory.Stream
	single      [1]memory.Stream
}

// Setup is the core that an Auditor follows. The MPE's is given a CPE's cache and write service.
type Setup struct {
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
		spread: newSpread(cmp.Or(s.CacheKB, usualCacheKB) << 10 / p.LineBytes),
		dma:    newPacer(s),
	}
	for kind, kb := range [caches]int{AsIs: s.CacheKB, Larger: LargerKB(p, s.CacheKB), Unlocked: s.CacheKB} {
		if kb > 0 && (Cache(kind) == AsIs || !s.OnMPE) {
			a.shadows = append(a.shadows, &shadow{Cache: cache.New(kb<<10, p.LineBytes, p.Ways), auditor: a, kind: Cache(kind)})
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

// Loop follows a loop that takes from start to end of the core's compute time.
// Sheets is nil, or has one for each stream.
func (a *Auditor) Loop(stats *Stats, streamStats []*Stats, streams []memory.Stream, trips int, start, end engine.Time) {
	a.stats, a.streamStats, a.streams = stats, streamStats, streams
	for _, s := range a.shadows {
		s.walking = true
		s.Walk(streams, trips, s)
	}
	a.walkSpread(trips, start, end)
	if a.onMPE {
		a.survey(trips)
	}
}

// Access follows one load or store of main memory.
func (a *Auditor) Access(stats *Stats, access memory.Stream, now engine.Time) {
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
func (a *Auditor) Flush(stats *Stats) {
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
		a.sheetOf(i).Edges = Traffic{}
	}
	for i, s := range a.streams {
		stats := a.sheetOf(i)
		stats.Edges.Add(Traffic{1, a.fill})
		if s.Write {
			stats.Edges.Service += 2 * a.controller.Partial
			stats.Written.add(s.Footprint(trips), s.Stride)
		} else if !writes {
			stats.Read.add(s.Footprint(trips), s.Stride)
		}
	}
}

func (a *Auditor) sheetOf(stream int) *Stats {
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

type heldLock struct {
	stats *Stats
	since engine.Time
}

// Locked notes that the core has taken a lock, after sleeping that long.
func (a *Auditor) Locked(stats *Stats, waited, now engine.Time) {
	stats.Lock.Entries++
	stats.Lock.Waited += waited
	a.locks = append(a.locks, heldLock{stats, now})
}

// Unlocked notes that it has opened one.
func (a *Auditor) Unlocked(now engine.Time) {
	if last := len(a.locks) - 1; last >= 0 {
		a.locks[last].stats.Lock.Held += now - a.locks[last].since
		a.locks = a.locks[:last]
	}
}
