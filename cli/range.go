package cli

import (
	"context"

	"github.com/swrun/swrun/internal/analysis/sensitivity"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// addRange gives an Amdahl record the intervals of --range.
func (f *flags) addRange(rec *record.Record, job Job, rerun Rerun) error {
	if !f.intervals || rec.Speedup == 0 {
		return nil
	}
	bar := newProgress(f.cmd.ErrOrStderr(), "--range")
	defer bar.close()
	return sensitivity.Study{
		Chip: job.Config.Chip, Progress: bar.show,
		Amdahl: func(ctx context.Context, c chip.Chip, stopAfter int) (*record.Record, error) {
			varied := job
			varied.Config.Chip, varied.Config.Progress, varied.Config.Trace = c, nil, nil
			if stopAfter > 0 {
				varied.Config.StopAfter = stopAfter
			}
			return rerun(ctx, varied)
		},
	}.Add(f.cmd.Context(), rec)
}

// rehearseRange does the work of --range on private runs of a program, ahead of
// its main run. The function that it returns copies the intervals to that run's record.
func (f *flags) rehearseRange(job *Job) (apply func(*record.Record)) {
	if !f.intervals {
		return func(*record.Record) {}
	}
	studied := &record.Record{}
	job.Rehearse = func(rerun Rerun) (err error) {
		studied, err = rerun(f.cmd.Context(), *job)
		if err != nil {
			return err
		}
		return f.addRange(studied, *job, rerun)
	}
	return func(rec *record.Record) {
		rec.Range = studied.Range
		for i := range min(len(rec.Kernels), len(studied.Kernels)) {
			rec.Kernels[i].SpeedupRange = studied.Kernels[i].SpeedupRange
		}
	}
}
