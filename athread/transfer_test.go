package athread_test

import (
	"embed"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

//go:embed *_test.go
var source embed.FS

func counting(m *athread.MPE, name string, n int) *mem.Array[int32] {
	a := mem.New[int32](m, name, n)
	values := a.Host()
	for i := range values {
		values[i] = int32(i)
	}
	return a
}

func TestStridedDMAMovesExactlyItsBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		for range 200 {
			count, width := 1+random.IntN(20), 1+random.IntN(70)
			fromPitch, toPitch := width+random.IntN(50), width+random.IntN(50)
			fromAt, toAt := random.IntN(100), random.IntN(100)
			from, to := counting(m, "from", 2600), mem.New[int32](m, "to", 2600)
			get, put := from.Blocks(fromAt, count, width, fromPitch), to.Blocks(toAt, count, width, toPitch)
			n := count*width - random.IntN(width) // the last block may be short
			get.Size, put.Size = int64(4*n), int64(4*n)
			simtest.Launch(m, func(c *athread.CPE) {
				tile := athread.Local[int32](c, "tile", n)
				c.Get(tile.Span(0, n), get)
				c.Put(put, tile.Span(0, n))
			})
			want := make([]int32, to.Len())
			for i := range n {
				want[toAt+i/width*toPitch+i%width] = int32(fromAt + i/width*fromPitch + i%width)
			}
			if !slices.Equal(to.Host(), want) {
				t.Errorf("%d blocks of %d, pitches %d and %d: wrong data", count, width, fromPitch, toPitch)
			}
		}
	})
}

// exchange runs a kernel that leaves one value on each CPE, and checks them all.
func exchange(t *testing.T, kernel func(c *athread.CPE, own, got *mem.Array[int32], main mem.Span),
	want func(id int) int) {
	t.Helper()
	simtest.Run(t, cg.Config{}, source, func(m *athread.MPE) {
		ids, out := counting(m, "ids", 64), mem.New[int32](m, "out", 64)
		simtest.Launch(m, func(c *athread.CPE) {
			own, got := athread.Local[int32](c, "own", 1), athread.Local[int32](c, "got", 1)
			c.Get(own.Span(0, 1), ids.Span(c.ID(), 1))
			kernel(c, own, got, ids.Span(c.ID(), 1))
			c.Put(out.Span(c.ID(), 1), got.Span(0, 1))
		})
		for id, value := range out.Host() {
			if int(value) != want(id) {
				t.Errorf("CPE %d got %d, want %d", id, value, want(id))
			}
		}
	})
}

func TestRMAPutAndGet(t *testing.T) {
	exchange(t, func(c *athread.CPE, own, got *mem.Array[int32], _ mem.Span) {
		local, remote := c.Reply(), c.Reply()
		c.SyncArray()
		c.RMAPut((c.ID()+9)%64, got.Span(0, 1), own.Span(0, 1), local, remote)
		c.Wait(local, 1)
		c.Wait(remote, 1)
	}, func(id int) int { return (id + 64 - 9) % 64 })

	exchange(t, func(c *athread.CPE, own, got *mem.Array[int32], _ mem.Span) {
		local := c.Reply()
		c.SyncArray()
		c.RMAGet(63-c.ID(), got.Span(0, 1), own.Span(0, 1), local, athread.Reply{})
		c.Wait(local, 1)
		c.SyncArray()
		own.Set(c, 0, 0) // the barrier tells that the get is over
	}, func(id int) int { return 63 - id })
}

func TestBroadcastsReachTheirScopes(t *testing.T) {
	for scope, root := range map[athread.Scope]func(id int) int{
		athread.Array:  func(int) int { return 42 },
		athread.Row:    func(id int) int { return id/8*8 + 3 },
		athread.Column: func(id int) int { return 40 + id%8 },
	} {
		exchange(t, func(c *athread.CPE, own, got *mem.Array[int32], _ mem.Span) {
			arrived := c.Reply()
			c.SyncArray()
			if c.ID() == root(c.ID()) {
				c.RMABroadcast(scope, got.Span(0, 1), own.Span(0, 1), athread.Reply{}, arrived)
			}
			c.Wait(arrived, 1)
		}, root)

		exchange(t, func(c *athread.CPE, _, got *mem.Array[int32], main mem.Span) {
			arrived := c.Reply()
			c.SyncArray()
			if c.ID() == root(c.ID()) {
				c.IBroadcast(scope, got.Span(0, 1), main, arrived)
			}
			c.Wait(arrived, 1)
		}, root)
	}
}

func TestCollectivesTransposeAndBroadcast(t *testing.T) {
	const n = 64
	simtest.Run(t, cg.Config{}, source, func(m *athread.MPE) {
		from, transposed, spread := counting(m, "from", n*n), mem.New[int32](m, "transposed", n*n),
			mem.New[int32](m, "spread", n)
		simtest.Launch(m, func(c *athread.CPE) {
			row, column := athread.Local[int32](c, "row", n), athread.Local[int32](c, "column", n)
			c.Get(row.Span(0, n), from.Span(c.ID()*n, n))
			c.AllToAll(column.Span(0, n), row.Span(0, n))
			c.Put(transposed.Span(c.ID()*n, n), column.Span(0, n))
			c.BroadcastTogether(athread.Row, column.Span(0, 1), row.Span(0, 1), 3)
			c.Put(spread.Span(c.ID(), 1), column.Span(0, 1))
		})
		for i, got := range transposed.Host() {
			if want := int32(i%n*n + i/n); got != want {
				t.Fatalf("element %d of the transpose is %d, want %d", i, got, want)
			}
		}
		for id, got := range spread.Host() {
			if want := int32((id&^7 + 3) * n); got != want {
				t.Fatalf("CPE %d was sent %d, want %d", id, got, want)
			}
		}
	})
}

// A misaligned put takes longer than the aligned one behind it.
func TestASharedReplyWordCountsPutsInTheOrderOfIssue(t *testing.T) {
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		to := mem.New[int32](m, "to", 128)
		simtest.Launch(m, func(c *athread.CPE) {
			tile, sent := athread.Local[int32](c, "tile", 2), c.Reply()
			c.IPut(to.Span(1, 1), tile.Span(0, 1), sent)
			c.IPut(to.Span(64, 1), tile.Span(1, 1), sent)
			c.Wait(sent, 1)
			c.Get(tile.Span(0, 1), to.Span(100, 1))
			c.Wait(sent, 2)
		})
	})
}
