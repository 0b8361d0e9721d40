package run

import (
	"cmp"
	"context"
	"fmt"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/internal/support/batch"
	"github.com/swrun/swrun/record"
)

// Sweep is one run for each combination of some settings' values. The first is the main run.
type Sweep struct {
	Keys   []string
	Points []Point
	// Amdahl gives each run a baseline.
	Amdahl bool
	// AtOnce is how many runs go on at the same time.
	AtOnce int
	// Progress is told the fraction of the extra runs that are done.
	Progress func(done float64)
}

// Point is one run of a sweep.
type Point struct {
	Values  []string // one for each key
	Options Options
}

// Run returns the main run's result, with every run's figures in its record.
func (s Sweep) Run(ctx context.Context, p Program) (Result, error) {
	extra, err := s.runExtra(ctx, p)
	if err != nil {
		return Result{}, err
	}
	main, err := s.runPoint(ctx, p, s.Points[0], Role{})
	if err != nil {
		return main, err
	}
	var values [][]string
	for _, point := range s.Points {
		values = append(values, point.Values)
	}
	main.Record.Sweep = records.NewSweep(s.Keys, values, append([]*record.Record{main.Record}, extra...))
	return main, nil
}

// runExtra does all points but the first. An error ends the later runs only,
// so that the one reported does not depend on which was quickest.
func (s Sweep) runExtra(ctx context.Context, p Program) ([]*record.Record, error) {
	points := s.Points[1:]
	all, errs := make([]*record.Record, len(points)), make([]error, len(points))
	contexts, endLater := []context.Context{ctx}, make([]context.CancelFunc, len(points))
	for i := range points {
		later, cancel := context.WithCancel(contexts[i])
		defer cancel()
		contexts, endLater[i] = append(contexts, later), cancel
	}
	batch.Run(ctx, len(points), s.AtOnce, s.Progress, func(i int) {
		if contexts[i].Err() != nil {
			return
		}
		result, err := s.runPoint(contexts[i], p, points[i], Role{Extra: true})
		all[i], errs[i] = result.Record, err
		if err != nil {
			endLater[i]()
		}
	})
	return all, cmp.Or(ctx.Err(), cmp.Or(errs...))
}

func (s Sweep) runPoint(ctx context.Context, p Program, point Point, role Role) (Result, error) {
	simulate := execute
	if s.Amdahl {
		simulate = amdahl
	}
	result, err := simulate(ctx, p, point.Options, role)
	if err != nil {
		return result, s.Explain(point.Values, err)
	}
	return result, nil
}

// Explain says which point an error belongs to.
func (s Sweep) Explain(values []string, err error) error {
	return fmt.Errorf("with %s: %w", records.Label(s.Keys, values), err)
}
