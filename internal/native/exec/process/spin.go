package process

import "github.com/swrun/swrun/sim/cg"

// What a spinning loop looks at, as in the plugin's spins.cc.
const (
	looksAtWords = 1 << iota
	looksAtLocks
	looksAtMessages
	transfers
)

// spin is told of a loop whose trips have changed nothing for a round: see package spin.
func spin(f *Fiber, a *Args) uint64 {
	p, first, looks := f.Process, a[0] != 0, a[1]
	interrupted := first || f.calledBack
	f.calledBack = false
	alone := f.Core.IsMPE() && !f.Core.Threads.Shared() && !p.InKernel()
	switch {
	case looks&looksAtMessages != 0:
		if alone && looks&looksAtWords == 0 {
			p.SpinsOnMessages(f, first)
		}
	case looks == looksAtLocks:
		f.Core.Spins(cg.Reason("keeps testing a lock that nobody opens"), interrupted)
	case looks&transfers != 0:
		f.Core.SpinsOnTransfers(cg.Reason("repeats the same DMA in a loop that nothing ends"), interrupted)
	case !alone: // or else a signal handler or another process may yet write the word
		f.Core.Spins(cg.Reason("spins in a loop that nothing ends"), interrupted)
	}
	return 0
}
