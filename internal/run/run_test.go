package run_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/swrun/swrun/internal/resilience/campaign"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// formula is a program with one second of serial work, and a kernel of 64 that its CPEs share.
type formula struct {
	// change, if set, alters each result.
	change func(run.Options, run.Role, *run.Result) error

	mu     sync.Mutex
	roles  []run.Role
	traced []run.Role
	open   int // outputs
}

func (p *formula) Execute(_ context.Context, o run.Options, role run.Role) (run.Result, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.roles = append(p.roles, role)
	if o.Trace != nil {
		p.traced = append(p.traced, role)
	}
	kernel := 64.0
	if !role.Baseline {
		kernel /= float64(o.CPEs)
	}
	result := run.Result{Outcome: run.Outcome{Exited: true}, Record: &record.Record{
		Seconds: 1 + kernel, Digest: "bits", Metrics: map[string]float64{},
		Kernels: []record.Kernel{{Name: "k", Calls: 1, Seconds: kernel}},
	}}
	if role.Paired {
		p.open++
		result.Output = &output{program: p}
	}
	var err error
	if p.change != nil {
		err = p.change(o, role, &result)
	}
	return result, err
}

type output struct {
	program *formula
	value   int
}

func (o *output) Compare(baseline run.Output, r *record.Record) {
	r.Checks = append(r.Checks, record.Check{Name: "same", Passed: o.value == baseline.(*output).value})
}

func (o *output) Close() error {
	o.program.mu.Lock()
	defer o.program.mu.Unlock()
	o.program.open--
	return nil
}

func ignore(float64) {}

func sweepOf(cpes ...int) run.Sweep {
	s := run.Sweep{Keys: []string{"cpes"}, Amdahl: true, AtOnce: 2, Progress: ignore}
	for _, n := range cpes {
		s.Points = append(s.Points, run.Point{
			Values: []string{fmt.Sprint(n)}, Options: run.Options{CPEs: n, Trace: io.Discard},
		})
	}
	return s
}

func TestThereIsOneMainRunAndItComesLast(t *testing.T) {
	ctx, o := t.Context(), run.Options{CPEs: 16, Trace: io.Discard}
	for name, command := range map[string]func(run.Program) (run.Result, error){
		"once":   func(p run.Program) (run.Result, error) { return run.Once(ctx, p, o) },
		"amdahl": func(p run.Program) (run.Result, error) { return run.Amdahl(ctx, p, o) },
		"range":  func(p run.Program) (run.Result, error) { return run.Range(ctx, p, o, ignore) },
		"sweep":  func(p run.Program) (run.Result, error) { return sweepOf(16, 2, 4).Run(ctx, p) },
	} {
		p := &formula{}
		result, err := command(p)
		if err != nil || result.Record.Seconds != 5 {
			t.Fatalf("%s: %+v, %v", name, result.Record, err)
		}
		if first := slices.IndexFunc(p.roles, run.Role.IsMain); first != len(p.roles)-1 {
			t.Errorf("%s: the first main run is number %d of %d", name, first+1, len(p.roles))
		}
		if len(p.traced) != 1 || !p.traced[0].IsMain() || p.open != 0 {
			t.Errorf("%s: traced %+v, and left %d outputs open", name, p.traced, p.open)
		}
	}
}

func TestAmdahlPairsTheKernels(t *testing.T) {
	result, err := run.Amdahl(t.Context(), &formula{}, run.Options{CPEs: 16})
	if err != nil {
		t.Fatal(err)
	}
	r, k := result.Record, result.Record.Kernels[0]
	if r.BaselineSeconds != 65 || r.Speedup != 13 || k.Speedup != 16 || k.Share != 64.0/65 || !*r.Verified {
		t.Errorf("%+v", r)
	}
}

