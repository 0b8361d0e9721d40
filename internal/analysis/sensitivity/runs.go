package sensitivity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/swrun/swrun/internal/support/batch"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/chip"
)

// atOnce bounds the runs that are in memory together.
const atOnce = 4

// speedups runs the program on each chip, while the progress goes from one fraction to another.
func (s Study) speedups(
	ctx context.Context, like *record.Record, chips []chip.Chip, stopAfter int, from, to float64,
) ([][]float64, error) {
	all, errs := make([][]float64, len(chips)), make([]error, len(chips))
	progress := func(done float64) {
		if s.Progress != nil {
			s.Progress(from + (to-from)*done)
		}
	}
	batch.Run(ctx, len(chips), min(runtime.GOMAXPROCS(0), atOnce), progress, func(i int) {
		r, err := s.Amdahl(ctx, chips[i], stopAfter)
		if err == nil && r.Speedup == 0 {
			err = errors.New("the run gave no speedup")
		}
		if err != nil {
			// The error shown is picked by its place, not by its thread.
			errs[i] = fmt.Errorf("--range, on a chip with %v: %w", chips[i].Differences(), err)
			return
		}
		all[i] = speedupsOf(r, like)
	})
	return all, cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// speedupsOf lists the whole speedup, and then those of like's kernels; 0 for one that r lacks.
func speedupsOf(r, like *record.Record) []float64 {
	speedups := make([]float64, 1+len(like.Kernels))
	speedups[0] = r.Speedup
	for _, k := range r.Kernels {
		if i := slices.IndexFunc(like.Kernels, func(other record.Kernel) bool { return other.Name == k.Name }); i >= 0 {
			speedups[1+i] = k.Speedup
		}
	}
	return speedups
}

func ratios(speedups, base []float64) []float64 {
	factors := make([]float64, len(base))
	for i := range factors {
		factors[i] = 1
		if speedups[i] > 0 && base[i] > 0 {
			factors[i] = speedups[i] / base[i]
		}
	}
	return factors
}
