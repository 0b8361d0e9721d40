package process

import (
	"cmp"
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/finding"
)

// Stack says where a call's frames go.
type Stack int

const (
	// MainStack is in main memory.
	MainStack Stack = iota
	// LDMStack is in LDM, except under --stack main and on the MPE.
	LDMStack
)

const (
	// slackBytes lies beneath every stack, for the frames of the host's libraries.
	slackBytes = 4 << 20
	// headroom is what a suspended call may use below its stack pointer, and a new one above.
	headroom = 128
)

type stack struct {
	layout.Area
	inLDM  bool
	user   *loader.Context // the innermost call on it
	lowest uint64          // the deepest that it has been seen in that call
}

// prepare gives the fiber its stack and thread-local variables in main memory.
func (f *Fiber) prepare() {
	if f.stacks[MainStack] == nil {
		f.stacks[MainStack] = f.newMainStack()
		if f != f.Process.mpe {
			f.initTLS()
		}
	}
}

func (f *Fiber) stack(where Stack) *stack {
	f.prepare()
	if f.Core.IsMPE() {
		return f.stacks[MainStack]
	}
	f.OpenLDM()
	if where == MainStack || f.Process.Config.StackInMain {
		return f.stacks[MainStack]
	}
	return f.ldmStack()
}

// ldmStack reaches down to the static data. The heap lies in another window, and check keeps the two apart.
func (f *Fiber) ldmStack() *stack {
	_, to := f.pad().Room()
	window := layout.LDMStack(f.Rank)
	room := between(window.Start+f.Process.ldm.staticBytes, window.Start+uint64(to-memory.LDM))
	if s := f.stacks[LDMStack]; s == nil || s.user == nil && s.Area != room {
		loader.Close(window)
		f.stacks[LDMStack] = f.newStack(room, true)
	}
	return f.stacks[LDMStack]
}

// floor is the lowest address that the stack may use now.
func (s *stack) floor(f *Fiber) uint64 {
	if s.inLDM {
		return layout.LDMStack(f.Rank).Start + f.heapTop()
	}
	return s.Start
}

// newMainStack lays out the fiber's slot: from the top, its thread-local variables, stack and slack.
func (f *Fiber) newMainStack() *stack {
	slot, size := f.slot()
	tls := roundUp(f.Process.Image.TLS.Bytes, pageBytes)
	if tls > slot.Bytes/2 {
		f.Refuse("the program has %d MB of thread-local variables, and a core has room for %d",
			tls>>20, slot.Bytes/2>>20)
	}
	f.self.TLS = slot.End() - tls
	f.open(layout.Area{Start: f.self.TLS, Bytes: tls})
	return f.newStack(between(f.self.TLS-min(size, slot.Bytes-tls-2*slackBytes), f.self.TLS), false)
}

// part is the i-th of that many equal parts of an area.
func part(all layout.Area, parts, i int) layout.Area {
	share := pageOf(all.Bytes / uint64(parts))
	return layout.Area{Start: all.Start + uint64(i)*share, Bytes: share}
}

func (p *Process) cpeSlot(rank int) layout.Area { return part(layout.CPEStacks(), p.ranks(), rank) }

// slot is the fiber's addresses, and the size that its stack is to have if they allow.
func (f *Fiber) slot() (layout.Area, uint64) {
	threads := part(layout.MPEStack(), 3, 0)
	switch {
	case f.Rank != finding.MPE:
		return f.Process.cpeSlot(f.Rank), f.cpeStackBytes()
	case f.thread > 0:
		return part(threads, MostMPEThreads, f.thread), f.cpeStackBytes()
	}
	return between(threads.End(), layout.MPEStack().End()), f.Process.mpeStackBytes()
}

func (f *Fiber) newStack(a layout.Area, inLDM bool) *stack {
	s := &stack{Area: a, inLDM: inLDM}
	f.Process.stacksMade++
	f.open(between(s.slack().End(), roundUp(a.End(), pageBytes)))
	return s
}

