package gomp_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

type chunk struct{ from, to, thread int }

// chunksOf runs two loops back to back with no barrier, and returns the second's chunks in order.
func chunksOf(m *athread.MPE, omp regions, lo, hi int, schedule gomp.Clause) (chunks []chunk) {
	n := max(hi-lo, 0)
	ends, threads := mem.New[int](m, "ends", n), mem.New[int](m, "threads", n)
	omp.Target(func(th *gomp.Thread) {
		th.For(0, 50, func(i int) { th.Overhead(100 * i) }, schedule, gomp.NoWait)
		th.ForRange(lo, hi, func(from, to int) {
			ends.Set(th, from-lo, to-lo) // two threads with one chunk would race here
			threads.Set(th, from-lo, th.ID())
		}, schedule)
	})
	for from, to := range ends.Host() {
		if to > 0 {
			chunks = append(chunks, chunk{from, to, threads.Host()[from]})
		}
	}
	return chunks
}

func TestSchedulesCoverEveryTripOnceInChunksOfTheirShape(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 12 {
		run(t, cg.Config{Groups: 1 + random.IntN(2), CPEs: 1 + random.IntN(64)}, func(m *athread.MPE, omp regions) {
			threads := m.Groups() * m.CPEs()
			lo, n, tile := random.IntN(20)-10, random.IntN(700)-20, 1+random.IntN(9)
			for name, c := range map[string]struct {
				schedule gomp.Clause
				right    func(i int, c chunk) bool
			}{
				"blocks": {gomp.Static(0), func(i int, c chunk) bool {
					return c.thread == i && (c.to-c.from == n/threads || c.to-c.from == n/threads+1)
				}},
				"static": {gomp.Static(tile), func(i int, c chunk) bool {
					return c.thread == i%threads && c.to == min(c.from+tile, n)
				}},
				"dynamic": {gomp.Dynamic(tile), func(_ int, c chunk) bool { return c.to == min(c.from+tile, n) }},
				"guided": {gomp.Guided(tile), func(_ int, c chunk) bool {
					return c.to == min(c.from+max(tile, (n-c.from+threads-1)/threads), n)
				}},
			} {
				covered := 0
				for i, got := range chunksOf(m, omp, lo, lo+n, c.schedule) {
					if got.from != covered || !c.right(i, got) {
						t.Errorf("%s, %d trips, %d threads, tile %d: chunk %d is %+v", name, n, threads, tile, i, got)
					}
					covered = got.to
				}
				if covered != max(n, 0) {
					t.Errorf("%s covered %d of %d trips", name, covered, n)
				}
			}
		})
	}
}

func TestDynamicBeatsStaticOnUnevenWorkAndLosesOnTinyTrips(t *testing.T) {
	run(t, cg.Config{}, func(m *athread.MPE, omp regions) {
		times := func(work func(i int) int) (seconds []float64) {
			for _, schedule := range []gomp.Clause{gomp.Static(0), gomp.Dynamic(1)} {
				start := m.Seconds()
				omp.Target(func(th *gomp.Thread) {
					th.For(0, 640, func(i int) {
						instructions := work(i)
						th.Overhead(instructions)
					}, schedule)
				})
				seconds = append(seconds, m.Seconds()-start)
			}
			return seconds
		}
		uneven, tiny := times(func(i int) int { return 1_000_000 / (1 + i) }), times(func(int) int { return 1 })
		if slices.IsSorted(uneven) || !slices.IsSorted(tiny) {
			t.Errorf("static and dynamic: %v when uneven, %v when tiny", uneven, tiny)
		}
	})
}
