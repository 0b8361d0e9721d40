package mem_test

import (
	"embed"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

//go:embed *_test.go
var source embed.FS

const (
	elements   = 4096
	blockBytes = 128 // what the controller moves for any request
)

type (
	field  = *mem.Array[float64]
	kernel func(c *athread.CPE, x field)
)

// run runs a kernel on one CPE, and returns what it adds to the traffic of an empty one.
func run(t *testing.T, cacheKB int, k kernel) (bytes int64) {
	t.Helper()
	traffic := func(k kernel) (bytes int64) {
		simtest.Run(t, cg.Config{CPEs: 1, CacheKB: &cacheKB}, source, func(m *athread.MPE) {
			x := mem.New[float64](m, "x", elements)
			simtest.Launch(m, func(c *athread.CPE) { k(c, x) })
			bytes = m.Sim().Machine().MemoryBytes()
		})
		return bytes
	}
	return traffic(k) - traffic(func(*athread.CPE, field) {})
}

func sumEvery(stride int) kernel {
	return func(c *athread.CPE, x field) {
		loop, sum := c.Loop(elements/stride), 0.0
		xs := x.ReadEvery(loop, 0, stride)
		for i := range loop.Run() {
			sum += xs[i*stride]
		}
	}
}

func TestAStreamFetchesEachLineThatItTouchesOnce(t *testing.T) {
	line := chip.Default().Cache.LineBytes
	for stride, lines := range map[int]int{1: elements * 8 / line, 4: elements * 8 / line, 128: elements / 128} {
		got := run(t, 32, sumEvery(stride))
		if want := int64(lines * line); got != want {
			t.Errorf("a stride of %d moves %d bytes, want %d", stride, got, want)
		}
	}
}

func TestWithNoCacheEachLoadAndStoreIsARequest(t *testing.T) {
	const trips = 100
	for name, c := range map[string]struct {
		requests int64
		kernel   kernel
	}{
		"an update": {2 * trips, func(c *athread.CPE, x field) {
			loop := c.Loop(trips)
			xs := x.Update(loop, 0)
			for i := range loop.Run() {
				xs[i]++
			}
		}},
		"a three-point stencil": {4 * trips, func(c *athread.CPE, x field) {
			loop := c.Loop(trips)
			in, out := x.ReadN(loop, 0, trips+2), x.Write(loop, 1000)
			for i := range loop.Run() {
				out[i] = in[i] + in[i+1] + in[i+2]
			}
		}},
		"two constants, held in registers": {2 + trips, func(c *athread.CPE, x field) {
			loop := c.Loop(trips)
			constants, out := x.ReadN(loop, 0, 2), x.Write(loop, 1000)
			for i := range loop.Run() {
				out[i] = constants[0] * constants[1]
			}
		}},
		"a Get and a Set": {2, func(c *athread.CPE, x field) { x.Set(c, 1, x.Get(c, 0)) }},
	} {
		got := run(t, 0, c.kernel)
		if got != c.requests*blockBytes {
			t.Errorf("%s makes %d requests, want %d", name, got/blockBytes, c.requests)
		}
	}
}

func TestALoopInLDMTakesItsArithmetic(t *testing.T) {
	cpe := chip.Default().CPE
	kernel := func(c *athread.CPE, cycles field) {
		x := athread.Local[float64](c, "x", elements)
		filling := c.Loop(elements)
		ones := x.Write(filling, 0)
		for i := range filling.Run() {
			ones[i] = 1
		}
		start := c.Cycles()
		loop, product := c.Loop(elements), 1.0
		xs := x.Read(loop, 0)
		for i := range loop.Run() {
			product *= xs[i]
		}
		x.Set(c, 0, product)
		cycles.Set(c, 0, c.Cycles()-start)

		start, loop = c.Cycles(), c.Loop(elements)
		xs = x.Update(loop, 0)
		for i := range loop.Run() {
			xs[i] = 1 / xs[i]
		}
		cycles.Set(c, 1, c.Cycles()-start)

		start, loop = c.Cycles(), c.Loop(elements)
		xs = x.Update(loop, 0)
		for i := range loop.SIMD() {
			xs[i] = 1 / xs[i]
		}
		cycles.Set(c, 2, c.Cycles()-start)
	}
	var chained, scalar, vector float64
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		cycles := mem.New[float64](m, "cycles", 3)
		simtest.Launch(m, func(c *athread.CPE) { kernel(c, cycles) })
		chained, scalar, vector = cycles.Float(0), cycles.Float(1), cycles.Float(2)
	})
	simtest.Near(t, "a chain of products", chained,
		float64(elements*max(cpe.FloatCycles, 1+cpe.BranchCycles+cpe.LoadCycles)), 0.01)
	simtest.Near(t, "the gain from vectors", scalar/vector,
		float64(cpe.VectorLanes*cpe.DivCycles)/float64(chip.Default().Vector.DivCycles), 0.15)
}

func TestAWaitLoopThatIsEnteredVeryOftenIsNoDeadlock(t *testing.T) {
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		ready := mem.New[int32](m, "ready", 1)
		ready.Host()[0] = 1
		simtest.Launch(m, func(c *athread.CPE) {
			for range 200_000 {
				for ready.Get(c, 0) == 0 {
					continue
				}
			}
		})
	})
}

func TestAMisuseIsAFindingThatNamesIt(t *testing.T) {
	for want, k := range map[string]kernel{
		`elements 4096 to 4096 are outside "x"`: func(c *athread.CPE, x field) { x.Set(c, elements, 1) },
		`elements 1 to 4096 are outside "x"`:    func(c *athread.CPE, x field) { x.Read(c.Loop(elements), 1) },
		`the stride through "x" is -1`:          func(c *athread.CPE, x field) { x.ReadEvery(c.Loop(2), 9, -1) },
		"for a loop that it never ran":          func(c *athread.CPE, x field) { x.Read(c.Loop(2), 0) },
		"calls Host":                            func(_ *athread.CPE, x field) { x.Host() },
		"while an earlier one has lent": func(c *athread.CPE, x field) {
			x.Read(c.Loop(2), 0)
			c.Loop(2)
		},
		"an earlier trip of the same vector writes": func(c *athread.CPE, x field) {
			loop := c.Loop(100)
			from, to := x.Read(loop, 0), x.Write(loop, c.ID()+2)
			for i := range loop.SIMD() {
				to[i] = from[i]
			}
		},
	} {
		findings := simtest.Try(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
			x := mem.New[float64](m, "x", elements)
			simtest.Launch(m, func(c *athread.CPE) { k(c, x) })
		})
		if len(findings) != 1 || findings[0].Severity != finding.Error || !strings.Contains(findings[0].Message, want) {
			t.Errorf("want %q, got %+v", want, findings)
		}
	}
}
