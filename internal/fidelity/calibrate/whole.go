package calibrate

import (
	"context"
	"math"
	"reflect"
	"slices"

	"github.com/swrun/swrun/internal/fidelity/validate"
	"github.com/swrun/swrun/sim/chip"
)

// A latency in whole cycles has no slope to follow. Each has points of its own,
// so it is fitted alone, and before the parameters whose points include it.

func pinsWholeNumbers(base chip.Chip, set validate.Set) bool {
	return slices.ContainsFunc(base.Parameters(), func(p chip.Parameter) bool {
		return p.Kind == reflect.Int && slices.Contains(set.Parameters, p.Key)
	})
}

func (c *Calibration) fitWholeNumbers(ctx context.Context, sets []validate.Set) error {
	for _, parameter := range c.Base.Parameters() {
		var points []validate.Point
		for _, set := range sets {
			if parameter.Kind == reflect.Int && slices.Contains(set.Parameters, parameter.Key) {
				points = append(points, set.Points...)
			}
		}
		value, matters, err := bestWholeNumber(ctx, c.Fitted, parameter, points)
		parameter.Value = value
		if matters && err == nil {
			err = c.adopt(parameter, sets)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// bestWholeNumber takes ever shorter steps for as long as they help. It also
// reports whether the points depend on the parameter at all.
func bestWholeNumber(
	ctx context.Context, c chip.Chip, p chip.Parameter, points []validate.Point,
) (best float64, matters bool, err error) {
	if len(points) == 0 {
		return 0, false, nil
	}
	errorAt := func(value float64) (float64, error) {
		if err := c.SetValue(p.Key, value); err != nil {
			return 0, err
		}
		errors, err := errorsOf(ctx, c, points)
		return meanError(errors), err
	}
	best = p.Value
	least, err := errorAt(best)
	for step := math.Exp2(math.Ceil(math.Log2(max(best, 1)))); step >= 1 && err == nil; {
		moved := false
		for _, value := range []float64{max(best-step, p.Limit.Low), min(best+step, p.Limit.High)} {
			var e float64
			e, err = errorAt(value)
			if err != nil {
				break
			}
			matters = matters || e != least
			if e < least {
				best, least, moved = value, e, true
			}
		}
		if !moved {
			step /= 2
		}
	}
	return best, matters, err
}
