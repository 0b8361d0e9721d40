package cesm

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// Physical constants, in SI units.
const (
	earthRadius  = 6.37122e6
	earthSpin    = 7.292e-5
	gravity      = 9.80616
	gasDry       = 287.04 // gas constant of dry air
	gasVapour    = 461.5
	heatAir      = 1004.64 // specific heat at constant pressure
	latentHeat   = 2.5e6   // of condensation
	freezing     = 273.15
	waterDensity = 1026.0 // of sea water, where its changes do not matter
	heatWater    = 3996.0
)

// launcher starts kernels. Each part of the model embeds it.
type launcher struct {
	h      *workload.Host
	dt     float64 // the time step, in seconds
	byHand bool    // run the Athread version of the kernels that have one
}

// launch starts a kernel that is written in both styles.
func (l launcher) launch(name string, byHand func(*athread.CPE), plain func(*gomp.Thread)) {
	if l.byHand {
		l.h.Spawn(name, byHand, plain)
	} else {
		l.h.Target(name, plain)
	}
}

// model is the coupled system.
type model struct {
	launcher
	air     *atmosphere
	sea     *ocean
	coupler *coupler
	weather *mem.Array[float64] // the diagnostics of the latest step
}

func newModel(h *workload.Host, r resolution, byHand bool) *model {
	l := launcher{h: h, dt: r.timeStep(), byHand: byHand}
	air, sea := newAtmosphere(l, r.ne), newOcean(l, r.nx, r.ny)
	air.startJets()
	air.startStorms()
	m := &model{
		launcher: l,
		air:      air,
		sea:      sea,
		coupler:  newCoupler(l, air, sea),
		weather:  mem.New[float64](h, "weather", weatherFigures),
	}
	for _, field := range m.prognostic() {
		h.Result(field)
	}
	return m
}

// prognostic lists the fields that one step hands to the next.
func (m *model) prognostic() []*mem.Array[float64] {
	return []*mem.Array[float64]{
		m.air.state.Array, m.air.tracers.Array, m.coupler.drained,
		m.sea.temperature, m.sea.salinity, m.sea.height, m.sea.u, m.sea.v,
	}
}

func (m *model) forecast(steps int) {
	before := m.inventory()
	for range m.h.Steps(steps) {
		m.step()
	}
	m.checkInvariants(before, steps)
	m.reportWeather()
}

// step advances the climate by dt.
func (m *model) step() {
	m.air.advanceDynamics()
	m.air.advectTracers()
	m.air.applyHyperviscosity()
	m.air.remap()

	m.air.findSaturation()
	m.air.kessler()

	m.coupler.exchange()

	m.sea.findDiffusivity()
	m.sea.mixColumns()
	m.sea.advanceFlow()

	m.diagnose()
}
