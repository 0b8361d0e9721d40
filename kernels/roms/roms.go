// Package roms is a small ocean model built like the Regional Ocean Modeling
// System: split-explicit, terrain-following, on a C grid. Its kernels carry the
// names of the ROMS routines that do the same jobs.
//
// Start at [model.step], which calls them in order. docs/reference/roms.md has the equations.
package roms

import (
	"embed"
	"fmt"
	"strconv"

	"github.com/swrun/swrun/workload"
)

//go:embed *.go
var source embed.FS

// defaultSteps is the length of a run at every size.
const defaultSteps = 4

// Workload returns the model, set up as a wind-driven channel in the Southern Ocean.
func Workload() workload.Workload {
	return workload.Workload{
		Name:    "roms",
		Summary: "a split-explicit, terrain-following ocean model in a Southern Ocean channel",
		Source:  source,
		Kernels: []workload.Kernel{
			{Name: "rho_eos", Summary: "density and stratification, by Jackett and McDougall's equation of state"},
			{Name: "lmd_vmix", Summary: "vertical mixing: a boundary-layer search and a K profile in each column"},
			{Name: "prsgrd", Summary: "pressure gradient, by the density Jacobian"},
			{Name: "rhs3d", Summary: "momentum advection, Coriolis force, lateral viscosity and boundary stresses"},
			{Name: "couple", Summary: "the depth-mean force that drives the fast steps"},
			{Name: "step2d", Summary: "free surface and depth-mean flow, 59 calls a step"},
			{Name: "set_depth", Summary: "layer thicknesses and heights under the new surface"},
			{Name: "step3d_uv", Summary: "implicit vertical viscosity, and coupling to the depth-mean flow"},
			{Name: "omega", Summary: "flow through the layers, from continuity"},
			{Name: "pre_step3d", Summary: "tracer advection to the half step"},
			{Name: "step3d_t", Summary: "tracer advection and implicit vertical diffusion"},
		},
		Options: []workload.Option{
			{Name: "steps", Summary: "time steps of 150 s", Default: strconv.Itoa(defaultSteps)},
			{
				Name: "style", Summary: "athread runs hand-written versions of step2d and rho_eos",
				Default: "o2ath", Choices: []string{"o2ath", "athread"},
			},
		},
		Run: run,
	}
}

func run(h *workload.Host) error {
	steps, err := h.IntOption("steps")
	if err != nil {
		return err
	}
	if steps < 1 {
		return fmt.Errorf("option steps is %d: it must be at least 1", steps)
	}
	handWritten := h.Option("style") == "athread"
	if handWritten && !h.Chip().RMA.Present {
		return fmt.Errorf("style=athread passes halos by RMA, which the %s lacks", h.Chip().Name)
	}
	m := newModel(h, channelOfSize(h.Size()))
	m.handWritten = handWritten
	m.start(frontalWater)
	m.integrate(steps, m.step)
	return nil
}
