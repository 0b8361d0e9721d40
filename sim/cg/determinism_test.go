package cg_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// medley is a race-free program with a seeded mix of every kind of operation.
// It returns each CPE's time at the end of each launch.
func medley(t *testing.T, config cg.Config) (ends []engine.Time) {
	const part, launches = 8 << 10, 4
	simtest.Run(t, config, source, func(m *athread.MPE) {
		ranks := m.Groups() * m.CPEs()
		cached, moved := mem.New[uint8](m, "cached", ranks*8*part), mem.New[uint8](m, "moved", ranks*part)
		counter, lock := mem.New[int64](m, "counter", 1), athread.NewLock(m, "lock")
		ends = make([]engine.Time, launches*ranks)
		for launch := range launches {
			note := func(c *athread.CPE) { ends[launch*ranks+c.Rank()] = c.Sim().Now() }
			simtest.Launch(m, func(c *athread.CPE) {
				mix(c, launch, cached.Span(c.Rank()*8*part, 8*part), moved.Span(c.Rank()*part, part), counter, lock)
				note(c)
			})
		}
	})
	return ends
}

func mix(c *athread.CPE, launch int, cached, moved mem.Span, counter *mem.Array[int64], lock *athread.Lock) {
	random := rand.New(rand.NewPCG(uint64(launch), uint64(c.Rank())))
	buffer, reply := athread.Local[uint8](c, "buffer", int(moved.Size)).Span(0, int(moved.Size)), c.Reply()
	for round := range 3 {
		c.IGet(buffer, moved, reply)
		cached.Size = 8 * random.Int64N(8<<10)
		sweep(c, cached, float64(random.IntN(20)), random.IntN(2) == 0)
		c.Wait(reply, round+1)
		c.Put(moved, buffer)
		athread.Reduce(c, athread.Sum, 1)
		if launch%2 == 1 { // the other launches leave the groups apart
			athread.FetchAdd(c, counter, 0, 1)
			c.Lock(lock)
			c.Unlock(lock)
			c.SyncGroups()
		}
	}
}

func TestTheDepthOfRunAheadChangesNoTime(t *testing.T) {
	want := medley(t, cg.Config{Groups: 2, CPEs: 24, RunAhead: 1})
	for _, depth := range []int{2, 7, 256, 100000} {
		if got := medley(t, cg.Config{Groups: 2, CPEs: 24, RunAhead: depth}); !slices.Equal(got, want) {
			t.Errorf("depth %d ends at %v, depth 1 at %v", depth, slices.Max(got), slices.Max(want))
		}
	}
}

func TestTheNumberOfHostThreadsChangesNoTime(t *testing.T) {
	want := medley(t, cg.Config{Groups: 6, CPEs: 10, Threads: 1})
	for _, threads := range []int{2, 6} {
		if got := medley(t, cg.Config{Groups: 6, CPEs: 10, Threads: threads}); !slices.Equal(got, want) {
			t.Errorf("%d threads end at %v, one at %v", threads, slices.Max(got), slices.Max(want))
		}
	}
}

func TestABlockingDMATakesAsLongAsAStartAndAWait(t *testing.T) {
	const part = 8 << 10
	endsOf := func(blocking bool) (ends [64]engine.Time) {
		simtest.Run(t, cg.Config{}, source, func(m *athread.MPE) {
			cached, moved := mem.New[uint8](m, "cached", len(ends)*part), mem.New[uint8](m, "moved", len(ends)*part)
			simtest.Launch(m, func(c *athread.CPE) {
				random := rand.New(rand.NewPCG(1, uint64(c.Rank())))
				buffer, reply := athread.Local[uint8](c, "buffer", part), c.Reply()
				for round := range 40 {
					size := 4 + 4*random.IntN(part/8)
					ldm, main := buffer.Span(0, size), moved.Span(c.Rank()*part+4*random.IntN(part/8), size)
					switch put := random.IntN(2) == 0; {
					case blocking && put:
						c.Put(main, ldm)
					case blocking:
						c.Get(ldm, main)
					case put:
						c.IPut(main, ldm, reply)
					default:
						c.IGet(ldm, main, reply)
					}
					if !blocking {
						c.Wait(reply, round+1)
					}
					sweep(c, cached.Span(c.Rank()*part, 8*random.IntN(part/8)), 3, false)
				}
				ends[c.Rank()] = c.Sim().Now()
			})
		})
		return ends
	}
	if got, want := endsOf(true), endsOf(false); got != want || want[0] == 0 {
		t.Errorf("blocking transfers end at %v, the others at %v", got, want)
	}
}

func TestAnInterruptStopsAnEndlessKernelAndLeavesNoGoroutine(t *testing.T) {
	process, err := gofront.NewProcess(cg.Config{CPEs: 3}, source)
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	before := runtime.NumGoroutine()
	err = athread.Run(ctx, process, func(m *athread.MPE) {
		simtest.Launch(m, func(c *athread.CPE) {
			for {
				c.Overhead(1000)
				if c.Seconds() > 1e-3 {
					interrupt()
				}
			}
		})
	})
	if !errors.Is(err, context.Canceled) || runtime.NumGoroutine() > before+1 {
		t.Errorf("error %v, and %d goroutines after %d", err, runtime.NumGoroutine(), before)
	}
	where := process.Machine.Whereabouts()
	if where[0].File != "determinism_test.go" || where[len(where)-1].Message != "the MPE waits for the CPEs" {
		t.Errorf("whereabouts: %+v", where)
	}
}
