package process

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/finding"
)

// MayGoOn reports whether the MPE can go on beside the next kernel. It cannot if
// that is booked as part of a larger call, or is the one at which the run stops.
func (p *Process) MayGoOn() bool {
	return !p.accounts.enclosed && p.accounts.launches+1 != p.Options.StopAfter
}

// StartKernel is Kernel for one that goes on beside the MPE, until Join calls the wait
// that start returns. That must begin with Joining.
func (f *Fiber) StartKernel(name string, at finding.Position, start func() (wait func())) {
	f.Checkpoint(true)
	f.OpenKernel(name, at)
	f.Process.accounts.wait = start()
}

// Join waits for the kernel of StartKernel, if one is under way and this is the MPE.
func (f *Fiber) Join() {
	a := &f.Process.accounts
	if a.wait == nil || !f.Core.IsMPE() {
		return
	}
	wait := a.wait
	a.wait = nil
	wait()
	f.CloseKernel()
}

// Joining notes the time at which the MPE comes to wait for that kernel.
func (p *Process) Joining() {
	before := p.Machine.Spent()
	r := p.recorder
	now := p.Machine.MPE.Now()
	p.accounts.joinedAt(now)
	if r != nil {
		r.joins, r.joined = true, now-before
	}
}

func (a *accounts) joinedAt(now engine.Time) {
	a.opened = now
	a.call.JoinedAt(now)
}