func (s *stack) slack() layout.Area {
	return layout.Area{Start: pageOf(s.Start) - slackBytes, Bytes: slackBytes}
}

// enter starts c beneath the calls that are already on the stack, and returns the innermost of those.
func (s *stack) enter(f *Fiber, c *loader.Context, function uint64, args []uint64) *loader.Context {
	top, outer := s.End(), s.user
	if outer != nil {
		top = outer.SP - headroom
	} else {
		s.lowest = top
	}
	if top < s.Start+2*headroom {
		f.Core.Fail(s.overflow(f))
	}
	s.tellFrames(f, top)
	f.top = top
	call := loader.Start{Top: top, Function: function, SlackStart: s.slack().Start, SlackEnd: s.slack().End()}
	copy(call.Args[:], args)
	f.start(c, call)
	s.user = c
	return outer
}

// noteUse tells the pad how much of it the stack takes.
func (s *stack) noteUse(f *Fiber, bytes uint64) {
	if s.inLDM {
		f.Core.LDM.Frames(int64(bytes))
	}
}

func (s *stack) leave(f *Fiber, outer *loader.Context) {
	if outer == nil {
		s.noteUse(f, 0)
	}
	s.user = outer
	if outer == nil && !s.inLDM {
		f.Core.Check.Forget(Simulated(s.lowest), int64(s.End()-s.lowest))
	}
}

// check looks at the stack whenever its fiber stops. The closed slack catches an
// overflow in between, but only to the page.
func (s *stack) check(f *Fiber) {
	c := s.user
	if c.Event == loader.Called && c.CallerSP < s.floor(f) && layout.Image().Holds(c.Caller) {
		f.Core.Fail(s.overflow(f))
	}
	if c.SP < s.lowest {
		s.lowest = c.SP
		s.noteUse(f, s.End()-max(s.lowest, s.Start))
	}
	if c.SlackOpen && c.SP >= c.SlackEnd+headroom {
		loader.Close(s.slack())
		c.SlackOpen = false
	}
}

// overflowedAt reports whether a bad access at addr means that the stack is full.
func (s *stack) overflowedAt(addr, sp uint64) bool {
	return between(s.slack().Start-slackBytes, s.Start).Holds(addr) && sp < s.Start+pageBytes
}

func (s *stack) overflow(f *Fiber) check.Problem {
	switch {
	case s.inLDM:
		fix := "add device(1) to the target directive, or run with --stack main, to keep stacks in main memory; " +
			"or make the local arrays smaller"
		if f.Spawned {
			fix = "make the local arrays or the other LDM data smaller, or give the cache less; " +
				"without bsub -b, stacks are in main memory"
		}
		needed, arrays := f.stackNeeds(s)
		left := s.End() - s.floor(f)
		return check.Problem{
			Kind: finding.LDMOverflow,
			Message: fmt.Sprintf("the stack of %v needs at least %d bytes, and does not fit in the %d bytes "+
				"that are left of its LDM: %s", f.Core, max(needed, left+1), left, f.ldmBudget()),
			Fix: fix, Notes: f.largestInLDM(arrays),
		}
	case f == f.Process.mpe:
		return check.Problem{
			Kind:    finding.Crash,
			Message: fmt.Sprintf("the MPE's stack of %d MB has overflowed", s.Bytes>>20),
			Fix: "look for a recursion that never ends; for large local arrays, allocate them or raise " +
				cmp.Or(f.sizeOption(), "ulimit -s"),
		}
	}
	return check.Problem{
		Kind:    finding.Crash,
		Message: fmt.Sprintf("the stack of %v, %d KB in main memory, has overflowed", f.Core, s.Bytes>>10),
		Fix:     "raise " + cmp.Or(f.sizeOption(), "OMP_STACKSIZE") + ", or look for a recursion that never ends",
	}
}
