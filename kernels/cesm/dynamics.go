package cesm

import "github.com/swrun/swrun/gomp"

// advanceDynamics fills a.moved by Kinnmark and Gray's five-stage Runge-Kutta
// scheme. Each stage starts again from a.state, with the tendencies of the stage before.
func (a *atmosphere) advanceDynamics() {
	from := a.state
	for _, part := range [...]float64{1. / 4, 1. / 6, 3. / 8, 1. / 2, 1} {
		a.h.Target("dynamics", func(t *gomp.Thread) {
			pressure, geopotential := newScratch(t, "pressure"), newScratch(t, "geopotential")
			t.For(0, a.elements, func(e int) {
				if part == 1 {
					a.keepAirFlux(t, from, e)
				}
				sumPressure(t, from, e, pressure)
				sumGeopotential(t, from, e, pressure, geopotential)
				a.applyTendencies(t, from, e, pressure, geopotential, part*a.dt)
				a.edges.pack(t, a.moved, e, stateFields)
			}, gomp.NoWait)
		})
		a.edges.join(a.moved, stateFields)
		from = a.moved
	}
}

// keepAirFlux saves the flux that moves the air in the last stage, for it must move the tracers too.
func (a *atmosphere) keepAirFlux(t *gomp.Thread, from fields, e int) {
	l := t.Loop(volume)
	u, v, dp := from.read(l, e, windEast), from.read(l, e, windNorth), from.read(l, e, thickness)
	east, north := a.airFlux.write(l, e, windEast), a.airFlux.write(l, e, windNorth)
	for i := range l.Run() {
		east[i], north[i] = u[i]*dp[i], v[i]*dp[i]
	}
}

// sumPressure adds up the weight of the air, from the top down.
func sumPressure(t *gomp.Thread, from fields, e int, pressure scratch) {
	var above plane
	l := t.Loop(levels)
	thicknesses, pressures := from.read(l, e, thickness), pressure.write(l)
	for k := range l.Run() {
		dp, mid := thicknesses.at(k), pressures.at(k)
		for p := range points {
			mid[p] = topPressure + above[p] + 0.5*dp[p]
			above[p] += dp[p]
		}
	}
}

// sumGeopotential integrates the hydrostatic equation, from the ground up.
func sumGeopotential(t *gomp.Thread, from fields, e int, pressure, geopotential scratch) {
	var below plane
	l := t.Loop(levels)
	temperatures, thicknesses := from.read(l, e, temperature), from.read(l, e, thickness)
	pressures, heights := pressure.read(l), geopotential.write(l)
	for up := range l.Run() {
		k := levels - 1 - up
		temp, dp, mid, phi := temperatures.at(k), thicknesses.at(k), pressures.at(k), heights.at(k)
		for p := range points {
			rise := gasDry * temp[p] * dp[p] / mid[p]
			phi[p] = below[p] + 0.5*rise
			below[p] += rise
		}
	}
}

// applyTendencies sets a.moved to a.state plus dt times the tendencies of from.
// No air crosses a floating level, so nothing is advected vertically.
func (a *atmosphere) applyTendencies(t *gomp.Thread, from fields, e int, pressure, geopotential scratch, dt float64) {
	var outflowAbove plane
	l := t.Loop(levels)
	g, pressures, heights := a.readMetric(l, e), pressure.read(l), geopotential.read(l)
	now, start, moved := stateIn(from.read, l, e), stateIn(a.state.read, l, e), stateIn(a.moved.write, l, e)
	for k := range l.Run() {
		rate := g.tendencies(now.at(k), pressures.at(k), heights.at(k), &outflowAbove)
		old, next := start.at(k), moved.at(k)
		for p := range points {
			next.u[p] = old.u[p] + dt*rate.u[p]
			next.v[p] = old.v[p] + dt*rate.v[p]
			next.temp[p] = old.temp[p] + dt*rate.temp[p]
			next.dp[p] = old.dp[p] + dt*rate.dp[p]
		}
	}
}

// rates is how fast the state of one level changes.
type rates struct{ u, v, temp, dp plane }

// tendencies evaluates the hydrostatic equations on one level. It adds the
// level's outflow of air to outflowAbove, which lowers the pressure beneath.
func (g *metric) tendencies(s level, pressure, geopotential, outflowAbove *plane) (rate rates) {
	var energy plane
	for p := range points {
		energy[p] = geopotential[p] + 0.5*(s.u[p]*s.u[p]+s.v[p]*s.v[p])
	}
	fluxEast, fluxNorth := product(s.u, s.dp), product(s.v, s.dp)
	outflow, vorticity := g.divergence(&strong, &fluxEast, &fluxNorth), g.curl(s.u, s.v)
	energyEast, energyNorth := g.gradient(&strong, &energy)
	pressureEast, pressureNorth := g.gradient(&strong, pressure)
	tempEast, tempNorth := g.gradient(&strong, s.temp)
	for p := range points {
		u, v := s.u[p], s.v[p]
		spin, perDensity := vorticity[p]+g.coriolis[p], gasDry*s.temp[p]/pressure[p]
		omega := u*pressureEast[p] + v*pressureNorth[p] - outflowAbove[p] - 0.5*outflow[p]
		outflowAbove[p] += outflow[p]

		rate.u[p] = spin*v - energyEast[p] - perDensity*pressureEast[p]
		rate.v[p] = -spin*u - energyNorth[p] - perDensity*pressureNorth[p]
		rate.temp[p] = perDensity*omega*(1/heatAir) - u*tempEast[p] - v*tempNorth[p]
		rate.dp[p] = -outflow[p]
	}
	return rate
}
