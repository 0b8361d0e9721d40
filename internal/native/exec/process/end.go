package process

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/finding"
)

// Stop ends the run early, as if the program had called exit(0). It does not return.
func (f *Fiber) Stop() {
	f.Core.SyncMachine()
	f.Process.exitPending = true
	f.end()
}

// Halt ends the run where it stands, with no exit handlers. It does not return.
func (f *Fiber) Halt() {
	f.Core.SyncMachine()
	f.end()
}

// Quit is Halt with an exit status.
func (f *Fiber) Quit(status int) {
	f.Process.outcome.Status, f.Process.outcome.Exited = status, true
	f.Halt()
}

// end stops the machine. It does not return.
func (f *Fiber) end() {
	f.Process.accounts.end = f.Core.Now()
	f.Core.Exit()
}

// Refuse ends the run because swrun cannot serve the program. It does not return.
func (f *Fiber) Refuse(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if at := f.Where(); at.Line > 0 {
		message = fmt.Sprintf("%s:%d: %s", at.File, at.Line, message)
	}
	if f.Process.refusal == nil {
		f.Process.refusal = errors.New(message)
	}
	f.end()
}

// exiting lets the MPE go on into the exit handlers. In a kernel the run ends here, and they follow in Finish.
func exiting(f *Fiber, a *Args) uint64 {
	f.Join()
	if p := f.Process; p.accounts.inKernel || p.atWork > 0 {
		if f.Core.IsMPE() && p.accounts.inKernel &&
			slices.ContainsFunc(p.cpes, func(cpe *Fiber) bool { return cpe != nil && cpe.Spawned }) {
			p.Warn(fmt.Sprintf("The program ends without joining %s, so the CPEs may have been cut short.",
				p.accounts.kernel))
			p.book()
		}
		beginIO(f, nil) // or a core could be left inside libgfortran, with a unit locked
		p.outcome.Status, p.outcome.Exited = int(uint8(a[0])), true
		f.Stop()
	}
	return 0
}

func exit(f *Fiber, a *Args) uint64 {
	f.Join()
	f.Core.SyncMachine()
	if !f.Process.accounts.inKernel {
		f.Process.reportLeaks()
	}
	f.Process.outcome.Status, f.Process.outcome.Exited = int(uint8(a[0])), true
	f.end()
	return 0
}

func exitAtOnce(f *Fiber, a *Args) uint64 {
	f.Process.dropsOutput = true
	return exit(f, a)
}

// Finish does what the program still owes after Run: its exit handlers, which
// are not timed, and its buffered output. A damaged program can hang in it.
func (p *Process) Finish() {
	if p.exitPending && p.runExitHandlers() {
		p.io.owner = nil
	}
	if !p.dropsOutput {
		loader.Flush(p.io.owner == nil)
	}
}

// runExitHandlers runs them as the MPE with the machine stopped, so it gives up
// at the first that needs the other cores. It reports whether they all ran.
func (p *Process) runExitHandlers() bool {
	f, c := p.mpe, new(loader.Context)
	f.Core, f.context = p.Machine.MPE, c
	loader.SetCPEsAtWork(0)
	f.stacks[MainStack].enter(f, c, loader.ExitHandlers(), nil)
	for {
		p.Meter.Attach(f.Core)
		c.Resume(&f.self, false)
		p.Meter.Discard(f.Core)
		if c.Event != loader.Called {
			return c.Event == loader.Returned
		}
		result, served := f.serveStopped(String(c.Name), At[Args](c.Args))
		c.Result = result
		if !served {
			return false
		}
	}
}

func (f *Fiber) serveStopped(name string, a *Args) (result uint64, served bool) {
	switch name {
	case "drain", "output", "sleep", "io.begin", "io.end", "heap.free", "heap.unmapped", "heap.resize", "measure.start",
		"measure.stop", "library.mode", "omp.tasks.finish":
		return 0, true
	case "clock":
		return f.Process.Reading(nanoseconds(f.Process.accounts.end)), true
	case "heap.slab", "heap.allocate":
		return f.Process.handlers[name](f, a), true
	case "heap.size":
		b, found := f.Process.blockAt(a[0])
		return b.bytes, found
	}
	return 0, false
}

// signalled ends the run for a signal. It does not return.
func (f *Fiber) signalled(s *stack) {
	p, c := f.Process, f.context
	if c.Event == loader.Signalled && p.Meter != nil {
		p.Meter.Discard(f.Core) // it may end with the access that crashed
	}
	if c.Signal() == syscall.SIGSEGV && s.overflowedAt(c.BadAddress, c.CallerSP) {
		f.Core.Fail(s.overflow(f))
	}
	if c.Signal() == syscall.SIGSEGV {
		f.CheckFailedAllocation(c.BadAddress)
	}
	if what, fix := f.describeCrash(); what != "" {
		f.Crash(what, fix)
	}
	p.outcome.Status, p.outcome.Signal = 128+int(c.Signal()), c.Signal()
	if p.atWork > 0 { // another CPE may be in a loop that never gives way
		p.accounts.end = p.Machine.Now()
		f.Core.Interrupt()
	}
	f.end()
}

// Crash ends the run with a finding that the core did this. It does not return.
func (f *Fiber) Crash(what, fix string) {
	f.Core.Fail(check.Problem{Kind: finding.Crash, Message: fmt.Sprintf("%v %s", f.Core, what), Fix: fix})
}

// BadCall reports that the core did this against a rule of the vendor's runtime. The run goes on.
func (f *Fiber) BadCall(what, fix string) {
	f.Core.Check.Report(check.Problem{Kind: finding.BadCall, Message: fmt.Sprintf("%v %s", f.Core, what), Fix: fix})
}

func hostOnlyCall(f *Fiber, a *Args) uint64 {
	name := String(a[0])
	f.Core.Fail(check.Problem{
		Kind:    finding.HostOnlyCall,
		Site:    f.Process.Site(f.Process.Image.Caller(a[1])),
		Message: fmt.Sprintf("%v calls %s, which was not built for CPEs", f.Core, name),
		Fix:     fmt.Sprintf("mark %s with declare target in the file that defines it", name),
	})
	return 0
}

// RefuseThread ends a run in which the program starts a thread.
func (f *Fiber) RefuseThread() {
	f.Refuse("the program starts a thread of its own, but a core group has one MPE; " +
		"run that work in order or in a target region, or give pthread_create more groups with --groups")
}

func refuseThread(f *Fiber, _ *Args) uint64 {
	f.RefuseThread()
	return 0
}

func refuseFork(f *Fiber, _ *Args) uint64 {
	f.Refuse("the program calls fork, which swrun cannot simulate; " +
		"start other programs with system, popen or posix_spawn")
	return 0
}
