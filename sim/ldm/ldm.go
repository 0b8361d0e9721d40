// Package ldm models a CPE's scratchpad and its allocator.
package ldm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
)

// Alignment is that of every block: the width of a vector.
const Alignment = 64

// Pad is one CPE's LDM. The heap grows up from the bottom, the stack grows down
// from below the part that serves as cache.
type Pad struct {
	// Grew, if set, is called whenever more of the pad has been taken.
	Grew func()
	// View, if set, holds the bytes of all but the pushed blocks, for a front end that has its own.
	View func(addr memory.Addr, size int64) []byte
	// Words must be set with View. It is given the reply words that lie there.
	Words Words
	// Received, if set, is told what other cores write to the pad.
	Received func(addr memory.Addr, size int64)

	size, cache int
	bytes       []byte
	heap        []*memory.Allocation // by address
	stack       []*memory.Allocation // in order of pushing
	heapKey     reuse.Key
	frames      int64
	kept        int    // the depth below which the stack never unwinds
	peaks       *peaks // nil unless it is watched
}

// Words loads and stores reply words.
type Words interface {
	Load(word *int32) int32
	Store(word *int32, value int32)
}

// New returns a scratchpad of size bytes, of which cache bytes cannot be allocated.
func New(size, cache int) *Pad { return &Pad{size: size, cache: cache} }

// Bytes returns size bytes of the scratchpad itself.
func (p *Pad) Bytes(addr memory.Addr, size int64) []byte {
	if p.inView(addr) {
		return p.View(addr, size)
	}
	return p.own(addr, size)
}

func (p *Pad) inView(addr memory.Addr) bool {
	return p.View != nil && (addr < p.stackTop() || addr >= p.ceiling())
}

func (p *Pad) viewWord(addr memory.Addr) *int32 {
	return (*int32)(unsafe.Pointer(&p.View(addr, memory.WordBytes)[0]))
}

// Receive is Bytes for those that another core is about to write.
func (p *Pad) Receive(addr memory.Addr, size int64) []byte {
	if p.Received != nil {
		p.Received(addr, size)
	}
	return p.Bytes(addr, size)
}

func (p *Pad) own(addr memory.Addr, size int64) []byte {
	if p.bytes == nil {
		words := make([]uint64, (p.size-p.cache)/8)
		p.bytes = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
	}
	at := int64(addr - memory.LDM)
	return p.bytes[at : at+size : at+size]
}

// Holds reports whether [from, to) lies in the part that programs may use.
func (p *Pad) Holds(from, to memory.Addr) bool {
	return memory.LDM <= from && to <= p.ceiling()
}

// Word reads a reply word.
func (p *Pad) Word(addr memory.Addr) int32 {
	if p.inView(addr) {
		return p.Words.Load(p.viewWord(addr))
	}
	return int32(binary.NativeEndian.Uint32(p.own(addr, memory.WordBytes)))
}

// SetWord writes a reply word.
func (p *Pad) SetWord(addr memory.Addr, value int32) {
	if p.inView(addr) {
		p.Words.Store(p.viewWord(addr), value)
		return
	}
	binary.NativeEndian.PutUint32(p.own(addr, memory.WordBytes), uint32(value))
}

// Alloc takes a block from the heap, at the lowest address that has room. It
// returns nil if there is none.
func (p *Pad) Alloc(name string, size int64, site memory.Site) *memory.Allocation {
	for i := range len(p.heap) + 1 {
		if from, to := p.gap(i); size <= int64(to-from) && padded(size) <= to-from {
			block := &memory.Allocation{Name: name, Addr: from, Bytes: p.Bytes(from, size), Site: site}
			p.heap, p.heapKey = slices.Insert(p.heap, i, block), p.heapKey+keyOf(block)
			p.grew()
			return block
		}
	}
	return nil
}

// Free returns a block to the heap. It reports whether the block was allocated there.
func (p *Pad) Free(block *memory.Allocation) bool {
	i := slices.Index(p.heap, block)
	if i >= 0 {
		p.heap, p.heapKey = slices.Delete(p.heap, i, i+1), p.heapKey-keyOf(block)
	}
	return i >= 0
}

