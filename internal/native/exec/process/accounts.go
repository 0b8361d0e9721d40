package process

import (
	"context"
	"fmt"
	"maps"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// accounts is what has been measured: the whole run, or the stretches from swrun_start to swrun_stop.
type accounts struct {
	ledger   *ledger.Ledger
	launches int
	inKernel bool
	enclosed bool   // by a call that is booked in place of its kernels
	kernel   string // the latest
	call     ledger.Call
	wait     func()        // for the kernel of StartKernel
	trips    []ledger.Trip // that the call lies in
	metrics  map[string]float64

	opened    engine.Time // when it began
	inKernels engine.Time // the sum of the earlier ones

	paused bool
	since  engine.Time // when the present stretch began
	before engine.Time // the sum of the earlier ones
	end    engine.Time // of the run, unless a finding stopped it
}

func newAccounts(mpe *athread.MPE) accounts {
	return accounts{ledger: ledger.New(mpe), metrics: map[string]float64{}}
}

// AddMetric adds to a figure of the record, unless measuring is paused.
func (p *Process) AddMetric(name string, value float64) {
	if !p.accounts.paused {
		p.accounts.metrics[name] += value
	}
}

// Kernel books run as one call of a kernel, offloaded or not. It belongs to the
// MPE's fiber, and does not return from the launch that --stop-after names.
// Calls with one name are summed, and paired with the baseline's.
func (f *Fiber) Kernel(name string, at finding.Position, run func()) {
	f.Checkpoint(true)
	f.OpenKernel(name, at)
	run()
	f.CloseKernel()
}

// Enclose books run as one kernel, whatever regions or spawns it opens, unless the CPEs are at work.
func (f *Fiber) Enclose(name string, at finding.Position, run func()) {
	f.Join()
	a := &f.Process.accounts
	if a.inKernel || a.enclosed {
		run()
		return
	}
	f.Checkpoint(true)
	f.OpenKernel(name, at)
	a.inKernel, a.enclosed = false, true
	run()
	a.enclosed = false
	if !a.inKernel { // otherwise the join closes it
		f.CloseKernel()
	}
}

// OpenKernel is the first half of Kernel, for one beside which the MPE goes on.
func (f *Fiber) OpenKernel(name string, at finding.Position) {
	f.Join()
	a := &f.Process.accounts
	if a.inKernel {
		f.Crash(fmt.Sprintf("starts %s while the CPEs still run %s", name, a.kernel), "call athread_join first")
	}
	if !a.enclosed {
		a.opened = f.Core.Now()
	}
	a.inKernel, a.kernel = true, name
	f.Process.Objects().Freed() // the MPE's small blocks and frames change unseen
	if !a.paused && !a.enclosed {
		a.trips = f.trips()
		a.call = a.ledger.Open(ledger.Part{Name: name}, func() finding.Position { return at })
	}
}

// CloseKernel is the second half of Kernel.
func (f *Fiber) CloseKernel() {
	a := &f.Process.accounts
	if a.enclosed {
		a.inKernel = false
		return
	}
	f.Process.book()
	f.Process.Guard.Check()
	if a.launches == f.Process.Options.StopAfter {
		f.Stop()
	}
}

func (p *Process) book() {
	a := &p.accounts
	if a.paused {
		(*cores.MPE)(p.Host).Tally()
	} else {
		a.ledger.Close(a.call)
		a.ledger.Estimated = p.Meter.Estimated()
		a.ledger.Called(a.call.Part(), a.trips, a.measured(p.Machine.MPE.Now()))
	}
	a.inKernel = false
	a.inKernels += p.Machine.MPE.Now() - a.opened
	a.launches++
}

// InKernel reports whether a kernel is under way.
func (p *Process) InKernel() bool { return p.accounts.inKernel || p.accounts.enclosed }

// OutsideKernels is how much of the time until now no kernel was under way.
func (p *Process) OutsideKernels(now engine.Time) engine.Time {
	if p.InKernel() && p.accounts.wait == nil { // beside StartKernel the MPE's time is its own
		now = p.accounts.opened
	}
	return now - p.accounts.inKernels
}

// Ledger returns the ledger, which the first swrun_start replaces, and whether the run is being measured.
func (p *Process) Ledger() (l *ledger.Ledger, measuring bool) {
	return p.accounts.ledger, !p.accounts.paused
}

// Ended is when the run ended. It is for after Record.
func (p *Process) Ended() engine.Time { return p.accounts.end }

func (f *Fiber) window() *accounts {
	f.Join()
	a := &f.Process.accounts
	if a.inKernel || a.enclosed || !f.Core.IsMPE() {
		f.Refuse("swrun_start and swrun_stop belong outside target regions and spawns")
	}
	return a
}

func startMeasuring(f *Fiber, _ *Args) uint64 {
	p, a := f.Process, f.window()
	if !p.outcome.Windowed { // all before the first start is left out
		a.ledger, a.paused = ledger.New(p.Host), true
		clear(a.metrics)
	}
	if a.paused {
		a.since = f.Core.Now()
		p.Meter.Rewind()
		p.runtime.Profile.Rewind()
	}
	a.paused, p.outcome.Windowed = false, true
	return 0
}

func stopMeasuring(f *Fiber, _ *Args) uint64 {
	a := f.window()
	a.before = a.measured(f.Core.Now())
	if !a.paused {
		f.Process.Meter.Keep()
		f.Process.runtime.Profile.Keep()
	}
	a.paused, f.Process.outcome.Windowed = true, true
	return 0
}

func (a *accounts) measured(now engine.Time) engine.Time {
	if a.paused {
		return a.before
	}
	return a.before + now - a.since
}

// Record is the run's record. It is for after Run.
func (p *Process) Record() (*record.Record, error) {
	a := &p.accounts
	if p.Machine.Failed() {
		a.end = p.Machine.Now()
	}
	if a.paused {
		p.Meter.Rewind()
		p.runtime.Profile.Rewind()
	}
	p.checkMargin()
	r := a.ledger.Record(a.measured(a.end))
	r.Stopped, r.Warnings = !p.outcome.Exited, append(r.Warnings, p.warnings...)
	r.Unrepeatable = p.unrepeatable
	if p.Meter != nil {
		a.ledger.Estimated = p.Meter.Estimated()
	}
	r.Port = p.Options.Verdicts
	a.ledger.FindSteps(r, p.Meter)
	err := a.ledger.Complete(context.Background(), r, ledger.ForkedByOne, a.launches > 0 && !p.Baseline)
	if err != nil {
		return nil, err
	}
	maps.Copy(r.Metrics, a.metrics)
	p.Guard.Describe(r.Metrics)
	if p.Options.Protect == run.Replicate && !p.Baseline && a.metrics["replicated_tasks"] == 0 {
		r.Warnings = append(r.Warnings,
			"No task was replicated: --protect replicate covers tasks on the CPEs with depend(out) or depend(inout).")
	}
	records.AddSources(r, p.Image.Source)
	if p.Meter != nil {
		p.Meter.Describe(r)
		r.Assumed = ledger.Assumed(r, p.Config.Chip)
	}
	return r, nil
}
