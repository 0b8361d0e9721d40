package cg_test

import (
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

// mpeStall is the nanoseconds that the MPE waits for memory, with caches that start empty.
func mpeStall(t *testing.T, p chip.Chip, work func(c *cg.Core, at memory.Addr)) (ns float64) {
	t.Helper()
	simtest.Run(t, cg.Config{Chip: p, CPEs: 1}, source, func(m *athread.MPE) {
		at, before := m.Process().Machine.Memory.Reserve(64<<20), m.Sim().Usage.Memory
		work(m.Sim(), at)
		ns = float64(m.Sim().Usage.Memory-before) / float64(engine.Nanoseconds(1))
	})
	return ns
}

func TestTheMPEsMissesOverlapByTheirDistanceAndDependence(t *testing.T) {
	const lines, reach = 1000, 40
	p := chip.Default()
	miss, most := p.Host.MissNS, p.Host.MissesInFlight
	for _, c := range []struct {
		name               string
		stride, cycles     int64 // of a trip
		chases, prefetches bool
		want               float64
	}{
		{"a dense stream", 8, 4, false, false, miss},
		{"two misses in the window", 128, reach / 2, false, false, miss / 2},
		{"more than can be in flight", 128, 1, false, false, miss / most},
		{"a list", 128, 1, true, false, miss},
		{"a prefetched stream", 8, 4, false, true, miss - 16*4/p.MPE.ClockGHz},
	} {
		got := mpeStall(t, p, func(mpe *cg.Core, at memory.Addr) {
			trips := lines * 128 / c.stride
			mpe.Overlap(mpe.Clock.Cycles(reach), c.chases)
			mpe.Prefetch(c.prefetches)
			mpe.Loop(float64(trips*c.cycles), 0, int(trips), []memory.Stream{{Addr: at, Stride: c.stride, Size: 8}})
		})
		simtest.Near(t, c.name, got/lines, c.want, 0.01)
	}
	for gathers, want := range map[bool]float64{false: miss, true: miss / 2} {
		got := mpeStall(t, p, func(mpe *cg.Core, at memory.Addr) {
			mpe.Overlap(mpe.Clock.Cycles(reach), false)
			for i := range memory.Addr(lines) {
				if gathers {
					mpe.Gather(mpe.Clock.Cycles(reach / 2))
				}
				mpe.Access(0, at+i*128, 8, false)
				mpe.Compute(reach/2, 0)
			}
		})
		simtest.Near(t, "single loads", got/lines, want, 0.01)
	}
}

func TestAColumnWalkPaysForEachPageBeyondTheTLB(t *testing.T) {
	p, err := chip.Load("sw26010")
	if err != nil {
		t.Fatal(err)
	}
	page := int64(p.Host.PageKB << 10)
	perPage := func(pages int) float64 {
		walks := func(n int) float64 {
			return mpeStall(t, p, func(mpe *cg.Core, at memory.Addr) {
				for column := range memory.Addr(n) {
					mpe.Loop(0, 0, 2*pages, []memory.Stream{{Addr: at + 128*column, Stride: page / 2, Size: 8}})
				}
			})
		}
		return (walks(2) - walks(1)) / float64(pages)
	}
	simtest.Near(t, "pages that it holds", perPage(200), 2*p.Host.MissNS/p.Host.MissesInFlight, 0.02)
	simtest.Near(t, "too many", perPage(400), p.Host.TLBMissNS+p.Memory.ReadNS, 0.01)
}

func TestUncachedAccessesOpenARowAndWriteInPart(t *testing.T) {
	const trips = 200
	p := chip.Default().Memory
	each := func(stride int64, write bool) float64 {
		return nanoseconds(t, cg.Config{CacheKB: new(0)}, trips*128, func(c *athread.CPE, _, main mem.Span) {
			c.Sim().Loop(0, 0, trips, []memory.Stream{{Addr: main.Addr(), Stride: stride, Size: 8, Write: write}})
		}) / trips / chip.CPEs
	}
	simtest.Near(t, "loads", each(128, false), p.RowNS+p.ReadNS, 0.02)
	simtest.Near(t, "stores", each(128, true), p.RowNS+p.PartialNS, 0.02)
	simtest.Near(t, "loads of one block", each(0, false), p.ReadNS, 0.02)
}

func TestCodeThatWasPushedOutIsFetchedAgain(t *testing.T) {
	const rounds, bytes = 10, 4 << 10
	p := chip.Default().Code
	cycle := func(stretches int) float64 {
		return nanoseconds(t, cg.Config{CPEs: 1}, 8, func(c *athread.CPE, _, _ mem.Span) {
			stamps := make([]int64, stretches)
			for i := range rounds * stretches {
				c.Sim().Fetch(&stamps[i%stretches], bytes)
			}
		})
	}
	fit := p.KB << 10 / bytes
	simtest.Near(t, "code that fits", cycle(fit), 0, 0)
	simtest.Near(t, "one stretch more", cycle(fit+1), float64((rounds-1)*(fit+1)*bytes/128)*p.MissNS, 1e-3)
}
