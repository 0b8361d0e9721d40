package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

// Run simulates a workload with its kernels offloaded. Mistakes in the kernels
// are findings in the record. An error means that the config was bad, that the
// source could not be priced, or that ctx ended.
func Run(ctx context.Context, w Workload, config Config) (*record.Record, error) {
	r, _, err := simulate(ctx, w, config, true)
	return r, err
}

// Amdahl simulates a workload twice, offloaded and on the MPE alone, and
// returns the first run's record with the shares and speedups filled in.
func Amdahl(ctx context.Context, w Workload, config Config) (*record.Record, error) {
	w.Source = mem.Cached(w.Source)
	progress := config.Progress
	half := func(from float64) Config {
		if progress != nil {
			config.Progress = func(done float64) { progress(from + done/2) }
		}
		return config
	}
	r, fields, err := simulate(ctx, w, half(0), true)
	if err != nil || ledger.Faulted(r) {
		return r, err
	}
	runtime.GC() // or the two runs' arrays would be in memory together
	baseline, plainFields, err := simulate(ctx, w, half(0.5), false)
	if err != nil {
		return nil, err
	}
	if (r.Stopped || baseline.Stopped) && !ledger.Faulted(baseline) && !maps.Equal(launches(r), launches(baseline)) {
		return nil, fmt.Errorf("%s launches other kernels on the MPE alone than offloaded, so its first %d launches are not the same work; leave out --stop-after",
			w.Name, config.StopAfter)
	}
	ledger.AddBaseline(r, baseline)
	for _, check := range baseline.Checks {
		if !check.Passed {
			check.Name += ", on the MPE"
			r.Checks = append(r.Checks, check)
		}
	}
	if len(fields)+len(plainFields) > 0 && !ledger.Faulted(baseline) {
		r.Checks = append(r.Checks, agree(fields, plainFields))
	}
	r.Verified = verdict(r.Checks)
	return r, nil
}

func launches(r *record.Record) map[string]int {
	calls := map[string]int{}
	for _, k := range r.Kernels {
		calls[k.Name] = k.Calls
	}
	return calls
}

func simulate(ctx context.Context, w Workload, config Config, offload bool) (*record.Record, []Field, error) {
	config.Size = cmp.Or(config.Size, Small)
	options, err := w.options(config)
	if err != nil {
		return nil, nil, err
	}
	guard, err := config.guard(offload)
	if err != nil {
		return nil, nil, err
	}
	w.Source = mem.Cached(w.Source)
	injector := fault.New(config.Faults)
	for {
		h := &Host{config: config, options: options, offload: offload, guard: guard, metrics: map[string]float64{}}
		if r, fields, err := h.attempt(ctx, w, injector); !errors.Is(err, errStruck) {
			return r, fields, err
		}
	}
}

// errStruck ends an attempt that the guard wants made again.
var errStruck = errors.New("an ECC error")

func (h *Host) attempt(ctx context.Context, w Workload, injector *fault.Injector) (*record.Record, []Field, error) {
	config, offload := h.config, h.offload
	machine := w.machine(config)
	if !offload {
		machine, config.Trace = ledger.BaselineMachine(machine), nil
	}
	process, err := mem.NewProcess(machine, w.Source)
	if err != nil {
		return nil, nil, err
	}
	trace, err := timeline.Watch(process.Machine, config.Trace, config.TraceLimit)
	if err != nil {
		return nil, nil, err
	}
	injector.Arm(process.Machine, func() []fault.Data { return fault.Arrays(process.Machine) })
	h.rehearse = func(config Config) (*record.Record, error) { return Run(ctx, w, config) }
	var refusal error
	var end engine.Time
	err = athread.Run(ctx, process, func(mpe *athread.MPE) {
		h.mpe, h.server, h.ledger = mpe, server.New(mpe), ledger.New(mpe)
		h.omp = gomp.New(mpe, h.server)
		h.guard.Begin(mpe, h.server, h.ledger)
		refusal = w.Run(h)
		end = mpe.Sim().Now()
		injector.Disarm()
		h.server.Stop()
	})
	if err == nil && h.guard.Again(process.Machine) {
		return nil, nil, errStruck
	}
	cut, traceErr := trace.Close()
	err = cmp.Or(err, refusal, traceErr)
	if err != nil {
		return nil, nil, err
	}
	if h.ledger == nil { // the runtime itself did not fit
		return nil, nil, fmt.Errorf("cannot start: %s", process.Machine.Findings()[0].Message)
	}
	if h.stopped || process.Machine.Failed() {
		end = process.Machine.Now()
	}
	r := h.record(w, end)
	if err := h.ledger.Advise(ctx, r, emptyRegion); err != nil {
		return nil, nil, err
	}
	if w.Source != nil {
		r.AddSources(func(file string) ([]byte, error) { return fs.ReadFile(w.Source, file) })
	}
	r.Warnings = append(r.Warnings, cut...)
	h.guard.Describe(r.Metrics)
	injector.Describe(r)
	if config.Faults != nil {
		r.Digest = h.digest()
	}
	if config.Kernel != "" && len(r.Kernels) == 0 && !r.Stopped {
		return nil, nil, fmt.Errorf("%s never ran a kernel %q", w.Name, config.Kernel)
	}
	if offload && !config.Untimed {
		r.Launch, err = ledger.LaunchLatency(ctx, process.Machine.Config)
	}
	return r, h.detach(), err
}

func emptyRegion(omp *gomp.Runtime) {
	omp.Target(func(t *gomp.Thread) { t.For(0, t.Threads(), func(int) {}) })
}

func (w Workload) machine(config Config) cg.Config {
	c := cg.Config{
		Chip: cmp.Or(config.Chip, chip.Default()), Groups: config.Groups, CPEs: config.CPEs, CacheKB: config.CacheKB,
		StackInMain: config.StackInMain, Allow: config.Allow, Threads: config.Threads, RunAhead: config.RunAhead,
		Audit: config.Advise,
	}
	if c.Groups == 0 && w.AllGroups && (config.Kernel == "" || !w.Partitioned) {
		c.Groups = c.Chip.Layout.Groups
	}
	if offered := c.Chip.Cache; c.CacheKB == nil && w.CacheKB != 0 && (w.CacheKB == offered.SmallKB || w.CacheKB == offered.LargeKB) {
		c.CacheKB = &w.CacheKB
	}
	return c
}

func (h *Host) record(w Workload, end engine.Time) *record.Record {
	r := h.ledger.Record(end)
	r.Target = w.Name
	if h.config.Kernel != "" {
		r.Target += "/" + h.config.Kernel
	}
	r.Settings.Size, r.Settings.Options = string(h.config.Size), h.options
	r.Stopped = r.Stopped || h.stopped
	r.ArrayBytes = h.Process().Machine.Memory.Used()
	for _, read := range h.atEnd {
		read()
	}
	r.PerCPE = h.perCPE
	r.Checks, r.Metrics, r.Warnings = h.checks, h.metrics, append(r.Warnings, h.warnings...)
	r.Verified = verdict(r.Checks)
	if ledger.Faulted(r) {
		r.Verified = new(false)
	}
	return r
}

// detach returns the results, and lets go of the machine and its other arrays.
func (h *Host) detach() []Field {
	h.Process().Close()
	return h.results
}

func verdict(checks []record.Check) *bool {
	if len(checks) == 0 {
		return nil
	}
	return new(!slices.ContainsFunc(checks, func(c record.Check) bool { return !c.Passed }))
}
