package meter

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/serial"
	"github.com/swrun/swrun/sim/cg"
)

// ShareMPE has a stand-in take the work of the threads that take turns on the MPE, until it is called with nil.
func (p *Program) ShareMPE(mpe *cg.Core, standIn *serial.StandIn) {
	t := p.traceOf(mpe)
	t.core, t.standIn = mpe, standIn
	if standIn != nil {
		t.core = standIn.Recorder
	}
}

// beginTurn and endTurn lie around all metering, and matter only where there is a stand-in.
func (t *trace) beginTurn() {
	t.prefetching = t.side == mpeSide && t.program.Prefetches != nil && t.program.Prefetches()
	if t.standIn != nil {
		t.standIn.Resume(t.runner, t.rank)
	}
}

func (t *trace) endTurn() {
	if t.standIn == nil {
		return
	}
	ahead := t.standIn.Pause(t.runner)
	if !ahead || t.begun.site != nil { // an ordered access must follow at once
		return
	}
	if t.runner.IsMPE() {
		t.saveOrdering(t.runner.Threads.Yield)
		return
	}
	t.runner.Idle(1)
	t.runner.Sync()
}

// copiesBuffer gives the stand-in a copy to or from a thread's own buffer, and reports whether it was one.
func (t *trace) copiesBuffer(site memory.Site, to, from uint64, bytes int64) bool {
	if t.standIn == nil {
		return false
	}
	target, targetModelled := t.translate(to)
	source, sourceModelled := t.translate(from)
	return targetModelled && sourceModelled && t.standIn.Copy(site, target, source, bytes)
}

// startup is what a loop's trips take beyond as many in the middle of a long run.
func startup(f *siteCost, first int64, trips int) float64 {
	const long = 1 << 10
	if first != 0 {
		return 0
	}
	perTrip := (f.Body.Cycles(2*long) - f.Body.Cycles(long)) / long
	return max(0, f.Body.Cycles(trips)-float64(trips)*perTrip)
}

// prefetches counts a loop as innermost if it holds only short ones, which -O3 unrolls.
func (t *trace) prefetches(s *site) bool { return s.Prefetched || t.prefetching && !s.Encloses }
