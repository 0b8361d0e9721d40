package cli

import (
	"context"

	"github.com/swrun/swrun/internal/sensitivity"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// addRange gives an Amdahl record the intervals of --range, by extra runs of its job.
func (f *flags) addRange(rec *record.Record, job Job, run func(context.Context, Job) (*record.Record, error)) error {
	if !f.intervals || rec.Speedup == 0 {
		return nil
	}
	bar := newProgress(f.cmd.ErrOrStderr(), "--range")
	defer bar.close()
	return sensitivity.Study{
		Chip: job.Config.Chip, Progress: bar.show,
		Amdahl: func(ctx context.Context, c chip.Chip, stopAfter int) (*record.Record, error) {
			extra := job
			extra.Extra, extra.Config.Chip, extra.Config.Progress = true, c, nil
			if stopAfter > 0 {
				extra.Config.StopAfter = stopAfter
			}
			return run(ctx, extra)
		},
	}.Add(f.cmd.Context(), rec)
}
