package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// What the air passes down to the surface at a point, each second and square metre.
const (
	eastMomentum = iota
	northMomentum
	heatFlux
	waterFlux // rain less evaporation
	fluxKinds
)

// coupler runs on the MPE. Each grid takes its values from the nearest point of
// the other. To the air, land is a swamp that keeps its first temperature.
type coupler struct {
	launcher
	air *atmosphere
	sea *ocean

	seaBelow *mem.Array[int32]   // for each point of the air, an index into the sea's temperature
	airAbove *mem.Array[int32]   // for each column of the sea, a point of the air
	fluxes   *mem.Array[float64] // fluxKinds for each point of the air
	drained  *mem.Array[float64] // kg/m2 of water that each point has lost since the start
}

func newCoupler(l launcher, air *atmosphere, sea *ocean) *coupler {
	c := &coupler{
		launcher: l,
		air:      air,
		sea:      sea,
		seaBelow: mem.New[int32](l.h, "sea below", len(air.places)),
		airAbove: mem.New[int32](l.h, "air above", sea.nx*sea.ny),
		fluxes:   mem.New[float64](l.h, "surface fluxes", len(air.places)*fluxKinds),
		drained:  mem.New[float64](l.h, "drained water", len(air.places)),
	}
	for i, place := range air.places {
		c.seaBelow.Host()[i] = int32(inColumn(sea.columnNear(latLon(place)), 0))
	}
	for column := range c.airAbove.Len() {
		c.airAbove.Host()[column] = int32(air.pointNear(placeAt(sea.centre(column%sea.nx, column/sea.nx))))
	}
	return c
}

func (c *coupler) exchange() {
	c.h.Serial("coupler", func(t *gomp.Thread) {
		for e := range c.air.elements {
			c.touchSurface(t, e)
		}
		for j := range c.sea.ny {
			c.forceSea(t, j)
		}
	})
}

// touchSurface applies the bulk formulas to the lowest level: the wind brings part of
// that air to the surface, where it stops, takes on its temperature and is saturated.
func (c *coupler) touchSurface(t *gomp.Thread, e int) {
	const (
		transfer = 1.2e-3
		gusts    = 3.0 // m/s
	)
	state, tracers, perSecond := c.air.state, c.air.tracers, 1/c.dt
	l := t.Loop(points)
	u, v := state.Update(l, state.lowest(e, windEast)), state.Update(l, state.lowest(e, windNorth))
	temp, dp := state.Update(l, state.lowest(e, temperature)), state.Read(l, state.lowest(e, thickness))
	qv, below := tracers.Update(l, tracers.lowest(e, vapour)), c.seaBelow.Read(l, e*points)
	rainfall, drained := c.air.rainfall.Read(l, e*points), c.drained.Update(l, e*points)
	fluxes := c.fluxes.WriteN(l, e*points*fluxKinds, points*fluxKinds)
	for p := range l.Run() {
		seaTemp, pressure := c.sea.temperature.Get(t, int(below[p]))+freezing, surfacePressure(dp[p])
		mass := dp[p] * (1 / gravity)
		touching := transfer * c.dt * airDensity(temp[p], pressure) * math.Sqrt(u[p]*u[p]+v[p]*v[p]+gusts*gusts)
		part := touching / (mass + touching) // implicit, so never more than all of it
		du, dv, dTemp := part*u[p], part*v[p], part*(temp[p]-seaTemp)
		dq := part * (qv[p] - mixingRatio(vapourOverWater(seaTemp), pressure))
		u[p], v[p], temp[p], qv[p] = u[p]-du, v[p]-dv, temp[p]-dTemp, qv[p]-dq

		water := rainfall[p] + mass*dq
		drained[p] += water
		down := fluxes[p*fluxKinds:]
		down[eastMomentum], down[northMomentum] = mass*du*perSecond, mass*dv*perSecond
		down[heatFlux], down[waterFlux] = mass*(heatAir*dTemp+latentHeat*dq)*perSecond, water*perSecond
	}
}

// forceSea hands the fluxes to row j of the ocean. Fresh water counts as a loss of salt.
func (c *coupler) forceSea(t *gomp.Thread, j int) {
	const typicalSalinity = 34.7
	sea := c.sea
	l, first := t.Loop(sea.nx), j*sea.nx
	above, wet := c.airAbove.Read(l, first), sea.wetLayers.Read(l, first)
	heating, salting := sea.heating.Write(l, first), sea.salting.Write(l, first)
	stressEast, stressNorth := sea.stressEast.Write(l, sea.row(j)), sea.stressNorth.Write(l, sea.row(j))
	for i := range l.Run() {
		at, open := int(above[i])*fluxKinds, float64(min(wet[i], 1))
		stressEast[i], stressNorth[i] = c.fluxes.Get(t, at+eastMomentum), c.fluxes.Get(t, at+northMomentum)
		heating[i] = open * c.fluxes.Get(t, at+heatFlux) * (1 / (waterDensity * heatWater))
		salting[i] = open * c.fluxes.Get(t, at+waterFlux) * (-typicalSalinity / waterDensity)
	}
}
