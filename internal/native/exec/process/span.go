package process

import (
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
)

const unallocated = "memory that is not allocated"

// Span is the end of a transfer that starts at a host address and reaches over
// size bytes, with the bounds of the variable or block that it lies in.
func (f *Fiber) Span(addr uint64, size int64) mem.Span { return f.span(addr, size, false) }

// Destination is Span for an end that is written.
func (f *Fiber) Destination(addr uint64, size int64) mem.Span { return f.span(addr, size, true) }

// Remote is Span for the far end of an RMA. An address that a peer has handed over
// names what that CPE has there, if this one has nothing as large.
func (f *Fiber) Remote(peer int, addr uint64, size int64) mem.Span {
	fits := func(s mem.Span) bool { return s.Offset+s.Size <= int64(len(s.Array.Bytes)) }
	own := f.Span(addr, size)
	if other := f.Process.cpes[peer]; !fits(own) && other != nil && layout.AllLDM().Holds(addr) {
		if theirs := other.Span(addr, size); fits(theirs) {
			return theirs
		}
	}
	return own
}

func (f *Fiber) span(addr uint64, size int64, written bool) mem.Span {
	_, aliased := layout.Alias(addr)
	inLDM := layout.AllLDM().Holds(addr)
	switch {
	case aliased:
		return unbounded("a pointer into another CPE's LDM", memory.FarLDM(0), size)
	case inLDM && layout.SharedLDM(layout.LDMRank(addr)).Holds(addr):
		return unbounded("shared LDM", memory.SharedLDM(0), size)
	case inLDM:
		span := f.LDMSpan(layout.LDMOffset(addr), size)
		return f.withinLocal(LDMStack, layout.LDMStack(f.Rank).Start+layout.LDMOffset(addr), span, size)
	}
	f.CheckFailedAllocation(addr)
	if size <= 0 { // which is what is wrong with it, wherever it points
		return unbounded("", 0, size)
	}
	if !layout.Main().Holds(addr) && usable(addr, written) && usable(addr+uint64(size)-1, written) {
		f.Process.dropRecording()
		return f.libcSpan(addr, size)
	}
	if f.Process.recorder != nil {
		f.Process.Objects().Around(f.Core, addr) // so that the launch is reused only while the object lasts
	}
	if f.repeated != nil { // a block that the kernel has allocated may be gone by now
		return mem.Span{Array: &memory.Allocation{Addr: Simulated(addr), Bytes: Bytes(addr, uint64(size))}, Size: size}
	}
	array := f.mainArray(addr, uint64(size))
	if !layout.Main().Holds(addr) ||
		array.Addr <= Simulated(addr) && Simulated(addr) < array.End() && !usable(addr, written) {
		f.unusable(addr, array)
	}
	if end := uint64(array.End()); !written && addr+uint64(size) == layout.MainBase+roundUp(end, memory.WordBytes) {
		// DMA moves whole words, so there is no other way to get an array's last bytes
		array.Bytes = Bytes(uint64(array.Addr)+layout.MainBase, roundUp(end, memory.WordBytes)-uint64(array.Addr))
	}
	offset := int64(Simulated(addr) - array.Addr)
	have := int64(len(array.Bytes))
	if (offset < 0 || offset >= have) && !written && size < nullReach &&
		slices.Contains(f.Process.Config.Allow, finding.OutOfBounds) {
		f.Process.dropRecording()
		return strayGet(addr, size, array)
	}
	if 0 <= offset && offset < have && size > have-offset && size < nullReach && usable(addr+uint64(size)-1, written) {
		array.Bytes = Bytes(addr-uint64(offset), uint64(offset+size))[:have] // for --allow out-of-bounds
	}
	span, owner := mem.Span{Array: array, Offset: offset, Size: size}, f
	if layout.MPEStack().Holds(addr) {
		owner = f.Process.MPE()
	}
	if !written { // as above, the last word may be got whole
		size -= memory.WordBytes - 1
	}
	return owner.withinLocal(MainStack, addr, span, size)
}

// strayGet lets an allowed get that starts in no array go on, as on the chip, whose heap has no gaps.
// It gives zeros, but for the part that reaches into the next array.
func strayGet(addr uint64, size int64, next *memory.Allocation) mem.Span {
	bytes := make([]byte, size)
	if gap := int64(next.Addr - Simulated(addr)); 0 < gap && gap < size {
		copy(bytes[gap:], next.Bytes)
	}
	return mem.Span{Array: &memory.Allocation{What: unallocated, Addr: Simulated(addr), Bytes: bytes[:0]}, Size: size}
}

// libcSpan is Span for libc's own memory, such as a string from strdup. That has no
// simulated address, so each core has a stand-in of its own, and no race is seen there.
func (f *Fiber) libcSpan(addr uint64, size int64) mem.Span {
	const standInBytes, repeatable = 8 << 20, 16 // beyond that, libc's alignment differs from run to run
	standIn := layout.Runtime().End() - uint64(f.Rank+2)*standInBytes + addr%repeatable
	array := &memory.Allocation{What: "libc's own memory", Addr: Simulated(standIn), Bytes: Bytes(addr, uint64(size))}
	return mem.Span{Array: array, Size: size}
}

