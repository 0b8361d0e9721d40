package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestTracersKeepTheirMassAndBoundsInARoughWind(t *testing.T) {
	withJets(t, 3, func(a *atmosphere) {
		a.addNoise(a.state, windNorth, 10)
		for s := range a.spots {
			*s.in(a.tracers, vapour), *s.in(a.tracers, dye) = 0.5, math.Ceil(s.place.X*s.place.Y)
		}
		dyeMass := func(s spot) float64 { return *s.in(a.tracers, dye) * *s.in(a.state, thickness) }
		before := a.integral(dyeMass)
		for range 4 {
			a.advanceDynamics()
			a.advectTracers()
			copy(a.state.Host(), a.moved.Host())
		}
		wantNear(t, "the dye's mass", a.integral(dyeMass)/before, 1, 1e-13)
		wantNear(t, "the change in a uniform tracer",
			a.largest(func(s spot) float64 { return *s.in(a.tracers, vapour) - 0.5 }), 0, 1e-14)
		wantNear(t, "the least value", floats.Min(a.tracers.Host()), 0, 1e-14)
		wantNear(t, "the greatest value", floats.Max(a.tracers.Host()), 1, 1e-13)
	})
}

func TestTracerTurnsWithARigidRotation(t *testing.T) {
	const steps, speed = 12, 40.0
	withJets(t, 4, func(a *atmosphere) {
		wave := func(s spot, turned float64) float64 {
			lat, lon := latLon(s.place)
			return math.Cos(lat) * math.Cos(lon-turned)
		}
		for s := range a.spots {
			dp := *s.in(a.state, thickness)
			*s.in(a.moved, thickness), *s.in(a.airFlux, windEast) = dp, dp*speed*math.Hypot(s.place.X, s.place.Y)
			*s.in(a.tracers, dye) = wave(s, 0)
		}
		for range steps {
			a.advectTracers()
		}
		turned := steps * a.dt * speed / earthRadius
		miss := a.largest(func(s spot) float64 { return *s.in(a.tracers, dye) - wave(s, turned) })
		wantNear(t, "the error over the change", miss/turned, 0, 0.05)
	})
}
