package process

import (
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// book runs steps on an MPE with no program loaded, and returns what the accounts hold.
func book(t *testing.T, steps func(f *Fiber, work func())) (*Process, *record.Record) {
	t.Helper()
	var p *Process
	simtest.Run(t, cg.Config{Chip: chip.Default()}, nil, func(m *athread.MPE) {
		p = &Process{Machine: m.Process().Machine, Host: m, Meter: noLibraries{}, accounts: newAccounts(m)}
		p.runtime = m.Process()
		steps(&Fiber{Process: p, Core: m.Sim()}, func() { m.Sim().Idle(1000 * nanosecond) })
		p.accounts.end = m.Sim().Now()
	})
	return p, p.accounts.ledger.Record(p.accounts.measured(p.accounts.end))
}

func TestAnEnclosingCallIsBookedInPlaceOfItsKernels(t *testing.T) {
	var here finding.Position
	p, r := book(t, func(f *Fiber, work func()) {
		work()
		f.Kernel("plain", here, work)
		f.Enclose("outer", here, func() {
			f.Kernel("inner", here, work)
			work()
			f.Kernel("inner", here, work)
		})
		f.Kernel("plain", here, work)
	})
	if len(r.Kernels) != 2 || r.Kernels[0].Calls != 2 || r.Kernels[1].Name != "outer" || p.accounts.launches != 3 {
		t.Fatalf("%d launches: %+v", p.accounts.launches, r.Kernels)
	}
	simtest.Near(t, "plain", r.Kernels[0].Seconds, 2e-6, 1e-9)
	simtest.Near(t, "outer", r.Kernels[1].Seconds, 3e-6, 1e-9)
	simtest.Near(t, "outside kernels", p.OutsideKernels(p.Ended()).Seconds(), 1e-6, 1e-9)
}

func TestNothingIsBookedWhileMeasuringIsPaused(t *testing.T) {
	p, r := book(t, func(f *Fiber, work func()) {
		f.Process.AddMetric("tasks", 1)
		f.Process.accounts.paused = true
		f.Process.AddMetric("tasks", 10)
		f.Kernel("unseen", finding.Position{}, work)
	})
	if len(r.Kernels) > 0 || r.Seconds != 0 || p.accounts.metrics["tasks"] != 1 {
		t.Errorf("%+v with %v", r, p.accounts.metrics)
	}
}

// noLibraries is all that the accounts need of a meter.
type noLibraries struct{ Meter }

func (noLibraries) Estimated() engine.Time { return 0 }
