package process

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/cg"
)

// This file is what the runtime needs to run a task again.

// mostWrites bounds the separate ranges that are noted of one call.
const mostWrites = 1 << 20

// writeLog is what a call has done so far.
type writeLog struct {
	ranges []layout.Area // host addresses in main memory; any in LDM counts as address 0
	frames [2]memory.Addr
	// more says that it has done something which cannot be taken back.
	more bool
}

// On has the fiber stand on a core between its Calls too, until the function that it returns is called.
func (f *Fiber) On(core *cg.Core) (leave func()) {
	outer := f.Core
	f.Core = core
	return func() { f.Core = outer }
}

// Writes has call make one Call on a stack, and lists what that writes outside
// its own frames, in order of address. It is repeatable if that is all that it does.
func (f *Fiber) Writes(where Stack, call func()) (written []layout.Area, repeatable bool) {
	core, outer := f.Core, f.writes
	log := &writeLog{frames: f.freeStack(where)}
	outerObserver := core.Check.Wrote
	f.writes, core.Check.Wrote = log, log.note
	call()
	f.writes, core.Check.Wrote = outer, outerObserver
	return joined(log.ranges), !log.more
}

// freeStack is the simulated addresses that the frames of the CPE's next Call may take.
func (f *Fiber) freeStack(where Stack) [2]memory.Addr {
	s := f.stack(where)
	from, to := s.floor(f), s.End()
	if s.user != nil {
		to = s.user.SP
	}
	if s.inLDM {
		base := layout.LDMStack(f.Rank).Start
		return [2]memory.Addr{memory.LDM + memory.Addr(from-base), memory.LDM + memory.Addr(to-base)}
	}
	return [2]memory.Addr{Simulated(from), Simulated(to)}
}

func (l *writeLog) note(f memory.Footprint, atomic bool) {
	switch {
	case l.frames[0] <= f.Addr && f.End() <= l.frames[1]:
	case atomic || int64(len(l.ranges))+f.Count > mostWrites && f.Pitch > f.Size:
		l.more = true
	case f.Addr.InLDM():
		l.add(layout.Area{Bytes: 1})
	case f.Pitch <= f.Size:
		l.add(layout.Area{Start: layout.MainBase + uint64(f.Addr), Bytes: uint64(f.End() - f.Addr)})
	default:
		for i := range f.Count {
			from, _ := f.Piece(i)
			l.add(layout.Area{Start: layout.MainBase + uint64(from), Bytes: uint64(f.Size)})
		}
	}
}

func (l *writeLog) add(a layout.Area) {
	if len(l.ranges) >= mostWrites {
		l.ranges = joined(l.ranges)
		l.more = l.more || len(l.ranges) > mostWrites/2
	}
	if !l.more {
		l.ranges = append(l.ranges, a)
	}
}

// noteRequest takes any for an act that cannot be repeated, but those of the meter.
func (l *writeLog) noteRequest(name uint64) {
	l.more = l.more || !slices.Contains([]string{"drain", "library.mode"}, String(name))
}

// joined sorts areas, and makes one of those that touch.
func joined(areas []layout.Area) (all []layout.Area) {
	slices.SortFunc(areas, func(a, b layout.Area) int { return cmp.Compare(a.Start, b.Start) })
	for _, a := range areas {
		if last := len(all) - 1; last >= 0 && a.Start <= all[last].End() {
			all[last] = between(all[last].Start, max(all[last].End(), a.End()))
		} else {
			all = append(all, a)
		}
	}
	return all
}

// EndOfObject is where the variable, block or stack in main memory that holds an address ends, or 0.
func (p *Process) EndOfObject(addr uint64) uint64 {
	if a := p.Allocation(addr); a != nil {
		return layout.MainBase + uint64(a.End())
	}
	for _, f := range append([]*Fiber{p.mpe}, p.cpes...) {
		if f != nil && f.stacks[MainStack] != nil && f.stacks[MainStack].Holds(addr) {
			return f.stacks[MainStack].End()
		}
	}
	return 0
}

// InCall reports whether an address lies in the frames of the fiber's innermost Call.
func (f *Fiber) InCall(addr uint64) bool { return f.context.SP <= addr && addr < f.top }

// Allocate gives the runtime zeroed memory on the program's heap.
func (f *Fiber) Allocate(bytes uint64) uint64 {
	block := allocate(f, &Args{0, bytes, 0, 1})
	if block == 0 {
		f.Refuse("there is no memory for %d bytes of copies", bytes)
	}
	return block
}

// Free gives it back.
func (f *Fiber) Free(block uint64) { free(f, &Args{block}) }
