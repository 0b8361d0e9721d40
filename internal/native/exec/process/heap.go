package process

import (
	"github.com/google/btree"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/finding"
)

const (
	// openStep is how much of a heap's addresses are made usable at a time.
	openStep = 1 << 20
	// dropBytes is the size from which a freed block's pages go back to the host.
	dropBytes  = 32 << 20
	treeDegree = 16
)

// block is an allocation, or a hole between them. Like a Go workload's arrays,
// allocations are aligned to 256 bytes, and that many lie unused after each.
type block struct {
	layout.Area        // all that it takes
	bytes       uint64 // what was asked for
	free        bool
	segment     segment
	explicit    bool             // it comes from _sw_xmalloc
	caller      uint64           // the return address of the call that allocated it
	at          finding.Position // if that is not in the user's code
}

// heap places slabs and large blocks. Its books lie outside the program's reach.
type heap struct {
	slabs   layout.Area
	pitches []uint64 // of the blocks in each slab

	blocks  *btree.BTreeG[block] // by address, with no gaps
	holes   *btree.BTreeG[layout.Area]
	touched uint64 // from here on the heap is closed, and so all zeros
	used    uint64
}

func byAddress(a, b block) bool { return a.Start < b.Start }

func bySize(a, b layout.Area) bool {
	return a.Bytes < b.Bytes || a.Bytes == b.Bytes && a.Start < b.Start
}

// emptyHeap has no slabs, and no room until it is given a hole.
func emptyHeap() *heap {
	return &heap{blocks: btree.NewG(treeDegree, byAddress), holes: btree.NewG(treeDegree, bySize)}
}

func newHeap(a layout.Area) *heap {
	h := emptyHeap()
	h.slabs = layout.Slabs(a)
	h.touched = h.slabs.End()
	h.addHole(between(h.slabs.End(), a.End()))
	return h
}

func footprint(bytes uint64) uint64 { return roundUp(bytes, memory.Alignment) + memory.Alignment }

// place takes the smallest hole that has room.
func (h *heap) place(b block, alignment uint64) (placed block, ok bool) {
	alignment = roundUp(max(alignment, 1), memory.Alignment)
	b.Bytes = footprint(b.bytes)
	var hole layout.Area
	h.holes.AscendGreaterOrEqual(layout.Area{Bytes: b.Bytes + alignment - memory.Alignment}, func(a layout.Area) bool {
		hole, ok = a, true
		return false
	})
	b.Start = roundUp(hole.Start, alignment)
	if ok {
		h.fill(hole, b)
	}
	return b, ok
}

// fill puts b in a hole, and leaves what is left on each side as holes.
func (h *heap) fill(hole layout.Area, b block) {
	h.holes.Delete(hole)
	h.addHole(between(hole.Start, b.Start))
	h.addHole(between(b.End(), hole.End()))
	h.blocks.ReplaceOrInsert(b)
	h.used += b.Bytes
}

func (h *heap) addHole(a layout.Area) {
	if a.Bytes > 0 {
		h.blocks.ReplaceOrInsert(block{Area: a, free: true})
		h.holes.ReplaceOrInsert(a)
	}
}

// remove returns the hole that b has become, together with those beside it.
func (h *heap) remove(b block) layout.Area {
	hole := b.Area
	h.blocks.Delete(b)
	for _, addr := range [...]uint64{b.Start - 1, b.End()} {
		if next, ok := h.find(addr); ok && next.free {
			h.blocks.Delete(next)
			h.holes.Delete(next.Area)
			hole = between(min(hole.Start, next.Start), max(hole.End(), next.End()))
		}
	}
	h.addHole(hole)
	h.used -= b.Bytes
	return hole
}

// resize changes a block's size where it is, if there is room.
func (h *heap) resize(b block, bytes uint64) (block, bool) {
	hole := h.remove(b)
	ok := footprint(bytes) <= hole.End()-b.Start
	if ok {
		b.bytes, b.Bytes = bytes, footprint(bytes)
	}
	h.fill(hole, b)
	return b, ok
}

// find returns the block or hole that holds addr.
func (h *heap) find(addr uint64) (b block, ok bool) {
	h.blocks.DescendLessOrEqual(block{Area: layout.Area{Start: addr}}, func(found block) bool {
		b, ok = found, found.Holds(addr)
		return false
	})
	return b, ok
}

// findSmall returns the small block that holds addr.
func (h *heap) findSmall(addr uint64) (block, bool) {
	slab := (addr - h.slabs.Start) / loader.SlabBytes
	if slab >= uint64(len(h.pitches)) {
		return block{}, false
	}
	start := addr - addr%loader.SlabBytes%h.pitches[slab]
	header := At[loader.Header](start)
	b := block{
		Area: between(start+loader.HeaderBytes, start+h.pitches[slab]), bytes: uint64(header.Bytes),
		caller: header.Site,
	}
	return b, header.Live == loader.Live && b.Holds(addr)
}

// back makes a block's pages usable.
func (h *heap) back(b block) error {
	if b.End() <= h.touched {
		return nil
	}
	more := between(h.touched, roundUp(b.End(), openStep))
	if err := loader.Open(more); err != nil {
		return err
	}
	h.touched = more.End()
	return nil
}

// zero clears a range without making the host find pages for it.
func zero(a layout.Area) {
	if a.Bytes < openStep {
		clear(Bytes(a.Start, a.Bytes))
		return
	}
	pages := wholePages(a)
	zero(between(a.Start, pages.Start))
	loader.Drop(pages)
	zero(between(pages.End(), a.End()))
}

func wholePages(a layout.Area) layout.Area {
	return between(roundUp(a.Start, pageBytes), pageOf(a.End()))
}
