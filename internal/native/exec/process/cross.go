package process

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/finding"
)

// cross is the process's view of the chip's cross segment.
type cross struct {
	variables uint64 // the bytes of the __cross ones
	// If the chip has other processes, all is the heap that they share, and own places the blocks of this one.
	all layout.Area
	own *heap
}

// CrossBytes is the size of the segment: what the job asks for, or else a core group's memory.
func (p *Process) CrossBytes() uint64 {
	return uint64(*cmp.Or(p.Options.Segments.CrossMB, new(p.Config.Chip.Memory.GB<<10))) << 20
}

// crossParts is the number of processes that the heap is cut up for.
func (p *Process) crossParts() int {
	if p.Config.Chip.RMA.Present && (p.Config.Groups > 1 || p.Options.Segments.CrossMalloc) {
		return p.Config.Chip.Layout.Groups / p.Config.Groups
	}
	return 1
}

func (p *Process) fitsCross(bytes uint64) bool {
	mb, parts := p.Options.Segments.CrossMB, uint64(p.crossParts())
	if mb == nil || p.segmentUse[crossSegment]+bytes <= (p.CrossBytes()-p.cross.variables)/parts {
		return true
	}
	var share string
	if parts > 1 {
		share = fmt.Sprintf(", of which a process gets one part in %d", parts)
	}
	p.Warn(fmt.Sprintf("An allocation failed, because the cross segment has only %d MB%s; raise bsub's -cross_size.",
		*mb, share))
	return false
}

// OpenCross takes the __cross variables, and shares them and the heap with the chip's other processes.
func (p *Process) OpenCross(variables []layout.Area) error {
	initialised, zeros := p.Image.Cross()
	for _, v := range variables {
		p.cross.variables += v.Bytes
		named, _ := p.Image.Variable(v.Start)
		if p.SharesChip() && named.Writable && !initialised.Holds(v.Start) && !zeros.Holds(v.Start) {
			return fmt.Errorf("%s is __cross in one file and not in another; give every definition the qualifier",
				named.Name)
		}
	}
	if p.Options.Segments.CrossMB != nil && p.cross.variables > p.CrossBytes() {
		return fmt.Errorf("the __cross variables take %d bytes, which the job lacks; raise bsub's -cross_size",
			p.cross.variables)
	}
	if !p.SharesChip() {
		return nil
	}
	if err := p.shareCrossVariables(initialised, zeros); err != nil {
		return err
	}
	return p.shareCrossHeap()
}

func (p *Process) shareCrossVariables(initialised, zeros layout.Area) error {
	values := append([]byte(nil), Bytes(initialised.Start, initialised.Bytes)...)
	for name, pages := range map[string]layout.Area{"data": initialised, "zeros": zeros} {
		if pages.Bytes > 0 {
			if _, err := p.mapOfChip(name, pages); err != nil {
				return err
			}
			p.Job.Shares = true
		}
	}
	if len(values) > 0 {
		p.Job.node.FillOnce(func() { copy(Bytes(initialised.Start, initialised.Bytes), values) })
	}
	return nil
}

// shareCrossHeap takes the first block of the program's heap, which lies at the same address in each process.
func (p *Process) shareCrossHeap() error {
	bytes := pageOf(p.CrossBytes() - min(p.cross.variables, p.CrossBytes()))
	if p.Image.Symbol("_sw_xmalloc") == 0 || bytes == 0 || p.Job.Folder == "" {
		return nil
	}
	h := p.heaps[0]
	b, ok := h.place(block{bytes: bytes}, pageBytes)
	if !ok {
		return fmt.Errorf("cannot share a cross segment of %d MB among processes; lower bsub's -cross_size", bytes>>20)
	}
	h.used -= b.Bytes
	p.cross.all = layout.Area{Start: b.Start, Bytes: bytes}
	if err := h.back(b); err != nil {
		return err
	}
	place, _ := p.OnChip()
	p.cross.own = emptyHeap()
	own := part(p.cross.all, p.crossParts(), place%p.crossParts())
	p.cross.own.addHole(between(own.Start+memory.Alignment, own.End())) // so that free refuses the first block too
	p.Job.Shares = true
	_, err := p.mapOfChip("heap", p.cross.all)
	return err
}

// InSharedCross reports whether other processes can reach an address.
func (p *Process) InSharedCross(addr uint64) bool {
	initialised, zeros := p.Image.Cross()
	return p.SharesChip() && (p.cross.all.Holds(addr) || initialised.Holds(addr) || zeros.Holds(addr))
}

// AllocateCross is _sw_xmalloc, for the call that returns to caller.
func (f *Fiber) AllocateCross(bytes, caller uint64) uint64 {
	p, b := f.Process, block{bytes: bytes, caller: caller, segment: crossSegment, explicit: true}
	if p.Options.Segments.CrossMalloc {
		f.BadCall("calls _sw_xmalloc, whose heap bsub's -xmalloc has given to malloc", "call malloc, or drop -xmalloc")
	}
	if p.cross.own == nil {
		return f.allocate(p.heaps[0], b, memory.Alignment, false)
	}
	place, _ := p.OnChip()
	if first := &f.Node().Allocator; p.crossParts() == 1 && !first.CompareAndSwap(0, int32(place+1)) &&
		first.Load() != int32(place+1) {
		f.Core.Fail(check.Problem{
			Kind:    finding.Crash,
			Message: "two processes of one chip call _sw_xmalloc, and would get the same memory",
			Fix:     "let one allocate and hand the pointer on in a __cross variable, or run with -mpecg 2, 3 or 6",
		})
	}
	if bytes > p.cross.all.Bytes || !p.fitsCross(bytes) {
		return 0
	}
	b, ok := p.cross.own.place(b, memory.Alignment)
	if !ok {
		return 0
	}
	p.segmentUse[crossSegment] += b.Bytes
	p.interleave(b.Start, b.bytes)
	return b.Start
}

// FreeCross is _sw_xfree.
func (f *Fiber) FreeCross(addr uint64) {
	p := f.Process
	b, ok := cmp.Or(p.cross.own, p.heaps[0]).find(addr)
	switch {
	case !ok || b.free || b.Start != addr || !b.explicit:
		f.Crash("passes _sw_xfree an address at which no block of its _sw_xmalloc starts",
			"free each block once, with the call that belongs to its allocator")
	case p.cross.own == nil:
		f.release(addr)
	default:
		p.segmentUse[crossSegment] -= b.Bytes
		p.cross.own.remove(b)
	}
}
