package process

import (
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Use implements check.Compiled.
func (s *source) Use(site memory.Site) check.Use {
	if site&ownSite != 0 {
		return check.Use{}
	}
	return s.Meter.Use(site)
}

// Storage implements check.Compiled.
func (s *source) Storage(addr memory.Addr) check.Storage {
	host := uint64(addr) + layout.MainBase
	isLocalTo := func(f *Fiber) bool { return f != nil && host-f.self.TLS < s.Image.TLS.Bytes }
	switch {
	case layout.Runtime().Holds(host): // where the LDM is shown to the race check
		return check.Stack
	case layout.CPEStacks().Holds(host):
		rank := int((host - layout.CPEStacks().Start) / (*Process)(s).cpeSlot(0).Bytes)
		if rank < len(s.cpes) && isLocalTo(s.cpes[rank]) {
			return check.Private
		}
		return check.Stack
	case isLocalTo(s.mpe):
		return check.Private
	case layout.ProgramHeap().Holds(host) || layout.LibraryHeap().Holds(host):
		return check.Heap
	}
	return check.Global
}

// HoldsOneLDMAddress implements check.Compiled.
func (*source) HoldsOneLDMAddress(addr memory.Addr) bool {
	return loader.HoldsOneLDMAddress((uint64(addr) + layout.MainBase) &^ 7)
}

// Stack unwinds the core's fiber if that stands at the site, and otherwise asks how the trace came there.
func (s *source) Stack(core *cg.Core, site memory.Site) []finding.Position {
	if site == 0 { // the program has not started
		return nil
	}
	if site&ownSite == 0 {
		return s.Meter.Callers(site)
	}
	f := s.running[core]
	if f == nil || f.context == nil || !core.Executing() {
		return nil
	}
	var stopped uint64
	if f.context.Event == loader.Signalled {
		stopped = f.context.Caller
	}
	stack := s.Image.Stack(f.context.Frames(&f.self), stopped)
	for i, at := range stack {
		if at == s.Locate(site) {
			return stack[i+1:]
		}
	}
	return nil
}

// tellFrames tells the race check which part of a stack a call that starts at top has to itself.
func (s *stack) tellFrames(f *Fiber, top uint64) {
	if s.inLDM {
		f.Core.Check.TaskFrames(memory.LDM, memory.LDM+memory.Addr(top-layout.LDMStack(f.Rank).Start))
	} else {
		f.Core.Check.TaskFrames(Simulated(s.Start), Simulated(top))
	}
}
