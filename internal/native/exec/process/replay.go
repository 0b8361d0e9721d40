package process

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/resilience/replay"
	"github.com/swrun/swrun/internal/run/ledger"
)

// protection is the process's part in epoch replay.
type protection struct {
	// Guard is nil unless the run has --protect replay.
	Guard *replay.Guard
	// Unordered says that attempts may differ, as messages may come in another order.
	Unordered bool
	// InFlight, if set, reports whether MPI is using some of the program's memory.
	InFlight func() bool

	step     ledger.Trip // of the outermost loop around the latest launch
	resident bool        // the next launch goes through the task server
}

func (p *Process) beginGuard() {
	if p.Guard == nil {
		return
	}
	p.Guard.Begin(replay.Program{
		MPE: p.Host, Launch: p.launchForGuard, Ledger: p.Ledger, Data: p.pieces, Adapt: keepHostAddresses,
	})
	if f := p.Options.Faults; f != nil && f.Deadline > 0 { // a timer keeps the groups in step, as a deadline does
		p.Guard.Watch()
	}
}

// launchForGuard starts the CPEs in the way that the program is about to.
func (p *Process) launchForGuard(groups int, copyShare func(*athread.CPE)) {
	kernel := func(cpe *athread.CPE) {
		meter := gofront.Of(cpe)
		defer meter.Pin(meter.Pin(Nowhere)) // its Go lines are none of the program's sites
		copyShare(cpe)
	}
	if p.resident {
		p.Server.Launch(groups, kernel)
	} else {
		p.Server.Stop()
		p.Host.Spawn(groups, kernel)
		p.Host.Join()
	}
	if p.accounts.paused {
		(*cores.MPE)(p.Host).Tally()
	}
}

// Checkpoint comes before a launch, which goes through the task server if it is resident.
// A time step is a trip of the outermost loop around it.
func (f *Fiber) Checkpoint(resident bool) {
	p := f.Process
	if p.Guard == nil {
		return
	}
	f.Join()
	if p.InKernel() {
		return
	}
	if p.Job.Shares {
		f.Refuse("the ranks of a chip share its cross segment, which --protect replay cannot take back for one alone")
	}
	if step := append(f.trips(), ledger.Trip{})[0]; step != p.step {
		p.Guard.EndStep()
		p.step = step
	}
	p.resident = resident
	p.Guard.Before(p.InFlight == nil || !p.InFlight())
}

// Struck reports whether the guard has to end the attempt.
func (p *Process) Struck() bool { return p.Guard != nil && p.Machine.ECCErrors > 0 }

// BeforeOutput comes before anything leaves the process, and does not return if that must not.
// It also lets the timeline catch up with the fiber, which may have run ahead of its own end.
func (f *Fiber) BeforeOutput() {
	p := f.Process
	if f.Core.IsMPE() && !p.InKernel() {
		p.Guard.Check()
	}
	f.Core.SyncMachine()
	if p.Struck() {
		f.Halt()
	}
}
