package roms

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestTheFilterCentresOnTheNextSlowStep(t *testing.T) {
	f := newFilter()
	steps := floats.Span(make([]float64, fastSteps+1), 0, fastSteps)
	near(t, "the sum of the states' weights", floats.Sum(f.state[:]), 1, 1e-14)
	near(t, "their centroid", floats.Dot(f.state[:], steps), fastPerSlow, 1e-13)
	near(t, "the sum of the fluxes' weights", floats.Sum(f.flux[:]), 1, 1e-14)
}
