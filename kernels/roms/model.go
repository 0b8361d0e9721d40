package roms

import (
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// A tracer is carried by the flow and mixed.
type tracer struct {
	value, half field // now, and half a step on
	inflow      field // through the surface, in the tracer's unit times m/s
}

// A model holds every field of the ocean.
type model struct {
	grid
	host        *workload.Host
	handWritten bool // use the Athread kernels
	steps       int  // taken so far

	// The prognostic state.
	mean       barotropic
	velocity   vector
	temp, salt tracer

	// The layers.
	bottom     field // depth at rest
	stretching field
	hz, hzOld  field // thickness, now and a step ago
	z          field // height of the centre

	// Volume fluxes over a cell's area, so that their differences are rates of thinning.
	flow  vector
	omega field // upward through each cell's floor; 0 at the bottom and the surface

	rho, pressure field // density less rho0, and its weight over rho0
	n2            field // the squared buoyancy frequency at each cell's floor

	stress         [2]field // of the wind over rho0, at cell centres
	boundaryLayer  field    // its depth
	mixUV, mixTemp field    // vertical viscosity and diffusivity, placed like omega

	push     vector  // the explicit acceleration of each layer
	past     history // of its terms that are extrapolated in time
	meanPast history // of the same terms, as the fast steps see them

	fast   fastMode
	totals field // see diagnose
}

func newModel(h *workload.Host, b basin) *model {
	g := newGrid(b)
	flat := func(name string) field { return g.newField(h, name, 1) }
	cells := func(name string) field { return g.newField(h, name, g.nz) }
	floors := func(name string) field { return g.newField(h, name, g.nz+1) }
	m := &model{
		grid: g, host: h,
		mean:     g.newBarotropic(h, "mean"),
		velocity: g.newVector(h, "velocity", g.nz),
		temp:     tracer{cells("temp"), cells("temp.half"), flat("temp.inflow")},
		salt:     tracer{cells("salt"), cells("salt.half"), flat("salt.inflow")},
		bottom:   flat("bottom"), stretching: newStretching(h, g.nz),
		hz: cells("hz.even"), hzOld: cells("hz.odd"), z: cells("z"),
		flow: g.newVector(h, "flow", g.nz), omega: floors("omega"),
		rho: cells("rho"), pressure: cells("pressure"), n2: cells("n2"),
		stress:        g.newVector(h, "stress", 1),
		boundaryLayer: flat("boundaryLayer"), mixUV: floors("mixUV"), mixTemp: floors("mixTemp"),
		push:     g.newVector(h, "push", g.nz),
		past:     g.newHistory(h, "past", g.nz),
		meanPast: g.newHistory(h, "meanPast", 1),
		fast:     g.newFastMode(h),
		totals:   mem.New[float64](h, "totals", totalCount),
	}
	for _, f := range m.prognostic() {
		h.Result(f)
	}
	h.Scratch(m.rho, m.pressure, m.n2, m.push[x], m.push[y], m.temp.half, m.salt.half)
	return m
}

func (m *model) prognostic() []field {
	return []field{
		m.mean.zeta, m.mean.velocity[x], m.mean.velocity[y],
		m.velocity[x], m.velocity[y], m.temp.value, m.salt.value,
	}
}

// step advances the ocean by dt. Velocity goes first, pushed by the density of
// the old time, and then carries the tracers: a forward-backward step.
func (m *model) step() {
	m.bulkFlux()
	m.exchange(periodic(m.stress[x], 1))
	m.rhoEOS()
	m.lmdVmix()
	m.exchange(mirrored(m.rho, m.nz, 1), periodic(m.mixUV, m.nz))
	m.stepFlow()
	m.stepTracers()
}

// stepFlow advances the surface, the layers and their velocities.
func (m *model) stepFlow() {
	m.prsgrd()
	m.rhs3d()
	m.couple()
	m.step2d()
	m.setDepth()
	m.exchange(periodic(m.hz, m.nz), mirrored(m.z, m.nz, 1))
	m.step3dUV()
	m.exchangeVelocity()
	m.findOmega()
	m.exchange(periodic(m.omega, m.nz))
	m.steps++
}

func (m *model) tracers() [2]tracer { return [2]tracer{m.temp, m.salt} }
