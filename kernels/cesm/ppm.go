package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

// This file fits the monotone parabolas of Colella and Woodward (1984), whose
// equations the comments cite, to levels of uneven thickness.

// ppmWeights holds the factors of equations 1.6 and 1.7, which depend only on the thicknesses.
type ppmWeights struct {
	stepAbove, stepBelow         scratch // of the steps in the mean, in a level's slope
	step, slopeAbove, slopeBelow scratch // in the value at a level's top
}

func newPPMWeights(t *gomp.Thread) ppmWeights {
	const name = "parabola weights"
	return ppmWeights{
		newScratch(t, name), newScratch(t, name), newScratch(t, name), newScratch(t, name), newScratch(t, name),
	}
}

// near is level k, or the end of the column if k is beyond it.
func (p planes) near(k int) *plane { return p.at(min(max(k, 0), levels-1)) }

func (r *remapper) weighNeighbours() {
	l, w := r.t.Loop(levels), &r.weights
	dp, stepAbove, stepBelow := r.dp.read(l), w.stepAbove.write(l), w.stepBelow.write(l)
	step, slopeAbove, slopeBelow := w.step.write(l), w.slopeAbove.write(l), w.slopeBelow.write(l)
	for k := range l.Run() {
		twoUp, up, here, down := dp.near(k-2), dp.near(k-1), dp.at(k), dp.near(k+1)
		for p := range points {
			a, b, c, d := twoUp[p], up[p], here[p], down[p]
			part, perPair := c/(b+c+d), 1/(b+c)
			stepAbove.at(k)[p] = part * (c + 2*d) * perPair
			stepBelow.at(k)[p] = part * (2*b + c) / (c + d)

			perSpan, upper, lower := 1/(a+b+c+d), (a+b)/(2*b+c), (c+d)/(b+2*c)
			step.at(k)[p] = b * perPair * (1 + 2*c*(upper-lower)*perSpan)
			slopeAbove.at(k)[p] = c * lower * perSpan
			slopeBelow.at(k)[p] = -b * upper * perSpan
		}
	}
}

func (r *remapper) findSlopes() {
	l := r.t.Loop(levels)
	mean, slope := r.mean.read(l), r.slope.write(l)
	stepAbove, stepBelow := r.weights.stepAbove.read(l), r.weights.stepBelow.read(l)
	for k := range l.Run() {
		up, here, down := mean.near(k-1), mean.at(k), mean.near(k+1)
		for p := range points {
			above, below := here[p]-up[p], down[p]-here[p]
			slope.at(k)[p] = limitSlope(stepAbove.at(k)[p]*above+stepBelow.at(k)[p]*below, above, below)
		}
	}
}

// limitSlope is equation 1.8: flat at an extremum, and elsewhere at most twice the step to either neighbour.
func limitSlope(slope, above, below float64) float64 {
	if above*below <= 0 {
		return 0
	}
	return math.Copysign(min(math.Abs(slope), 2*math.Abs(above), 2*math.Abs(below)), slope)
}

func (r *remapper) findEdges() {
	l, w := r.t.Loop(levels), &r.weights
	mean, slope, edge := r.mean.read(l), r.slope.read(l), r.edge.write(l)
	step, slopeAbove, slopeBelow := w.step.read(l), w.slopeAbove.read(l), w.slopeBelow.read(l)
	for k := range l.Run() {
		up, slopeUp := mean.near(k-1), slope.near(k-1)
		for p := range points {
			edge.at(k)[p] = up[p] + step.at(k)[p]*(mean.at(k)[p]-up[p]) +
				slopeAbove.at(k)[p]*slopeUp[p] + slopeBelow.at(k)[p]*slope.at(k)[p]
		}
	}
}

// parabolaIntegral integrates, from the top of a level to fraction x of its
// thickness, the parabola with the given mean and edge values. It first pulls
// the edges in until the parabola is monotone (equation 1.10).
func parabolaIntegral(upper, mean, lower, x float64) float64 {
	toUpper, toLower := upper-mean, lower-mean
	if toUpper*toLower >= 0 {
		toUpper, toLower = 0, 0
	}
	if math.Abs(toUpper) > 2*math.Abs(toLower) {
		toUpper = -2 * toLower
	}
	if math.Abs(toLower) > 2*math.Abs(toUpper) {
		toLower = -2 * toUpper
	}
	return x * (mean + (1-x)*(toUpper*(1-x)-toLower*x))
}
