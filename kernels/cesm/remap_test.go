package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
)

// floatLevels makes a.moved the state, on levels so uneven that some new ones span several.
func (a *atmosphere) floatLevels() {
	copy(a.moved.Host(), a.state.Host())
	random := seeded()
	for s := range a.spots {
		*s.in(a.moved, thickness) *= 0.2 + 2*random.Float64()
	}
}

func TestRemapToTheSameLevelsChangesNothing(t *testing.T) {
	withJets(t, 1, func(a *atmosphere) {
		a.addNoise(a.state, temperature, 5)
		copy(a.moved.Host(), a.state.Host())
		clear(a.state.Host())
		a.remap()
		wantNear(t, "the change", floats.Distance(a.state.Host(), a.moved.Host(), math.Inf(1)), 0, 1e-10)
	})
}

func TestRemapConservesEachColumnAndMakesNoExtrema(t *testing.T) {
	withJets(t, 1, func(a *atmosphere) {
		a.floatLevels()
		columns := func(state fields) (dyes, heats []float64) {
			dyes, heats = make([]float64, len(a.places)), make([]float64, len(a.places))
			for s := range a.spots {
				dyes[s.e*points+s.p] += *s.in(state, thickness) * *s.in(a.tracers, dye)
				heats[s.e*points+s.p] += *s.in(state, thickness) * *s.in(state, temperature)
			}
			return dyes, heats
		}
		for s := range a.spots {
			*s.in(a.tracers, dye) = float64((s.k + s.p) / (1 + s.e) % 2)
		}
		dyes, heats := columns(a.moved)
		a.remap()
		dyesAfter, heatsAfter := columns(a.state)
		if !floats.EqualApprox(dyesAfter, dyes, 1e-14) || !floats.EqualApprox(heatsAfter, heats, 1e-14) {
			t.Error("a column's dye or heat has changed")
		}
		wantNear(t, "the least dye", floats.Min(a.tracers.Host()), 0, 1e-13)
		wantNear(t, "the most dye", floats.Max(a.tracers.Host()), 1, 1e-13)
	})
}

func TestRemapIsExactForAParabolaAwayFromTheEnds(t *testing.T) {
	parabola := func(p float64) float64 { return 1 + p/1e5*(2+p/1e5) }
	withJets(t, 1, func(a *atmosphere) {
		meanIn := func(state fields, s spot) float64 {
			top, dp := 0.0, *s.in(state, thickness)
			for k := range s.k {
				top += state.host(s.e, thickness).at(k)[s.p]
			}
			return quad.Fixed(parabola, top, top+dp, 2, nil, 0) / dp
		}
		copy(a.moved.Host(), a.state.Host())
		for s := range a.spots {
			*s.in(a.moved, thickness) *= 1 + 0.4*math.Sin(float64(s.k+s.p))
			*s.in(a.moved, temperature) = meanIn(a.moved, s)
		}
		a.remap()
		for s := range a.spots {
			if s.k >= 4 && s.k < levels-4 {
				wantNear(t, "a new mean", *s.in(a.state, temperature), meanIn(a.state, s), 1e-12)
			}
		}
	})
}
