package cesm

import "github.com/swrun/swrun/gomp"

// tracerStage is a forward step of the tracers, blended with their values at the start.
type tracerStage struct {
	from, to fields
	air      fields  // the state whose thickness goes with from
	weight   float64 // of the forward step in the blend
}

// advectTracers moves the tracers with the air that the dynamics moved, by
// Heun's two stages. A blend of bounded steps is itself bounded.
func (a *atmosphere) advectTracers() {
	a.findBounds()
	for _, stage := range [...]tracerStage{
		{from: a.tracers, to: a.work, air: a.state, weight: 1},
		{from: a.work, to: a.tracers, air: a.moved, weight: 0.5},
	} {
		a.h.Target("tracers", func(t *gomp.Thread) {
			airAfter := newScratch(t, "air after the step")
			t.For(0, a.elements, func(e int) {
				a.stepAir(t, stage, e, airAfter)
				for tracer := range tracerFields {
					a.stepTracer(t, stage, e, tracer, airAfter)
				}
				a.edges.pack(t, stage.to, e, tracerFields)
			}, gomp.NoWait)
		})
		a.edges.join(stage.to, tracerFields)
	}
}

// stepAir steps the thickness as if it were a tracer, so that a uniform tracer stays uniform.
func (a *atmosphere) stepAir(t *gomp.Thread, stage tracerStage, e int, airAfter scratch) {
	l := t.Loop(levels)
	g, east, north := a.readMetric(l, e), a.airFlux.read(l, e, windEast), a.airFlux.read(l, e, windNorth)
	before, after := stage.air.read(l, e, thickness), airAfter.write(l)
	for k := range l.Run() {
		outflow := g.divergence(&strong, east.at(k), north.at(k))
		for p := range points {
			after.at(k)[p] = before.at(k)[p] - a.dt*outflow[p]
		}
	}
}

func (a *atmosphere) stepTracer(t *gomp.Thread, stage tracerStage, e, tracer int, airAfter scratch) {
	l := t.Loop(levels)
	g, east, north := a.readMetric(l, e), a.airFlux.read(l, e, windEast), a.airFlux.read(l, e, windNorth)
	before, after := stage.air.read(l, e, thickness), airAfter.read(l)
	airAtStart, airAtEnd := a.state.read(l, e, thickness), a.moved.read(l, e, thickness)
	start, from, to := a.tracers.read(l, e, tracer), stage.from.read(l, e, tracer), stage.to.write(l, e, tracer)
	bounds := a.nearBounds.ReadN(l, e*boundsPerElement+2*tracer*levels, 2*levels)
	for k := range l.Run() {
		stepped := g.advect(from.at(k), east.at(k), north.at(k), before.at(k), after.at(k), a.dt)
		mass := product(g.area, after.at(k))
		limit(t, &stepped, &mass, bounds[2*k], bounds[2*k+1])
		// The final thickness is continuous, so the mean over a point's copies keeps the tracer's mass.
		for p := range points {
			blend := stage.weight*stepped[p]*after.at(k)[p] + (1-stage.weight)*start.at(k)[p]*airAtStart.at(k)[p]
			to.at(k)[p] = blend / airAtEnd.at(k)[p]
		}
	}
}

// advect carries the mixing ratio q for dt in a flux of air, which turns the thickness from before to after.
func (g *metric) advect(q, east, north, before, after *plane, dt float64) (stepped plane) {
	fluxEast, fluxNorth := product(q, east), product(q, north)
	outflow := g.divergence(&strong, &fluxEast, &fluxNorth)
	for p := range points {
		stepped[p] = (q[p]*before[p] - dt*outflow[p]) / after[p]
	}
	return stepped
}
