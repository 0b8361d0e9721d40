package run

import (
	"cmp"
	"context"
	"errors"

	"github.com/swrun/swrun/internal/analysis/sensitivity"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// Range is Amdahl with each speedup also as an interval over the chip's assumed parameters.
// Progress is told the fraction of the extra runs that are done.
func Range(ctx context.Context, p Program, o Options, progress func(done float64)) (Result, error) {
	baseline, err := runBaseline(ctx, p, o, Role{})
	defer baseline.release()
	if err != nil {
		return Result{}, err
	}
	// The study starts from a record like the main run's, but has to come before that run.
	studied, err := runOffloaded(ctx, p, o, Role{Extra: true}, baseline)
	if err != nil && !errors.Is(err, ErrDifferentWork) {
		return Result{}, err
	}
	if studied.Record.Speedup > 0 {
		err = study(p, o, progress).Add(ctx, studied.Record)
		if err != nil {
			return Result{}, err
		}
	}
	main, err := runOffloaded(ctx, p, o, Role{}, baseline)
	if err == nil {
		copyIntervals(main.Record, studied.Record)
	}
	return main, err
}

func study(p Program, o Options, progress func(done float64)) sensitivity.Study {
	return sensitivity.Study{
		Chip:     o.Machine().Chip,
		Progress: progress,
		Amdahl: func(ctx context.Context, c chip.Chip, stopAfter int) (*record.Record, error) {
			varied := o
			varied.Chip, varied.StopAfter = c, cmp.Or(stopAfter, o.StopAfter)
			result, err := amdahl(ctx, p, varied, Role{Extra: true})
			return result.Record, err
		},
	}
}

func copyIntervals(to, from *record.Record) {
	to.Range = from.Range
	for i := range min(len(to.Kernels), len(from.Kernels)) {
		to.Kernels[i].SpeedupRange = from.Kernels[i].SpeedupRange
	}
}
