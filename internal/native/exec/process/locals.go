package process

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/build/arch"
	"github.com/swrun/swrun/internal/native/exec/image"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
)

// callChain is the calls on a stack and their locals, placed from the stack's end.
// Unwinding is slow, but all CPEs keep coming back to the same few chains.
type callChain struct {
	returns []returnAddress
	locals  []image.Local
}

type returnAddress struct {
	offset int64
	pc     uint64
}

// mostChains bounds the search among those of one depth.
const mostChains = 256

// withinLocal gives a span the bounds of the local that it starts in, if that many bytes from addr leave it.
func (f *Fiber) withinLocal(where Stack, addr uint64, span mem.Span, size int64) mem.Span {
	s, c := f.stacks[where], f.context
	if f.repeated != nil { // its frames may be gone, but it was within them when it was recorded
		return span
	}
	if s == nil || c == nil || s.user != c || c.Event != loader.Called || addr < c.CallerSP || addr >= s.End() {
		return span
	}
	offset := int64(addr - s.End())
	if _, room := f.knownChain(s).bound(offset); size <= room {
		return span
	}
	local, room := f.unwind(s).bound(offset) // a finding does not rest on what was remembered
	if size <= room {
		return span
	}
	array := &memory.Allocation{What: "a local variable", Addr: span.Addr(), Bytes: Bytes(addr, uint64(room))}
	span.Offset = 0
	if local != nil {
		span.Offset = offset - local.Offset
		array = &memory.Allocation{
			Name: local.Name, Site: f.Process.Site(local.Declared),
			Addr: array.Addr - memory.Addr(span.Offset), Bytes: Bytes(addr-uint64(span.Offset), uint64(local.Bytes)),
		}
	}
	span.Array = array
	return span
}

// bound is how far a transfer from an offset may reach, and the largest local that it starts in. Where
// locals share their bytes, the longest counts. Outside all, it ends at the next one or at a return address.
func (c *callChain) bound(offset int64) (within *image.Local, room int64) {
	next, end := int64(0), offset
	for i := range c.locals {
		switch l := &c.locals[i]; {
		case l.Offset > offset:
			next = min(next, l.Offset)
		case offset < l.Offset+l.Reach:
			end = max(end, l.Offset+l.Reach)
			if offset < l.Offset+l.Bytes && (within == nil || l.Bytes > within.Bytes) {
				within = l
			}
		}
	}
	if within == nil {
		end = next
	}
	for _, r := range c.returns {
		if r.offset > offset {
			return within, min(end, r.offset) - offset
		}
	}
	return within, end - offset
}

func (f *Fiber) knownChain(s *stack) *callChain {
	// Frames that align themselves lie alike only on stacks that end alike.
	chains, key := f.Process.callChains, (s.End()-f.context.CallerSP)*pageBytes+s.End()%pageBytes
	gone := func(r returnAddress) bool { return *At[uint64](s.End() + uint64(r.offset)) != r.pc }
	for _, chain := range chains[key] {
		if !slices.ContainsFunc(chain.returns, gone) {
			return chain
		}
	}
	chain := f.unwind(s)
	chains[key] = append(chains[key][:len(chains[key])%mostChains], chain)
	return chain
}

func (f *Fiber) unwind(s *stack) *callChain {
	if f.Rank == finding.MPE { // which is no part of a recorded launch
		f.context.Frames(&f.self)
	} else {
		f.frames()
	}
	chain, frames := &callChain{}, loader.LastFrames()
	for i, frame := range frames[:len(frames)-1] {
		kept := arch.Host().ReturnAddress(frame.SP, frames[max(i, 1)-1].FramePointer)
		if !layout.Image().Holds(frame.PC) || !s.Holds(kept) {
			continue
		}
		chain.returns = append(chain.returns, returnAddress{int64(kept - s.End()), frame.PC})
		bases := map[image.Base]uint64{
			image.SP: frame.SP, image.FramePointer: frame.FramePointer, image.CallersSP: frames[i+1].SP,
		}
		for _, l := range f.Process.Image.Locals(frame.PC - 1) {
			l.Offset = int64(l.Address(bases[l.Base]) - s.End())
			if s.Holds(s.End() + uint64(l.Offset)) {
				chain.locals = append(chain.locals, l)
			}
		}
	}
	return chain
}
