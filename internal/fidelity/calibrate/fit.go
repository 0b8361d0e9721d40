// Package calibrate fits a chip's parameters to measurements.
//
// One run of the simulator is too dear, and too stepwise, for an optimiser to
// probe. So each round measures how every point responds to every parameter,
// lets gonum minimise the error of that linear model, and keeps the step if the
// simulator agrees that it helps. All of it works on logarithms, in which the
// parameters stay positive and the errors are relative.
package calibrate

import (
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/swrun/swrun/internal/fidelity/validate"
	"github.com/swrun/swrun/sim/chip"
)

const (
	mostRounds = 12
	settled    = 2e-4 // a round that gains less than this is the last
	probe      = 0.02 // the change by which a response is measured
	// softness rounds the absolute error off near zero, where it has no gradient.
	softness = 0.02
	// anchoring holds parameters that the points cannot tell apart near where they started.
	anchoring = 2e-3
)

// problem is the points to fit, and the parameters to fit them with.
type problem struct {
	base   chip.Chip
	keys   []string
	points []validate.Point
	// dependents lists for each parameter the points whose format depends on it.
	dependents [][]int
}

// state is a set of parameters and what the simulator makes of it.
type state struct {
	x      []float64 // each parameter over its base value
	errors []float64 // each point's simulated figure over its measured one
}

func (p *problem) chipAt(x []float64) (chip.Chip, error) {
	c := p.base
	for _, parameter := range p.base.Parameters() {
		if i := slices.Index(p.keys, parameter.Key); i >= 0 {
			value := min(max(parameter.Value*math.Exp(x[i]), parameter.Limit.Low), parameter.Limit.High)
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
			if err := c.SetValue(parameter.Key, value); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

// errorsAt simulates some of the points.
func (p *problem) errorsAt(ctx context.Context, x []float64, which []int) ([]float64, error) {
	c, err := p.chipAt(x)
	if err != nil {
		return nil, err
	}
	points := make([]validate.Point, len(which))
	for i, at := range which {
		points[i] = p.points[at]
	}
	return errorsOf(ctx, c, points)
}

func errorsOf(ctx context.Context, c chip.Chip, points []validate.Point) ([]float64, error) {
	errors, err := validate.Simulate(ctx, c, points)
	for i := range errors {
		errors[i] = math.Log(errors[i] / points[i].Measured)
	}
	return errors, err
}

func (p *problem) all() []int {
	all := make([]int, len(p.points))
	for i := range all {
		all[i] = i
	}
	return all
}

// responses is the derivative of each point's error by each parameter.
func (p *problem) responses(ctx context.Context, s state) (*mat.Dense, error) {
	responses := mat.NewDense(len(p.points), len(p.keys), nil)
	for k, which := range p.dependents {
		x := slices.Clone(s.x)
		x[k] += probe
		errors, err := p.errorsAt(ctx, x, which)
		if err != nil {
			return nil, err
		}
		for i, at := range which {
			responses.Set(at, k, (errors[i]-s.errors[at])/probe)
		}
	}
	return responses, nil
}

// fit returns the best state, and the responses that were last measured on the way.
func (p *problem) fit(ctx context.Context) (s state, responses *mat.Dense, err error) {
	all := p.all()
	s.x = make([]float64, len(p.keys))
	s.errors, err = p.errorsAt(ctx, s.x, all)
	if err != nil {
		return s, nil, err
	}
	for range mostRounds {
		responses, err = p.responses(ctx, s)
		if err != nil {
			return s, nil, err
		}
		before := loss(s.x, s.errors, all)
		for _, caution := range []float64{0.01, 0.3, 10} {
			next := state{x: descend(s, responses, all, caution)}
			next.errors, err = p.errorsAt(ctx, next.x, all)
			if err != nil {
				return s, nil, err
			}
			if loss(next.x, next.errors, all) < before {
				s = next
				break
			}
		}
		if before-loss(s.x, s.errors, all) < settled {
			break
		}
	}
	return s, responses, nil
}

// loss is the mean absolute error of some points, which outliers do not sway.
func loss(x, errors []float64, which []int) float64 {
	var sum float64
	for _, i := range which {
		sum += math.Hypot(errors[i], softness)
	}
	return sum/float64(len(which)) + anchoring*floats.Dot(x, x)/float64(len(x))
}

// descend minimises the loss of the linear model. Caution keeps it near s, where the model holds.
func descend(s state, responses *mat.Dense, which []int, caution float64) []float64 {
	step, errors := make([]float64, len(s.x)), make([]float64, len(s.errors))
	predict := func(x []float64) {
		floats.SubTo(step, x, s.x)
		for _, i := range which {
			errors[i] = s.errors[i] + floats.Dot(responses.RawRowView(i), step)
		}
	}
	n := float64(len(s.x))
	// A search that stalls short of the tolerance still returns its best point.
	result, _ := optimize.Minimize(optimize.Problem{
		Func: func(x []float64) float64 {
			predict(x)
			return loss(x, errors, which) + caution*floats.Dot(step, step)/n
		},
		Grad: func(grad, x []float64) {
			predict(x)
			floats.ScaleTo(grad, 2*anchoring/n, x)
			floats.AddScaled(grad, 2*caution/n, step)
			for _, i := range which {
				floats.AddScaled(grad, errors[i]/math.Hypot(errors[i], softness)/float64(len(which)),
					responses.RawRowView(i))
			}
		},
	}, s.x, &optimize.Settings{GradientThreshold: 1e-8, MajorIterations: 1000}, &optimize.BFGS{})
	return result.X
}
