package cesm

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/mem"
)

// dmaQueue counts the transfers of one buffer, so as to wait for them all.
type dmaQueue struct {
	arrived, left athread.Reply
	gets, puts    int
}

func newDMAQueue(c *athread.CPE) *dmaQueue { return &dmaQueue{arrived: c.Reply(), left: c.Reply()} }

func (q *dmaQueue) get(c *athread.CPE, ldm, main mem.Span) {
	c.IGet(ldm, main, q.arrived)
	q.gets++
}

func (q *dmaQueue) put(c *athread.CPE, main, ldm mem.Span) {
	c.IPut(main, ldm, q.left)
	q.puts++
}

func (q *dmaQueue) waitForGets(c *athread.CPE) { c.Wait(q.arrived, q.gets) }
func (q *dmaQueue) waitForPuts(c *athread.CPE) { c.Wait(q.left, q.puts) }

// tileBuffer is room in LDM for one tile of a kernel's work, and the three things to do with it.
type tileBuffer interface {
	fetch(c *athread.CPE, q *dmaQueue, tile int)
	compute(c *athread.CPE, tile int)
	store(c *athread.CPE, q *dmaQueue, tile int)
}

// doubleBuffer deals the tiles to all CPEs in turn. While a CPE computes in one
// buffer, the other's results are leaving and its next inputs are arriving.
func doubleBuffer(c *athread.CPE, tiles int, buffers [2]tileBuffer) {
	queues := [2]*dmaQueue{newDMAQueue(c), newDMAQueue(c)}
	if c.Rank() < tiles {
		buffers[0].fetch(c, queues[0], c.Rank())
	}
	for tile, side := c.Rank(), 0; tile < tiles; tile, side = tile+c.Ranks(), 1-side {
		if next := tile + c.Ranks(); next < tiles {
			buffers[1-side].fetch(c, queues[1-side], next)
		}
		queues[side].waitForGets(c)
		queues[side].waitForPuts(c)
		buffers[side].compute(c, tile)
		buffers[side].store(c, queues[side], tile)
	}
	queues[0].waitForPuts(c)
	queues[1].waitForPuts(c)
}

// tiling cuts a run of items into tiles.
type tiling struct{ items, size int }

// fitTiles makes the tiles as large as two buffers can be in the free LDM, at
// fixed plus perItem float64s each. But it leaves every CPE a few, for a CPE's
// first tile cannot arrive behind computing, and the last round may be short.
func fitTiles(c *athread.CPE, items, fixed, perItem int) tiling {
	const (
		rounds = 4
		spare  = 4096 // bytes, for reply words and alignment
	)
	room := (c.FreeLDM()-spare)/(2*8) - fixed
	return tiling{items: items, size: max(min(room/perItem, items/(rounds*c.Ranks())), 1)}
}

func (t tiling) tiles() int { return (t.items + t.size - 1) / t.size }

func (t tiling) extent(tile int) (first, count int) {
	return tile * t.size, min(t.size, t.items-tile*t.size)
}
