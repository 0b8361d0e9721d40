package roms

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

const (
	karman       = 0.41
	surfaceLayer = 0.1 // the part of the boundary layer in which similarity theory holds
)

// Turbulence near the surface is set by the wind and by the buoyancy that the surface gains.
type turbulence struct {
	friction  float64 // velocity, u*
	stability float64 // one over the Monin-Obukhov length: negative when cooling drives convection
}

// zeta is the stability parameter at a depth in a boundary layer. Convection
// grows no stronger below the surface layer.
func (s turbulence) zeta(depth, boundaryLayer float64) float64 {
	if s.stability < 0 {
		depth = min(depth, surfaceLayer*boundaryLayer)
	}
	return depth * s.stability
}

// momentumScale is the turbulent velocity that mixes momentum (Large, McWilliams
// and Doney 1994, Rev. Geophys. 32, 363-403).
func (s turbulence) momentumScale(t *gomp.Thread, zeta float64) float64 {
	var gain float64
	switch {
	case zeta >= 0:
		t.Count()
		gain = 1 / (1 + 5*zeta)
	case zeta >= -0.2:
		t.Count()
		gain = math.Sqrt(math.Sqrt(1 - 16*zeta))
	default:
		t.Count()
		gain = math.Cbrt(1.26 - 8.38*zeta)
	}
	return karman * s.friction * gain
}

// tracerScale is the same for heat and salt.
func (s turbulence) tracerScale(t *gomp.Thread, zeta float64) float64 {
	var gain float64
	switch {
	case zeta >= 0:
		t.Count()
		gain = 1 / (1 + 5*zeta)
	case zeta >= -1:
		t.Count()
		gain = math.Sqrt(1 - 16*zeta)
	default:
		t.Count()
		gain = math.Cbrt(-28.86 - 98.96*zeta)
	}
	return karman * s.friction * gain
}
