package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/analysis/timeline"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/resilience/fault"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/internal/run/workdir"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
)

// Run simulates a workload with its kernels offloaded. Mistakes in the kernels
// are findings in the record. An error means that the config was bad, that the
// source could not be priced, or that ctx ended.
func Run(ctx context.Context, w Workload, config Config) (*record.Record, error) {
	result, err := run.Once(ctx, w, config)
	return result.Record, err
}

// Amdahl simulates a workload twice, on the MPE alone and offloaded, and
// returns the offloaded run's record with the shares and speedups filled in.
func Amdahl(ctx context.Context, w Workload, config Config) (*record.Record, error) {
	w.Source = gofront.Cached(w.Source)
	result, err := run.Amdahl(ctx, w, config)
	return result.Record, err
}

// Execute is how swrun's commands run the workload once. A test calls [Run] or [Amdahl].
func (w Workload) Execute(ctx context.Context, config Config, role run.Role) (result run.Result, err error) {
	effects := workdir.None
	if !role.IsMain() && !role.Confined {
		effects = workdir.EffectsOf(w.Run, w.Source)
	}
	err = workdir.Use(effects, func() error {
		result, err = w.execute(ctx, config, role)
		return err
	})
	return result, err
}

func (w Workload) execute(ctx context.Context, config Config, role run.Role) (run.Result, error) {
	config.Size = cmp.Or(config.Size, Small)
	options, err := w.options(config)
	if err != nil {
		return run.Result{}, err
	}
	guard, err := newGuard(config, role)
	if err != nil {
		return run.Result{}, err
	}
	if role.Paired && !role.Baseline {
		runtime.GC() // or the two runs' arrays would be in memory together
	}
	w.Source = gofront.Cached(w.Source)
	injector := fault.New(config.Faults)
	for {
		h := &Host{config: config, options: options, role: role, guard: guard, metrics: map[string]float64{}}
		r, err := h.attempt(ctx, w, injector)
		if err == nil {
			return h.result(r), nil
		}
		if !errors.Is(err, errStruck) {
			return run.Result{}, err
		}
	}
}

// errStruck ends an attempt that the guard wants made again.
var errStruck = errors.New("an ECC error")

func (h *Host) attempt(ctx context.Context, w Workload, injector *fault.Injector) (*record.Record, error) {
	config := h.config
	process, err := gofront.NewProcess(w.machine(config, h.role), w.Source)
	if err != nil {
		return nil, err
	}
	trace, err := timeline.Watch(process.Machine, config.Trace, config.TraceLimit)
	if err != nil {
		return nil, err
	}
	if h.role.IsMain() {
		process.Machine.Check.Found = config.Found
	}
	if !config.Afresh && config.Faults == nil && h.guard == nil {
		process.Kept = &reuse.Store{}
	}
	injector.Arm(process.Machine, func() []fault.Data { return fault.Arrays(process.Machine) })
	h.runExtra = func(config Config) (*record.Record, error) {
		result, err := cmp.Or[run.Program](h.config.Apart, &w).Execute(ctx, config, run.Role{Extra: true})
		return result.Record, err
	}
	var refusal error
	var end engine.Time
	err = athread.Run(ctx, process, func(mpe *athread.MPE) {
		h.mpe, h.server, h.ledger = mpe, server.New(mpe), ledger.New(mpe)
		h.omp = regions{openmp.New(mpe, h.server)}
		h.beginGuard()
		workdir.Within(func() { refusal = w.Run(h) })
		end = mpe.Sim().Now()
		injector.Disarm()
		h.server.Stop()
	})
	process.Kept.Show()
	if found := process.Machine.Findings(); errors.Is(err, context.Canceled) && len(found) > 0 {
		err = &run.InterruptedError{Findings: found}
	}
	if err == nil && h.guard.Again(process.Machine) {
		return nil, errStruck
	}
	cut, traceErr := trace.Close()
	err = cmp.Or(err, refusal, traceErr)
	if err != nil {
		return nil, err
	}
	if h.ledger == nil { // the runtime itself did not fit
		return nil, fmt.Errorf("cannot start: %s", process.Machine.Findings()[0].Message)
	}
	if h.stopped || process.Machine.Failed() {
		end = process.Machine.Now()
	}
	r := h.record(w, end)
	h.ledger.FindSteps(r, nil)
	err = h.ledger.Complete(ctx, r, ledger.OnEveryCPE, h.Offloads())
	if err != nil {
		return nil, err
	}
	if w.Source != nil {
		records.AddSources(r, func(file string) ([]byte, error) { return fs.ReadFile(w.Source, file) })
	}
	r.Warnings = append(r.Warnings, cut...)
	h.guard.Describe(r.Metrics)
	injector.Describe(r)
	if config.Faults != nil {
		r.Digest = h.digest()
	}
	if config.Kernel != "" && len(r.Kernels) == 0 && !r.Stopped {
		return nil, fmt.Errorf("%s never ran a kernel %q", w.Name, config.Kernel)
	}
	return r, nil
}

// machine fills in the workload's own defaults.
func (w Workload) machine(config Config, role run.Role) cg.Config {
	c := config.Machine()
	if c.Groups == 0 && w.AllGroups && (config.Kernel == "" || !w.Partitioned) {
		c.Groups = c.Chip.Layout.Groups
	}
	offered := w.CacheKB == c.Chip.Cache.SmallKB || w.CacheKB == c.Chip.Cache.LargeKB
	if c.CacheKB == nil && w.CacheKB != 0 && offered {
		c.CacheKB = &w.CacheKB
	}
	// A serial program has no reason to spread its arrays over the ring.
	// Too many groups are left as they are, to be refused before any run.
	if role.Baseline && c.Groups <= c.Chip.Layout.Groups {
		c.Groups = 1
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
	r.Verified = records.Verdict(r.Checks)
	if records.Halted(r) {
		r.Verified = new(false)
	}
	return r
}

// result lets go of the machine, and of all arrays but the workload's results.
func (h *Host) result(r *record.Record) run.Result {
	h.Process().Close()
	result := run.Result{Record: r, Outcome: run.Outcome{Exited: !r.Stopped}}
	if h.role.Paired {
		result.Output = resultFields(h.results)
	}
	return result
}