func unbounded(what string, addr memory.Addr, size int64) mem.Span {
	return mem.Span{Array: &memory.Allocation{What: what, Addr: addr}, Size: size}
}

// mainArray is the array that a range starts in or, failing that, ends in.
func (f *Fiber) mainArray(addr, size uint64) *memory.Allocation {
	p := f.Process
	first := p.Allocation(addr)
	if first != nil && Simulated(addr) < first.End() {
		return first
	}
	rest := func(what string, end uint64) *memory.Allocation {
		return &memory.Allocation{What: what, Addr: Simulated(addr), Bytes: Bytes(addr, end-addr)}
	}
	switch last := p.Allocation(addr + size - 1); {
	case layout.MPEStack().Holds(addr):
		return rest("a variable on the MPE's stack", layout.MPEStack().End())
	case layout.CPEStacks().Holds(addr):
		share := p.cpeSlot(0)
		return rest("a local or thread-local variable", p.cpeSlot(int((addr-share.Start)/share.Bytes)).End())
	case last != nil && (first == nil || last.Addr != first.Addr):
		return last
	case first != nil:
		return first
	case layout.Image().Holds(addr) && usable(addr+size-1, false):
		return rest("a constant", addr+size)
	}
	return &memory.Allocation{What: unallocated, Addr: Simulated(addr)}
}

// usable reports whether the program could load from addr, or store there.
func usable(addr uint64, write bool) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { ok = recover() == nil }()
	word := At[uint32](addr &^ 3)
	if value := atomic.LoadUint32(word); write {
		atomic.StoreUint32(word, value)
	}
	return true
}

func (f *Fiber) unusable(addr uint64, array *memory.Allocation) {
	what := "an address outside the program's memory"
	switch {
	case addr < nullReach:
		what = fmt.Sprintf("a null pointer, at offset %d", addr)
	case layout.Image().Holds(addr):
		what = fmt.Sprintf("%v, which cannot be written", array)
	}
	f.Core.Fail(check.Problem{
		Kind: finding.BadTransfer, Message: fmt.Sprintf("on %v, one end of this transfer is %s", f.Core, what),
		Fix: "check that the pointer has been set, and the order of the arguments",
	})
}

// LDMSpan is Span for an offset in the CPE's LDM.
func (f *Fiber) LDMSpan(offset uint64, size int64) mem.Span {
	array := f.ldmArray(offset)
	return mem.Span{Array: array, Offset: int64(memory.LDM + memory.Addr(offset) - array.Addr), Size: size}
}

func (f *Fiber) ldmArray(offset uint64) *memory.Allocation {
	p, addr := f.Process, memory.LDM+memory.Addr(offset)
	array := func(start, bytes uint64) *memory.Allocation {
		return &memory.Allocation{
			Addr:  memory.LDM + memory.Addr(start),
			Bytes: Bytes(layout.LDMData(f.Rank).Start+start, max(p.privateBytes(), start+bytes)-start)[:bytes],
		}
	}
	var found *memory.Allocation // of the variables that overlay each other there, the one that reaches furthest
	for _, part := range p.ldm.parts {
		inTLS := part.Start + offset - part.offset
		if v, ok := p.Image.TLS.Variable(inTLS); ok && part.Holds(inTLS) {
			if a := array(part.offset+v.Start-part.Start, v.Bytes); found == nil || a.End() > found.End() {
				a.Name, a.Site, found = v.Name, declaredSite|memory.Site(v.Start), a
			}
		}
	}
	if found == nil {
		found = f.pad().Find(addr)
	}
	if found != nil {
		return found
	}
	found = array(offset, 0)
	found.What = "LDM that is not allocated"
	if _, top := f.pad().Room(); offset >= f.stackBottom() && addr < top {
		found = array(offset, uint64(top-addr))
		found.What = "a local variable"
	} else if p.ldm.freeInUse && offset >= f.heapTop() && offset < f.stackBottom() {
		found = array(f.heapTop(), f.stackBottom()-f.heapTop())
		found.What = "the free LDM"
	}
	return found
}

// SharedSpan is the part of a range of shared LDM that lies in the CPE's own
// slice, as the end of a DMA, and how far into the range that part begins.
func (f *Fiber) SharedSpan(addr, size uint64) (own mem.Span, skipped int64) {
	slice := f.sharedSlice()
	from := max(addr, slice.Start)
	to := max(from, min(addr+size, slice.End()))
	array := &memory.Allocation{
		What: "shared LDM", Addr: memory.LDM + memory.Addr(f.Process.privateBytes()),
		Bytes: Bytes(slice.Start, slice.Bytes),
	}
	return mem.Span{Array: array, Offset: int64(from - slice.Start), Size: int64(to - from)}, int64(from - addr)
}
