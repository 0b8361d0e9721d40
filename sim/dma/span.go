// Package dma models the engines that each cluster of four CPEs shares: DMA
// between main memory and LDM, and RMA between LDMs.
package dma

import "github.com/swrun/swrun/internal/model/memory"

// Span is one end of a transfer: Size bytes of an array from Offset on. With a
// Gap they come in blocks of Block bytes, the last perhaps short, that far apart.
type Span struct {
	Array        *memory.Allocation
	Offset, Size int64
	Block, Gap   int64
}

// Addr is the span's first address.
func (s Span) Addr() memory.Addr { return s.Array.Addr + memory.Addr(s.Offset) }

// Strided reports whether the span has gaps.
func (s Span) Strided() bool { return s.Gap != 0 && s.Block < s.Size }

// Place is a span as an engine needs it: where its bytes lie, and not what they are.
type Place struct {
	addr             memory.Addr
	Size, piece, gap int64
}

// Place returns where the span lies.
func (s Span) Place() Place {
	if s.Strided() {
		return Place{s.Addr(), s.Size, s.Block, s.Gap}
	}
	return Place{s.Addr(), s.Size, s.Size, 0}
}

// Extent is the distance from the first byte to past the last.
func (s Span) Extent() int64 {
	if !s.Strided() {
		return s.Size
	}
	return s.Size + (s.Size-1)/s.Block*s.Gap
}

// Footprints returns the whole blocks, and the short one after them, whose Size may be 0.
func (s Span) Footprints() (whole, rest memory.Footprint) {
	if !s.Strided() {
		return memory.Range(s.Addr(), s.Size), memory.Footprint{}
	}
	whole = memory.Footprint{Addr: s.Addr(), Size: s.Block, Pitch: s.Block + s.Gap, Count: s.Size / s.Block}
	return whole, memory.Range(whole.Addr+memory.Addr(whole.Count*whole.Pitch), s.Size%s.Block)
}

// Gather copies the span's bytes to packed.
func (s Span) Gather(packed []byte) {
	s.eachBlock(packed, func(block, part []byte) { copy(part, block) })
}

// Scatter fills the span from packed.
func (s Span) Scatter(packed []byte) {
	s.eachBlock(packed, func(block, part []byte) { copy(block, part) })
}

func (s Span) eachBlock(packed []byte, move func(block, part []byte)) {
	size := s.Size
	if s.Strided() {
		size = s.Block
	}
	for at, done := s.Offset, int64(0); done < s.Size; at, done = at+size+s.Gap, done+size {
		n := min(size, s.Size-done)
		move(s.Array.Bytes[at:at+n], packed[done:done+n])
	}
}
