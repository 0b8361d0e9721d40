package run

import (
	"context"
	"errors"
	"syscall"
)

// Amdahl makes a baseline and then the main run, whose result it returns with
// the comparison in its record. With [ErrDifferentWork] that result stands, but has no speedup.
func Amdahl(ctx context.Context, p Program, o Options) (Result, error) {
	return amdahl(ctx, p, o, Role{})
}

func amdahl(ctx context.Context, p Program, o Options, role Role) (Result, error) {
	baseline, err := runBaseline(ctx, p, o, role)
	defer baseline.release()
	if err != nil {
		return Result{}, err
	}
	return runOffloaded(ctx, p, o, role, baseline)
}

func runBaseline(ctx context.Context, p Program, o Options, role Role) (Result, error) {
	role.Baseline, role.Paired = true, true
	baseline, err := execute(ctx, p, halfProgress(o, 0), role)
	if err == nil && baseline.Signal == 0 && len(baseline.NeedTeams) > 0 {
		baseline.release()
		o.WholeTeams = baseline.NeedTeams
		baseline, err = execute(ctx, p, halfProgress(o, 0), role)
	}
	if err == nil && baseline.Signal == syscall.SIGINT {
		err = errors.New("interrupted in the baseline run")
	}
	return baseline, err
}

// runOffloaded leaves the baseline as it is, so that one can serve several runs.
func runOffloaded(ctx context.Context, p Program, o Options, role Role, baseline Result) (Result, error) {
	role.Paired = true
	offloaded, err := execute(ctx, p, halfProgress(o, 0.5), role)
	if err != nil {
		offloaded.release()
		return Result{}, err
	}
	err = compare(offloaded, baseline, o)
	offloaded.release()
	return offloaded, err
}

// halfProgress gives a run half of the progress bar.
func halfProgress(o Options, from float64) Options {
	if whole := o.Progress; whole != nil {
		o.Progress = func(done float64) { whole(from + done/2) }
	}
	return o
}
