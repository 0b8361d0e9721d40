package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// rainShaft is a thread's scratch for the column in which rain is falling.
type rainShaft struct {
	density *mem.Array[float64]
	reach   *mem.Array[float64] // levels a second, for rain that would fall at 1 m/s at the ground
	rate    *mem.Array[float64] // levels a second that the rain falls
}

func newRainShaft(t *gomp.Thread) rainShaft {
	return rainShaft{
		density: gomp.Private[float64](t, "air density", levels),
		reach:   gomp.Private[float64](t, "reach", levels),
		rate:    gomp.Private[float64](t, "fall rate", levels),
	}
}

// dropRain lets the rain of one column fall for dt, and returns the kg/m2 that
// land. The faster it falls, the more substeps it takes.
func (a *atmosphere) dropRain(t *gomp.Thread, shaft rainShaft, e, p int) float64 {
	const courant = 0.8
	at := a.tracers.start(e, rain) + p
	if a.heaviestRain(t, at) <= traceOfRain {
		return 0
	}
	dp := a.state.Get(t, a.state.start(e, thickness)+p)
	a.measureShaft(t, shaft, a.state.start(e, temperature)+p, dp)
	landed := 0.0
	for left := a.dt; left > 0; {
		t.Count()
		dt := min(left, courant/a.findFallRates(t, shaft, at))
		landed += a.lowerRain(t, shaft, at, dt)
		left -= dt
	}
	return landed * dp * (1 / gravity)
}

func (a *atmosphere) heaviestRain(t *gomp.Thread, at int) (heaviest float64) {
	l := t.Loop(levels)
	qr := a.tracers.ReadEvery(l, at, points)
	for k := range l.Run() {
		heaviest = max(heaviest, qr[k*points])
	}
	return heaviest
}

func (a *atmosphere) measureShaft(t *gomp.Thread, shaft rainShaft, at int, dp float64) {
	atGround := airDensity(a.state.Get(t, at+(levels-1)*points), referencePressure(levels-1, dp))
	perMass := gravity / dp
	l := t.Loop(levels)
	temp, density, reach := a.state.ReadEvery(l, at, points), shaft.density.Write(l, 0), shaft.reach.Write(l, 0)
	for k := range l.Run() {
		density[k] = airDensity(temp[k*points], referencePressure(k, dp))
		// Drops fall faster by sqrt(atGround/density), through a level dp/(gravity*density) deep.
		reach[k] = math.Sqrt(atGround*density[k]) * perMass
	}
}

func (a *atmosphere) findFallRates(t *gomp.Thread, shaft rainShaft, at int) (fastest float64) {
	l := t.Loop(levels)
	qr := a.tracers.ReadEvery(l, at, points)
	density, reach, rate := shaft.density.Read(l, 0), shaft.reach.Read(l, 0), shaft.rate.Write(l, 0)
	for k := range l.Run() {
		rate[k] = 0
		if qr[k*points] > traceOfRain {
			t.Count()
			rate[k] = reach[k] * 36.34 * math.Pow(0.001*density[k]*qr[k*points], 0.1364)
		}
		fastest = max(fastest, rate[k])
	}
	return fastest
}

// lowerRain takes one upwind step, and returns what leaves the lowest level.
// All levels hold the same air, so mixing ratios pass between them unscaled.
func (a *atmosphere) lowerRain(t *gomp.Thread, shaft rainShaft, at int, dt float64) (falling float64) {
	l := t.Loop(levels)
	qr, rate := a.tracers.UpdateEvery(l, at, points), shaft.rate.Read(l, 0)
	for k := range l.Run() {
		leaving := dt * rate[k] * qr[k*points]
		qr[k*points] += falling - leaving
		falling = leaving
	}
	return falling
}
