package athread_test

import (
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

var shapes = []cg.Config{{}, {CPEs: 1}, {CPEs: 5}, {CPEs: 13}, {CPEs: 24}, {Groups: 6}, {Groups: 2, CPEs: 9}}

// leavings has CPE r compute for r units of time and then sync, and returns when each left.
func leavings(t *testing.T, config cg.Config, sync func(*athread.CPE)) (left []int) {
	simtest.Run(t, config, source, func(m *athread.MPE) {
		left = make([]int, m.Groups()*m.CPEs())
		note := func(rank int, cycles float64) { left[rank] = int(cycles+0.5) / 10000 }
		simtest.Launch(m, func(c *athread.CPE) {
			start := c.Cycles()
			c.Overhead(10000 * c.Rank())
			sync(c)
			note(c.Rank(), c.Cycles()-start)
		})
	})
	return left
}

func TestSyncsHoldEachCPEUntilItsLastPartner(t *testing.T) {
	for name, c := range map[string]struct {
		sync func(*athread.CPE)
		last func(id int) int
	}{
		"row":      {func(c *athread.CPE) { c.SyncRow(0xff) }, func(id int) int { return id | 7 }},
		"half row": {func(c *athread.CPE) { c.SyncRow(0xf << (c.Column() & 4)) }, func(id int) int { return id | 3 }},
		"column":   {func(c *athread.CPE) { c.SyncColumn(0xff) }, func(id int) int { return id | 56 }},
		"pair":     {func(c *athread.CPE) { c.SyncPair(c.ID() ^ 9) }, func(id int) int { return max(id, id^9) }},
		"two rows": {func(c *athread.CPE) { (*cores.CPE)(c).SyncRange(c.ID()&^15, 16) }, func(id int) int {
			return id | 15
		}},
		"2 x 4": {func(c *athread.CPE) { c.SyncBlock(athread.Block{Rows: 2, Columns: 4}) }, func(id int) int {
			return id | 11
		}},
		"array": {(*athread.CPE).SyncArray, func(int) int { return 63 }},
	} {
		for id, left := range leavings(t, cg.Config{}, c.sync) {
			if left != c.last(id) {
				t.Errorf("%s: CPE %d left with CPE %d, want %d", name, id, left, c.last(id))
			}
		}
	}
	for _, shape := range shapes {
		if left := leavings(t, shape, (*athread.CPE).SyncGroups); slices.Min(left) != len(left)-1 {
			t.Errorf("%d CPEs in %d groups left at %v", shape.CPEs, shape.Groups, left)
		}
	}
}

func TestLocksAndAtomicsCountEveryCPE(t *testing.T) {
	for _, shape := range shapes {
		simtest.Run(t, shape, source, func(m *athread.MPE) {
			ranks := m.Groups() * m.CPEs()
			lock, guarded := athread.NewLock(m, "lock"), mem.New[int64](m, "guarded", 1)
			counter, tickets := mem.New[int64](m, "counter", 2), mem.New[int64](m, "tickets", ranks)
			winners := mem.New[int64](m, "winners", 1)
			simtest.Launch(m, func(c *athread.CPE) {
				c.Lock(lock)
				guarded.Set(c, 0, guarded.Get(c, 0)+1)
				c.Flush()
				c.Unlock(lock)
				tickets.Set(c, int(athread.FetchAdd(c, counter, 0, 1)), 1)
				athread.Await(c, counter, 0, int64(ranks))
				if athread.CompareAndSwap(c, counter, 1, 0, 1) {
					winners.Set(c, 0, winners.Get(c, 0)+1)
				}
			})
			if guarded.Host()[0] != int64(ranks) || slices.Min(tickets.Host()) != 1 || winners.Host()[0] != 1 {
				t.Errorf("%d CPEs: guarded %v, winners %v, tickets %v", ranks, guarded.Host(), winners.Host(),
					tickets.Host())
			}
		})
	}
}

func TestReduceGivesEveryCPETheResult(t *testing.T) {
	for _, shape := range shapes {
		simtest.Run(t, shape, source, func(m *athread.MPE) {
			n := m.CPEs()
			out := mem.New[int](m, "out", 3*m.Groups()*n)
			for range 2 {
				simtest.Launch(m, func(c *athread.CPE) {
					out.Set(c, 3*c.Rank(), athread.Reduce(c, athread.Sum, c.ID()+1))
					out.Set(c, 3*c.Rank()+1, athread.Reduce(c, athread.Max, c.ID()))
					out.Set(c, 3*c.Rank()+2, athread.Reduce(c, athread.Min, 100-c.ID()))
				})
			}
			want := slices.Repeat([]int{n * (n + 1) / 2, n - 1, 101 - n}, m.Groups()*n)
			if !slices.Equal(out.Host(), want) {
				t.Errorf("%d CPEs: %v", n, out.Host())
			}
		})
	}
}
