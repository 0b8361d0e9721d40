package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestWaterThatLeavesAColumnLandsAsRain(t *testing.T) {
	withJets(t, 3, func(a *atmosphere) {
		a.startStorms()
		columns := func() []float64 {
			water := make([]float64, len(a.places))
			for s := range a.spots {
				q := *s.in(a.tracers, vapour) + *s.in(a.tracers, cloud) + *s.in(a.tracers, rain)
				water[s.e*points+s.p] += q * *s.in(a.state, thickness) / gravity
			}
			floats.Add(water, a.rainfall.Host())
			return water
		}
		before := columns()
		a.findSaturation()
		a.kessler()
		if !floats.EqualApprox(columns(), before, 1e-14) {
			t.Error("a column's water and rainfall do not add up to what it held")
		}
		wantNear(t, "the least tracer", floats.Min(a.tracers.Host()), 0, 1e-18)
		wet := floats.Count(func(mm float64) bool { return mm > 1 }, a.rainfall.Host())
		if wet == 0 || wet > len(a.places)/4 {
			t.Errorf("it rains on %d of %d points, want a few storms", wet, len(a.places))
		}
	})
}

func TestRainLandsAtItsFallSpeed(t *testing.T) {
	withJets(t, 1, func(a *atmosphere) {
		const qr = 1e-3
		s := spot{k: levels - 1}
		a.dt = 10
		a.findSaturation()
		*s.in(a.tracers, vapour), *s.in(a.tracers, rain) = *s.in(a.saturation, 0), qr
		a.kessler()
		density := referencePressure(s.k, *s.in(a.state, thickness)) / (gasDry * *s.in(a.state, temperature))
		speed := 36.34 * math.Pow(0.001*density*qr, 0.1364)
		wantNear(t, "the rainfall", a.rainfall.Host()[0], density*qr*speed*a.dt, 1e-14)
	})
}
