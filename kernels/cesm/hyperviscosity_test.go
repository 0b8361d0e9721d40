package cesm

import (
	"math"
	"testing"
)

func TestHyperviscosityLeavesAConstantAlone(t *testing.T) {
	withJets(t, 2, func(a *atmosphere) {
		for s := range a.spots {
			*s.in(a.moved, temperature) = 280
		}
		a.applyHyperviscosity()
		wantNear(t, "the change",
			a.largest(func(s spot) float64 { return *s.in(a.moved, temperature) - 280 }), 0, 1e-12)
	})
}

func TestHyperviscosityKeepsTheIntegralAndOnlyDamps(t *testing.T) {
	withJets(t, 3, func(a *atmosphere) {
		for f := range smoothedFields {
			a.addNoise(a.moved, f, 1)
		}
		temp := func(s spot) float64 { return 1 + *s.in(a.moved, temperature) }
		variances := func() (wind, heat float64) {
			square := func(f int) float64 {
				return a.integral(func(s spot) float64 { return math.Pow(*s.in(a.moved, f), 2) })
			}
			return square(windEast) + square(windNorth), square(temperature)
		}
		total := a.integral(temp)
		for step := range 20 {
			wind, heat := variances()
			a.applyHyperviscosity()
			if windAfter, heatAfter := variances(); !(windAfter < wind && heatAfter < heat) {
				t.Errorf("step %d scales the variances by %g and %g", step, windAfter/wind, heatAfter/heat)
			}
		}
		wantNear(t, "the integral", a.integral(temp)/total, 1, 1e-13)
	})
}

// A spherical harmonic of degree n has the eigenvalue -n(n+1)/a^2, and so has its gradient, turned or not.
func TestLaplaciansOfSphericalHarmonics(t *testing.T) {
	withJets(t, 6, func(a *atmosphere) {
		for s := range a.spots {
			cos := math.Hypot(s.place.X, s.place.Y)
			*s.in(a.moved, windEast) = cos
			*s.in(a.moved, windNorth) = cos * s.place.Z
			*s.in(a.moved, temperature) = s.place.X * s.place.Y
		}
		a.smooth(smoothingPass{from: a.moved, to: a.work})
		for f, n := range []float64{windEast: 1, windNorth: 2, temperature: 2} {
			miss := func(s spot) float64 { return earthRadius*earthRadius**s.in(a.work, f) + n*(n+1)**s.in(a.moved, f) }
			wantNear(t, "the error", a.largest(miss), 0, 0.15)
		}
	})
}
