package process

import (
	"cmp"
	"fmt"
	"syscall"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/chip"
)

// nullReach is how far past a null pointer a member or an element may well lie.
const nullReach = 1 << 20

// The kernel's codes for the cause of a signal.
const (
	noAddress     = 128 // an address that no pointer can have
	integerDivide = 1
	floatDivide   = 3
	floatOverflow = 4
	floatInvalid  = 7
)

// describeCrash words the signal that ended the fiber's call, unless it was an interrupt. No
// address is given as a number unless it is the same in every run.
func (f *Fiber) describeCrash() (what, fix string) {
	switch c := f.context; c.Signal() {
	case syscall.SIGSEGV, syscall.SIGBUS:
		return fmt.Sprintf("%s (%v)", f.Process.badAccess(c.BadAddress, c.Caller, c.SignalCode), c.Signal()),
			"check the pointers and subscripts of this line; in Fortran, -fcheck=all names the array"
	case syscall.SIGFPE:
		return arithmeticTrap(c.SignalCode) + " (SIGFPE)", "check the operands of this line"
	case syscall.SIGABRT:
		return "aborted, as a failed assertion or an uncaught exception does",
			"see what the program printed last on standard error"
	case syscall.SIGILL, syscall.SIGTRAP, sigsys:
		return fmt.Sprintf("reached a trap (%v)", c.Signal()),
			"compilers put traps where behaviour is undefined, " +
				"as after using a null pointer or at the end of a function that lacks its return"
	}
	return "", ""
}

const sigsys = syscall.Signal(31)

func (p *Process) badAccess(addr, pc uint64, code int32) string {
	switch {
	case code <= 0:
		return "raised a signal"
	case code != noAddress && addr == pc:
		return "jumped to an address that holds no code"
	case code != noAddress && addr < nullReach:
		return fmt.Sprintf("used a null pointer, at offset %d", addr)
	case layout.AllLDM().Holds(addr):
		return "used an address outside its data in LDM"
	}
	if rank, ok := layout.Alias(addr); ok && p.Config.Chip.RMA.Present {
		return fmt.Sprintf("used a pointer into the LDM of CPE %d that leads to none", rank%chip.CPEs)
	} else if ok {
		return fmt.Sprintf("used a pointer into another CPE's LDM, which the %s cannot follow", p.Config.Chip.Name)
	}
	if v, ok := p.Image.Variable(addr); ok {
		return fmt.Sprintf("wrote to %q, which is constant", v.Name)
	}
	return cmp.Or(p.beforeHeap(addr), "used an address that it may not")
}

// beforeHeap places an address that lies just before the program's first large block, where the heap is closed.
func (p *Process) beforeHeap(addr uint64) string {
	first, _ := p.heapOf(layout.ProgramHeap().Start).blocks.Min()
	if first.free || addr >= first.Start || first.Start-addr > nullReach {
		return ""
	}
	at := cmp.Or(first.at, p.caller(first.caller))
	return fmt.Sprintf("used memory %d bytes before the start of the block allocated at %s:%d",
		first.Start-addr, at.File, at.Line)
}

func arithmeticTrap(code int32) string {
	switch code {
	case integerDivide:
		return "divided an integer by zero, or the most negative one by -1"
	case floatDivide:
		return "divided by zero"
	case floatOverflow:
		return "overflowed in floating point"
	case floatInvalid:
		return "made an invalid floating-point operation"
	}
	return "trapped in arithmetic"
}
