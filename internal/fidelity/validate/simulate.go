package validate

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

// Simulate runs the micro-benchmark of each point on a chip, and returns its figure.
func Simulate(ctx context.Context, c chip.Chip, points []Point) ([]float64, error) {
	figures, errs := make([]float64, len(points)), make([]error, len(points))
	var runs errgroup.Group
	runs.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range points {
		runs.Go(func() error {
			figures[i], errs[i] = p.simulate(ctx, c)
			return nil // the first error is picked by its line, not by its thread
		})
	}
	return figures, cmp.Or(runs.Wait(), cmp.Or(errs...))
}

func (p Point) simulate(ctx context.Context, c chip.Chip) (figure float64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	config := cg.Config{Chip: c, CPEs: p.method.cpes()}
	if _, cached := p.method.(latency); !cached {
		config.CacheKB = new(0)
	}
	if l, isLaunch := p.method.(launch); isLaunch {
		config.Groups = l.groups
	}
	process, err := gofront.NewProcess(config, nil)
	if err != nil {
		return 0, err
	}
	if err := athread.Run(ctx, process, func(m *athread.MPE) { figure = p.method.run(m) }); err != nil {
		return 0, err
	}
	if findings := process.Machine.Findings(); len(findings) > 0 {
		return 0, p.row.Errorf("this cannot be run on the %s: %s", c.Name, findings[0].Message)
	}
	return figure, nil
}

// Result is a set beside what the model makes of it.
type Result struct {
	Set
	Simulated []float64
}

// Error is how far the model is off at a point, as a share of the measurement.
func (r Result) Error(point int) float64 { return r.Simulated[point]/r.Points[point].Measured - 1 }

// Summary is the size of the errors over some points.
type Summary struct {
	Points            int
	Mean, Median, Max float64
}

// Summarise pools the points of the results.
func Summarise(results ...Result) Summary {
	var s Summary
	var sizes []float64
	for _, r := range results {
		for i := range r.Points {
			size := math.Abs(r.Error(i))
			sizes = append(sizes, size)
			s.Points, s.Mean, s.Max = s.Points+1, s.Mean+size, max(s.Max, size)
		}
	}
	s.Mean /= float64(max(s.Points, 1))
	if sizes != nil {
		slices.Sort(sizes)
		s.Median = (sizes[(len(sizes)-1)/2] + sizes[len(sizes)/2]) / 2
	}
	return s
}
