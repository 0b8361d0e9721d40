package calibrate

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/internal/fidelity/validate"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/sim/chip"
)

const (
	folds = 5
	// leastResponse is the least response at which a point counts as evidence for a parameter.
	leastResponse = 0.05
)

// Calibration is a fitted chip, and how well it fits.
type Calibration struct {
	Base, Fitted chip.Chip
	Keys         []string // the parameters that were fitted
	Points       int
	// Mean errors. CrossValidated is of points that were left out of the fit, and NaN with too few to leave out.
	// It does not count those that each give a whole number outright.
	Before, After, CrossValidated float64
}

// Fit adjusts those parameters of base that the measurements bear on.
func Fit(ctx context.Context, base chip.Chip, sets []validate.Set) (*Calibration, error) {
	c := &Calibration{Base: base, Fitted: base, CrossValidated: math.NaN()}
	var others []validate.Set
	for _, set := range sets {
		if !pinsWholeNumbers(base, set) {
			others = append(others, set)
		}
	}
	if err := c.fitWholeNumbers(ctx, sets); err != nil {
		return nil, err
	}
	if len(others) > 0 {
		if err := c.fitRealNumbers(ctx, others); err != nil {
			return nil, err
		}
	}
	all := newProblem(base, sets)
	c.Points = len(all.points)
	before, err := errorsOf(ctx, base, all.points)
	if err != nil {
		return nil, err
	}
	after, err := errorsOf(ctx, c.Fitted, all.points)
	c.Before, c.After = meanError(before), meanError(after)
	return c, err
}

func (c *Calibration) fitRealNumbers(ctx context.Context, sets []validate.Set) error {
	p := newProblem(c.Fitted, sets)
	if len(p.keys) == 0 {
		return fmt.Errorf("every parameter that these measurements bear on is 0 in the chip, " +
			"and a fit cannot start from there")
	}
	best, responses, err := p.fit(ctx)
	if err != nil {
		return err
	}
	c.CrossValidated, err = p.crossValidate(ctx, best, responses)
	if err != nil {
		return err
	}
	fitted, err := p.chipAt(best.x)
	for _, parameter := range fitted.Parameters() {
		k := slices.Index(p.keys, parameter.Key)
		if err == nil && k >= 0 &&
			(mat.Norm(responses.ColView(k), math.Inf(1)) >= leastResponse || math.Abs(best.x[k]) > probe) {
			err = c.adopt(parameter, sets)
		}
	}
	return err
}

func (c *Calibration) adopt(parameter chip.Parameter, sets []validate.Set) error {
	parameter.Confidence, parameter.Source, parameter.Range = chip.Derived, source(parameter.Key, sets), chip.Range{}
	c.Keys = append(c.Keys, parameter.Key)
	return c.Fitted.SetParameter(parameter)
}

func newProblem(base chip.Chip, sets []validate.Set) *problem {
	p := &problem{base: base}
	for _, parameter := range base.Parameters() {
		var dependents []int
		first := 0
		for _, set := range sets {
			// Sets of one engine share its parameters, whichever of them pins each down.
			section, _, _ := strings.Cut(parameter.Key, ".")
			inSection := func(key string) bool { return strings.HasPrefix(key, section+".") }
			if slices.ContainsFunc(set.Parameters, inSection) {
				for i := range set.Points {
					dependents = append(dependents, first+i)
				}
			}
			first += len(set.Points)
		}
		measures := func(s validate.Set) bool { return slices.Contains(s.Parameters, parameter.Key) }
		if parameter.Value > 0 && slices.ContainsFunc(sets, measures) {
			p.keys, p.dependents = append(p.keys, parameter.Key), append(p.dependents, dependents)
		}
	}
	for _, set := range sets {
		p.points = append(p.points, set.Points...)
	}
	return p
}

// crossValidate refits without each fifth of the points in turn, and simulates that fifth.
func (p *problem) crossValidate(ctx context.Context, best state, responses *mat.Dense) (float64, error) {
	if len(p.points) < folds {
		return math.NaN(), nil
	}
	order := rand.New(rand.NewPCG(1, 1)).Perm(len(p.points))
	var unseen []float64
	for fold := range folds {
		from, to := fold*len(order)/folds, (fold+1)*len(order)/folds
		x := descend(best, responses, slices.Concat(order[:from], order[to:]), 0)
		errors, err := p.errorsAt(ctx, x, order[from:to])
		if err != nil {
			return 0, err
		}
		unseen = append(unseen, errors...)
	}
	return meanError(unseen), nil
}

func meanError(logErrors []float64) (mean float64) {
	for _, e := range logErrors {
		mean += math.Abs(math.Expm1(e)) / float64(len(logErrors))
	}
	return mean
}

func source(key string, sets []validate.Set) string {
	var origins []string
	for _, set := range sets {
		origin := set.Name
		if set.Credit != "" {
			origin = "the measurements of " + set.Credit
		}
		if slices.Contains(set.Parameters, key) && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return "fitted by swrun calibrate to " + strings.Join(origins, " and ")
}

// Text says what changed, and how well the result fits.
func (c *Calibration) Text() string {
	rows := [][]string{{"Parameter", "Before", "Fitted", "Change"}}
	for _, key := range c.Keys {
		before, _ := c.Base.Get(key)
		after, _ := c.Fitted.Get(key)
		rows = append(rows, []string{
			key, fmt.Sprint(before), fmt.Sprint(after), fmt.Sprintf("%+.1f%%", 100*(after/before-1)),
		})
	}
	unseen := fmt.Sprintf("Cross-validated, on points left out of the fit (%d folds): %.1f%%.",
		folds, 100*c.CrossValidated)
	if math.IsNaN(c.CrossValidated) {
		unseen = "There are too few points to cross-validate."
	}
	title := fmt.Sprintf("The %s, fitted to %s", c.Base.Name, report.Count(c.Points, "measurement"))
	return report.Paragraph(title) + "\n" +
		report.Table(rows) + "\n" +
		report.Paragraph(fmt.Sprintf("Mean error: %.1f%% before, %.1f%% fitted.", 100*c.Before, 100*c.After)) +
		report.Paragraph(unseen)
}
