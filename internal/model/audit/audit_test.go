package audit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
)

// core is a subject that has only computed.
type core struct {
	stats    Stats
	computed engine.Time
}

func (c *core) Stats() *Stats         { return &c.stats }
func (c *core) StreamStats() []*Stats { return nil }
func (c *core) Locate()               {}
func (c *core) Computed() engine.Time { return c.computed }
func (c *core) Waited() engine.Time   { return 0 }
func (c *core) Now() engine.Time      { return c.computed }

func newAuditor(subject *core) *Auditor {
	c := chip.Default()
	controller := memory.NewController(c.Memory, memory.NewSpace(1), 0)
	return New(Setup{Subject: subject, Chip: c, CacheKB: 32, Controller: controller, WholeWrite: controller.Write})
}

func TestASketchCountsDifferentWords(t *testing.T) {
	for _, words := range []int64{1, 10, 300, 100_000} {
		var s Sketch
		for range 3 {
			s.add(memory.Range(1<<20, 8*words), 8)
		}
		if got := s.Distinct(); s.Words != 3*words || math.Abs(got/float64(words)-1) > 0.2 {
			t.Errorf("%d words, three times over, count as %d and %.0f different", words, s.Words, got)
		}
	}
}

func TestTheSpreadCacheKeepsTheLatestLines(t *testing.T) {
	const lines = 16
	c, random := newSpread(lines), rand.New(rand.NewPCG(1, 2))
	var latest []memory.Addr
	for range 5000 {
		addr := memory.Addr(1+random.IntN(3*lines)) * 256
		if _, hit := c.use(addr); hit != slices.Contains(latest, addr) {
			t.Fatalf("line %d: hit is %v after %v", addr, hit, latest)
		}
		latest = slices.Insert(slices.DeleteFunc(latest, func(a memory.Addr) bool { return a == addr }), 0, addr)
		latest = latest[:min(len(latest), lines)]
	}
}

func TestOnlyMoreStreamsThanWaysClash(t *testing.T) {
	const trips, perLine = 1024, 32
	for arrays, clash := range map[int]bool{4: false, 5: true} {
		var streams []memory.Stream
		for i := range arrays {
			streams = append(streams, memory.Stream{Addr: memory.Addr(i+1) << 20, Stride: 8, Size: 8})
		}
		var c core
		newAuditor(&c).BeginLoop(streams, trips, 1000)
		asIs, spread := c.stats.Traffic[AsIs].Misses, c.stats.Traffic[Spread].Misses
		if spread != int64(arrays*trips/perLine) || (asIs > spread) != clash {
			t.Errorf("%d arrays miss %d times, and %d when spread", arrays, asIs, spread)
		}
	}
}

func TestComputeHidesATransfer(t *testing.T) {
	span := dma.Span{Array: &memory.Allocation{Addr: 1 << 20}, Size: TileBytes}
	for _, compute := range []engine.Time{0, engine.Nanoseconds(100), engine.Nanoseconds(10_000)} {
		var c core
		a, stats := newAuditor(&c), &c.stats
		due := a.Issue(span, false)
		c.computed = compute
		a.Await(due)
		if want := max(a.dma.issue, stats.DMA[AsIssued].Alone-compute); stats.Exposed != want {
			t.Errorf("after %d ps of work it waits %d, not %d", compute, stats.Exposed, want)
		}
	}
}
