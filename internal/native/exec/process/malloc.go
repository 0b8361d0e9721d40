package process

import (
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
)

// unwindBytes is the size from which a block is worth unwinding the stack for,
// to name the user's line behind a container or a library.
const unwindBytes = 64 << 10

// hasRoom reports whether the chip's memory and the segment could hold that many bytes more.
func (p *Process) hasRoom(in segment, bytes uint64) bool {
	c := p.Config
	gb := c.Groups * c.Chip.Memory.GB
	limit := uint64(gb) << 30
	if bytes > limit || p.heaps[0].used+p.heaps[1].used+bytes > limit {
		p.Warn(fmt.Sprintf("An allocation failed, because the core groups in use have only %d GB of memory.", gb))
		return false
	}
	return p.fits(in, bytes)
}

func newSlab(f *Fiber, a *Args) uint64 {
	h, pitch := f.Process.heaps[a[0]], a[1]
	slab := layout.Area{Start: h.slabs.Start + uint64(len(h.pitches))*loader.SlabBytes, Bytes: loader.SlabBytes}
	if !h.slabs.Holds(slab.Start) || !f.Process.hasRoom(shareSegment, slab.Bytes) {
		return 0
	}
	f.open(slab)
	h.pitches = append(h.pitches, pitch)
	h.used += slab.Bytes
	return slab.Start
}

func allocate(f *Fiber, a *Args) uint64 {
	b := block{bytes: a[1], caller: a[4]}
	if a[0] == 0 {
		b.segment = f.segment()
	}
	return f.allocate(f.Process.heaps[a[0]], b, a[2], a[3] != 0)
}

func (f *Fiber) allocate(h *heap, b block, alignment uint64, zeroed bool) uint64 {
	p := f.Process
	if !p.hasRoom(b.segment, max(b.bytes, alignment)) {
		return 0
	}
	if b.bytes >= unwindBytes && !p.isUsersCall(b.caller) {
		b.at = f.Where()
	}
	b, ok := h.place(b, alignment)
	if !ok {
		return 0
	}
	if zeroed && b.Start < h.touched {
		zero(between(b.Start, min(b.End(), h.touched)))
	}
	if err := h.back(b); err != nil { // the chip would have had room, so this is no failure of the program's
		f.Refuse("%v", err)
	}
	p.segmentUse[b.segment] += b.Bytes
	p.interleave(b.Start, b.bytes)
	return b.Start
}

// interleave spreads an array over the core groups. A serial program has no reason to, so a baseline's stays near.
func (p *Process) interleave(addr, bytes uint64) {
	if !p.Baseline {
		p.Machine.Memory.Deal(Simulated(addr), Simulated(addr+bytes))
	}
}

func (p *Process) heapOf(addr uint64) *heap {
	if layout.ProgramHeap().Holds(addr) {
		return p.heaps[0]
	}
	return p.heaps[1]
}

// blockAt returns the large block that starts at addr.
func (p *Process) blockAt(addr uint64) (block, bool) {
	b, ok := p.heapOf(addr).find(addr)
	return b, ok && !b.free && b.Start == addr
}

func (f *Fiber) liveBlock(addr uint64) block {
	b, ok := f.Process.blockAt(addr)
	if !ok {
		f.misusedBlock(b.free)
	}
	return b
}

func free(f *Fiber, a *Args) uint64 {
	if f.liveBlock(a[0]).explicit {
		f.BadCall("frees a block of _sw_xmalloc with another allocator's call", "call _sw_xfree")
	}
	f.release(a[0])
	return 0
}

func (f *Fiber) release(addr uint64) {
	p := f.Process
	f.forget(addr, f.liveBlock(addr).bytes)
	b := f.liveBlock(addr) // another core may have freed it meanwhile
	p.heapOf(b.Start).remove(b)
	p.segmentUse[b.segment] -= b.Bytes
	p.Objects().blockChanged()
	if b.Bytes >= dropBytes {
		loader.Drop(wholePages(b.Area))
	}
}

// unmapped frees the block beneath a mapping, if all of that has gone at once.
func unmapped(f *Fiber, a *Args) uint64 {
	if b, ok := f.Process.blockAt(a[0]); ok && b.bytes == a[1] {
		free(f, a)
	}
	return 0
}

func blockSize(f *Fiber, a *Args) uint64 { return f.liveBlock(a[0]).bytes }

// resize returns 1 if the block could change its size without moving.
func resize(f *Fiber, a *Args) uint64 {
	p, old, bytes := f.Process, f.liveBlock(a[0]), a[1]
	if bytes < old.bytes || !p.hasRoom(old.segment, bytes-old.bytes) { // a block that shrinks moves, and frees pages
		return 0
	}
	h := p.heapOf(old.Start)
	b, ok := h.resize(old, bytes)
	p.segmentUse[b.segment] += b.Bytes - old.Bytes
	if !ok || h.back(b) != nil {
		return 0
	}
	p.interleave(b.Start, b.bytes)
	p.Objects().blockChanged()
	return 1
}

func forgetBlock(f *Fiber, a *Args) uint64 {
	f.Process.Objects().Freed()
	f.forget(a[0], a[1])
	return 0
}

// forget keeps the race check from holding a block's past against its next owner, who may be in any group.
func (f *Fiber) forget(addr, bytes uint64) {
	if f.Process.atWork > 0 {
		f.Core.SyncMachine()
		f.Core.Check.Forget(Simulated(addr), int64(bytes))
	}
}

func invalidBlock(f *Fiber, a *Args) uint64 {
	f.misusedBlock(a[0] != 0)
	return 0
}

func (f *Fiber) misusedBlock(isFree bool) {
	if isFree {
		f.Crash("frees or resizes memory that is already free", "free each block once")
	}
	f.Crash("frees or resizes an address at which no allocated block starts",
		"pass the address that the allocation returned, and look for a write past the end of the block before it")
}

func damagedHeap(f *Fiber, _ *Args) uint64 {
	f.Crash("finds the heap overwritten", "look for an earlier write past the end of an allocated block")
	return 0
}