func TestWhatABaselineCanDoDifferently(t *testing.T) {
	crash := []finding.Finding{{Kind: finding.Crash, Severity: finding.Error, Message: "it traps"}}
	for name, c := range map[string]struct {
		change         func(*run.Result)
		speedup, wrong bool
		warning        string
	}{
		"status":  {func(r *run.Result) { r.Status = 1 }, true, false, "exits with status 1"},
		"warning": {func(r *run.Result) { r.Record.Warnings = []string{"Look."} }, true, false, "Look."},
		"output":  {func(r *run.Result) { r.Output.(*output).value = 1 }, true, true, ""},
		"check":   {func(r *run.Result) { r.Record.Checks = []record.Check{{Name: "mass"}} }, true, true, ""},
		"window":  {func(r *run.Result) { r.Windowed = true }, false, false, "swrun_start"},
		"signal":  {func(r *run.Result) { r.Exited, r.Signal = false, syscall.SIGTERM }, false, false, "by a signal"},
		"crash":   {func(r *run.Result) { r.Exited, r.Record.Findings = false, crash }, false, false, "is halted"},
	} {
		p := &formula{change: func(_ run.Options, role run.Role, r *run.Result) error {
			if role.Baseline {
				c.change(r)
			}
			return nil
		}}
		result, err := run.Amdahl(t.Context(), p, run.Options{CPEs: 16})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		r := result.Record
		warned := strings.Contains(strings.Join(r.Warnings, " "), c.warning)
		if (r.Speedup > 0) != c.speedup || r.Wrong() != c.wrong || r.Errors() > 0 || !warned {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestRunsCutAtDifferentWorkAreNotCompared(t *testing.T) {
	for baselineKernel, want := range map[string]error{"k": nil, "other": run.ErrDifferentWork} {
		p := &formula{change: func(_ run.Options, role run.Role, r *run.Result) error {
			r.Exited = false
			if role.Baseline {
				r.Record.Kernels[0].Name = baselineKernel
			}
			return nil
		}}
		result, err := run.Amdahl(t.Context(), p, run.Options{CPEs: 16, StopAfter: 1})
		if !errors.Is(err, want) || (result.Record.Speedup > 0) != (want == nil) {
			t.Errorf("%s: speedup %v, %v", baselineKernel, result.Record.Speedup, err)
		}
	}
}

func TestASweepKeepsItsOrder(t *testing.T) {
	result, err := sweepOf(16, 1, 64).Run(t.Context(), &formula{})
	if err != nil {
		t.Fatal(err)
	}
	var speedups []float64
	for _, point := range result.Record.Sweep.Runs {
		speedups = append(speedups, point.Speedup)
	}
	if !slices.Equal(speedups, []float64{13, 1, 32.5}) {
		t.Error(speedups)
	}
}

func TestASweepReportsItsFirstErrorAndMakesNoMainRun(t *testing.T) {
	p := &formula{change: func(o run.Options, _ run.Role, _ *run.Result) error {
		if o.CPEs > 64 {
			return errors.New("too many")
		}
		return nil
	}}
	_, err := sweepOf(1, 2, 65, 66).Run(t.Context(), p)
	if err == nil || err.Error() != "with cpes=65: too many" || slices.ContainsFunc(p.roles, run.Role.IsMain) {
		t.Errorf("%v after %+v", err, p.roles)
	}
}

func TestInjectHasNoMainRunAndPricesTheDefence(t *testing.T) {
	p := &formula{change: func(o run.Options, _ run.Role, r *run.Result) error {
		if o.Protect != "" {
			r.Record.Seconds *= 1.5
		}
		if o.Faults != nil && len(o.Faults.Strikes) > 0 {
			r.Record.Digest = "other bits"
		}
		return nil
	}}
	c := campaign.Campaign{First: 1, Last: 3, Faults: 1, AtOnce: 2, Progress: ignore}
	result, err := run.Inject(t.Context(), p, run.Options{CPEs: 16, Protect: "replay"}, c)
	if err != nil {
		t.Fatal(err)
	}
	m := result.Record.Metrics
	if m["wrong"] != 3 || m["overhead"] != 0.5 || slices.ContainsFunc(p.roles, run.Role.IsMain) {
		t.Errorf("%v after %+v", m, p.roles)
	}
}
