package cesm

import (
	"math"
	"testing"
)

func (a *atmosphere) floatFor(steps int) {
	for range steps {
		a.advanceDynamics()
		copy(a.state.Host(), a.moved.Host())
	}
}

func TestIsothermalAirAtRestStaysSo(t *testing.T) {
	withJets(t, 2, func(a *atmosphere) {
		for s := range a.spots {
			*s.in(a.state, windEast), *s.in(a.state, temperature), *s.in(a.state, thickness) = 0, 260, 3000
		}
		a.floatFor(3)
		speed := func(s spot) float64 { return math.Hypot(*s.in(a.state, windEast), *s.in(a.state, windNorth)) }
		wantNear(t, "the wind", a.largest(speed), 0, 1e-11)
		wantNear(t, "the warming",
			a.largest(func(s spot) float64 { return *s.in(a.state, temperature) - 260 }), 0, 1e-11)
	})
}

// The jets solve the equations exactly, so any northward wind is the grid's error.
func TestBalancedJetsStayBalanced(t *testing.T) {
	drift := func(ne int) (wind float64) {
		withJets(t, ne, func(a *atmosphere) {
			a.floatFor(ne)
			wind = a.largest(func(s spot) float64 { return *s.in(a.state, windNorth) })
		})
		return wind
	}
	if coarse, fine := drift(3), drift(6); !(fine < 0.2 && fine < coarse/4) {
		t.Errorf("the northward wind is %g m/s at ne3 and %g at ne6, want it small and falling fast", coarse, fine)
	}
}

func TestDynamicsConservesMassAndEnergy(t *testing.T) {
	withJets(t, 3, func(a *atmosphere) {
		for s := range a.spots {
			*s.in(a.state, temperature) += 10 * s.place.X * s.place.Y
		}
		mass := func(s spot) float64 { return *s.in(a.state, thickness) }
		heat := func(s spot) float64 { return mass(s) * heatAir * *s.in(a.state, temperature) }
		motion := func(s spot) float64 {
			u, v := *s.in(a.state, windEast), *s.in(a.state, windNorth)
			return mass(s) * (u*u + v*v) / 2
		}
		massBefore, heatBefore, motionBefore := a.integral(mass), a.integral(heat), a.integral(motion)
		a.dt /= 4 // only the time stepping loses energy
		a.floatFor(8)
		wantNear(t, "the mass", a.integral(mass)/massBefore, 1, 1e-13)
		wantNear(t, "motion gained over heat lost",
			(a.integral(motion)-motionBefore)/(heatBefore-a.integral(heat)), 1, 1e-3)
	})
}
