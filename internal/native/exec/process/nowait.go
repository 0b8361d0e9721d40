package process

import "github.com/swrun/swrun/sim/finding"

// MayGoOn reports whether the MPE can go on beside the next kernel. It cannot if
// that is booked as part of a larger call, or is the one at which the run stops.
func (p *Process) MayGoOn() bool {
	return !p.accounts.enclosed && p.accounts.launches+1 != p.Options.StopAfter
}

// StartKernel is Kernel for one that goes on beside the MPE, until Join calls the wait that start returns.
func (f *Fiber) StartKernel(name string, at finding.Position, start func() (wait func())) {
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
	a.wait, a.opened = nil, f.Core.Now()
	a.call.JoinedAt(a.opened)
	wait()
	f.CloseKernel()
}