// Push takes a block from the stack. It returns nil if the stack would meet the heap.
func (p *Pad) Push(name string, size int64, site memory.Site) *memory.Allocation {
	from, to := p.gap(len(p.heap))
	if size > int64(to-from) || padded(size) > to-from {
		return nil
	}
	addr := to - padded(size)
	block := &memory.Allocation{Name: name, Addr: addr, Bytes: p.own(addr, size), Site: site}
	p.stack = append(p.stack, block)
	p.grew()
	return block
}

// Depth is the number of blocks on the stack.
func (p *Pad) Depth() int { return len(p.stack) }

// Keep makes the blocks that are on the stack last for good.
func (p *Pad) Keep() { p.kept = len(p.stack) }

// IsStatic reports whether an address lies among those blocks.
func (p *Pad) IsStatic(addr memory.Addr) bool {
	return p.kept > 0 && p.stack[p.kept-1].Addr <= addr && addr < p.ceiling()
}

// MayCount reports whether a word lies in the View, or in a block that a runtime has taken for itself.
func (p *Pad) MayCount(addr memory.Addr) bool {
	if p.IsStatic(addr) || p.inView(addr) {
		return true
	}
	block := p.Find(addr)
	return block != nil && block.Site == 0
}

// Unwind pops the stack back to an earlier Depth, and returns the range that it freed.
func (p *Pad) Unwind(depth int) (from, to memory.Addr) {
	from = p.stackTop()
	p.stack = p.stack[:max(depth, p.kept)]
	return from, p.stackTop()
}

// Available is the size of the largest block that Alloc can give.
func (p *Pad) Available() int64 {
	var largest memory.Addr
	for i := range len(p.heap) + 1 {
		from, to := p.gap(i)
		largest = max(largest, to-from)
	}
	return int64(largest)
}

// Key names the blocks of the heap, and the top of the stack.
func (p *Pad) Key() reuse.Key { return p.heapKey + reuse.Key(p.stackTop()) }

func keyOf(block *memory.Allocation) reuse.Key {
	return reuse.Key(block.Addr).Then(reuse.Key(len(block.Bytes))).Then(reuse.Key(block.Site))
}

// Room is the free space between the heap and the stack.
func (p *Pad) Room() (from, to memory.Addr) { return p.gap(len(p.heap)) }

// Heap lists the blocks that have not been freed.
func (p *Pad) Heap() []*memory.Allocation { return p.heap }

// Blocks lists those of the heap and of the stack.
func (p *Pad) Blocks() []*memory.Allocation { return slices.Concat(p.heap, p.stack) }

// Find returns the block that holds addr, or nil.
func (p *Pad) Find(addr memory.Addr) *memory.Allocation {
	for _, blocks := range [][]*memory.Allocation{p.heap, p.stack} {
		for _, block := range blocks {
			if block.Addr <= addr && addr < block.End() {
				return block
			}
		}
	}
	return nil
}

// Budget says where the scratchpad has gone.
func (p *Pad) Budget() string {
	var heap memory.Addr
	for _, block := range p.heap {
		heap += padded(int64(len(block.Bytes)))
	}
	return fmt.Sprintf("of %d bytes, the cache takes %d, the heap %d and the stack %d",
		p.size, p.cache, heap, p.ceiling()-p.stackTop())
}

// gap is the free space below the i-th block of the heap, or above the last.
func (p *Pad) gap(i int) (from, to memory.Addr) {
	from, to = memory.LDM, p.stackTop()
	if i > 0 {
		from = p.heap[i-1].Addr + padded(int64(len(p.heap[i-1].Bytes)))
	}
	if i < len(p.heap) {
		to = p.heap[i].Addr
	}
	return from, to
}

func (p *Pad) ceiling() memory.Addr { return memory.LDM + memory.Addr(p.size-p.cache) }

func (p *Pad) stackTop() memory.Addr {
	if len(p.stack) == 0 {
		return p.ceiling()
	}
	return p.stack[len(p.stack)-1].Addr
}

// padded gives an empty block an address of its own too.
func padded(size int64) memory.Addr {
	return memory.Addr((max(size, 1) + Alignment - 1) / Alignment * Alignment)
}
