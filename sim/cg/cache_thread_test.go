package cg_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/sim/cg"
)

// serialResult is all that some work of the MPE has come to.
type serialResult struct {
	times    []engine.Time
	usage    cg.Usage
	counters [8]cg.Counters
	traffic  int64
}

// serialMedley has the MPE do a seeded mix of all that can be queued. It counts the gathers that were.
func serialMedley(t *testing.T, seed uint64, queued bool) (r serialResult, queuedGathers int) {
	const span = 8 << 20
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(mpe *athread.MPE) {
		m, c, random := mpe.Process().Machine, mpe.Sim(), rand.New(rand.NewPCG(seed, 0))
		start, own := m.Memory.Reserve(2*span)+span/2, c.Counters
		c.Locate = nil
		anywhere := func() memory.Addr { return start + 8*memory.Addr(random.IntN(span>>(3+3*random.IntN(4)))) }
		if queued {
			m.AllowCacheThread()
		}
		for step := range 6000 {
			if step%500 == 0 {
				m.QueueAccesses()
			}
			c.Counters = &r.counters[random.IntN(len(r.counters))]
			switch choice := random.IntN(4000); {
			case choice == 0:
				r.times = append(r.times, c.Now())
			case choice < 1600:
				c.Access(0, anywhere(), 1<<random.IntN(10), random.IntN(2) == 0)
				c.Work(engine.Time(random.IntN(5000)), 1)
			default:
				c.Prefetch(random.IntN(3) == 0)
				c.Overlap(engine.Time(random.IntN(40000)), random.IntN(5) == 0)
				randomLoop(c, random, anywhere, r.counters[:])
				c.Prefetch(false)
				if randomGather(c, random, anywhere) {
					queuedGathers++
				}
				c.EndOverlap()
			}
		}
		r.times = append(r.times, c.Now())
		r.usage, r.traffic, c.Counters = c.Usage, m.MemoryBytes(), own
	})
	return r, queuedGathers
}

func randomLoop(c *cg.Core, random *rand.Rand, anywhere func() memory.Addr, counters []cg.Counters) {
	var streams []memory.Stream
	var lines []*cg.Counters
	for i := range 1 + random.IntN(6) {
		stride := []int64{0, 8, 8, -8, 24, 1024}[random.IntN(6)]
		streams = append(streams, memory.Stream{Addr: anywhere(), Stride: stride, Size: 8, Write: i == 1})
		lines = append(lines, &counters[i])
	}
	trips, before := 1<<random.IntN(9), c.Counters
	if random.IntN(4) > 0 {
		lines = nil
	}
	c.LoopOverLines(float64(trips*random.IntN(30)), 1, trips, streams, lines)
	c.Counters = before
}

func randomGather(c *cg.Core, random *rand.Rand, anywhere func() memory.Addr) (queued bool) {
	loads, work := make([]uint64, random.IntN(20)), engine.Time(random.IntN(9000))
	for i := range loads {
		loads[i] = uint64(anywhere())
	}
	if c.QueueGather(0, loads, 8, work) {
		return true
	}
	for at := 0; at < len(loads); at++ {
		hits := c.GatherHits(0, 0, loads[at:], 8)
		at += hits
		c.Gather(work * engine.Time(hits+1))
		if at < len(loads) {
			c.Access(0, memory.Addr(loads[at]), 8, false)
		}
	}
	return false
}

func TestTheCacheThreadChangesNothing(t *testing.T) {
	for seed := range uint64(4) {
		want, _ := serialMedley(t, seed, false)
		got, queued := serialMedley(t, seed, true)
		if queued < 1000 || want.usage.Misses == 0 {
			t.Fatalf("seed %d shows nothing: %d gathers were queued, and %d lines missed",
				seed, queued, want.usage.Misses)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d gives\n%+v\nwith the thread, and without it\n%+v", seed, got, want)
		}
	}
}
