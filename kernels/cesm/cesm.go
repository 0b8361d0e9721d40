// Package cesm is a small climate model with the loops of CESM's atmosphere
// (CAM-SE) and ocean (POP): a moist spectral-element atmosphere on a cubed
// sphere, above an ocean that its wind, heat and rain drive.
//
// Start at [model.step], which calls the kernels in order. Each has a file of
// its own, and fields.go says how their data lie in memory.
package cesm

import (
	"embed"
	"fmt"

	"github.com/swrun/swrun/workload"
)

//go:embed *.go
var source embed.FS

// Workload returns the climate model.
func Workload() workload.Workload {
	return workload.Workload{
		Name:    "cesm",
		Summary: "a climate model: spectral-element atmosphere with rain, coupled to an ocean",
		Source:  source,
		Kernels: []workload.Kernel{
			{Name: "dynamics", Summary: "one Runge-Kutta stage of the hydrostatic equations"},
			{Name: "unpack", Summary: "copies the edge sums back into the elements"},
			{Name: "tracer_bounds", Summary: "each tracer's range in each element and level"},
			{Name: "tracers", Summary: "one stage of tracer advection, with the bounds limiter"},
			{Name: "hyperviscosity",
				Summary: "one of the two weak Laplacians of wind and temperature (also in Athread style)"},
			{Name: "remap", Summary: "piecewise-parabolic remap to the reference levels"},
			{Name: "saturation", Summary: "Goff-Gratch saturation mixing ratio"},
			{Name: "kessler", Summary: "warm-rain microphysics, and the fall of the rain"},
			{Name: "ocean_density", Summary: "MWJF density, and where the water overturns (also in Athread style)"},
			{Name: "ocean_mixing", Summary: "implicit vertical diffusion of heat and salt"},
			{Name: "ocean_flow", Summary: "the depth-mean currents, before and after the solver"},
			{Name: "solver_operator", Summary: "the barotropic nine-point operator (also in Athread style)"},
			{Name: "solver_update", Summary: "the vector updates of a conjugate-gradient iteration"},
		},
		Options: []workload.Option{
			{Name: "steps", Summary: "time steps; auto is 2 for small, and 5 for medium and large", Default: "auto"},
			{Name: "style", Summary: "through the cache, or hand-written where there is such a version",
				Default: "o2ath", Choices: []string{"o2ath", "athread"}},
		},
		Run: run,
	}
}

// resolution is the size of the model's two grids.
type resolution struct {
	ne     int // elements along an edge of the cube
	nx, ny int // ocean cells along a parallel and a meridian; nx is a multiple of blockWidth
}

// timeStep is in seconds: CAM-SE's 300 at ne30, and the same Courant number elsewhere.
func (r resolution) timeStep() float64 { return 300 * 30 / float64(r.ne) }

func problem(size workload.Size) (r resolution, steps int) {
	switch size {
	case workload.Large:
		return resolution{ne: 30, nx: 320, ny: 384}, 5
	case workload.Medium:
		return resolution{ne: 16, nx: 128, ny: 256}, 5
	default:
		return resolution{ne: 8, nx: 64, ny: 128}, 2
	}
}

func run(h *workload.Host) (err error) {
	r, steps := problem(h.Size())
	if h.Option("steps") != "auto" {
		steps, err = h.IntOption("steps")
		if err != nil {
			return err
		}
	}
	if steps < 1 {
		return fmt.Errorf("the option steps must be at least 1, not %d", steps)
	}
	byHand := h.Option("style") == "athread"
	if byHand && !h.Chip().RMA.Present {
		return fmt.Errorf("style=athread passes halos by RMA, which the %s lacks", h.Chip().Name)
	}
	newModel(h, r, byHand).forecast(steps)
	return nil
}
