package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

// traceOfRain is the mixing ratio below which rain is left to drift with the air.
const traceOfRain = 1e-10

// kessler turns vapour into cloud and cloud into rain, and lets the rain fall
// (Klemp and Wilhelmson 1978). An element costs far more where it rains.
func (a *atmosphere) kessler() {
	a.h.Target("kessler", func(t *gomp.Thread) {
		shaft := newRainShaft(t)
		t.For(0, a.elements, func(e int) {
			a.convertWater(t, e)
			for p := range points {
				a.rainfall.Set(t, e*points+p, a.dropRain(t, shaft, e, p))
			}
		}, gomp.NoWait)
	})
}

func (a *atmosphere) convertWater(t *gomp.Thread, e int) {
	l := t.Loop(volume)
	temp, dp, saturated := a.state.update(l, e, temperature), a.state.read(l, e, thickness), a.saturation.read(l, e, 0)
	qv, qc, qr := a.tracers.update(l, e, vapour), a.tracers.update(l, e, cloud), a.tracers.update(l, e, rain)
	for i := range l.Run() {
		surplus := surplusVapour(qv[i], saturated[i], temp[i])
		condensed := max(surplus, -qc[i])
		droplets := qc[i] + condensed
		collected, evaporated := autoconversion(droplets, a.dt), 0.0
		if qr[i] > traceOfRain {
			t.Count()
			collected = droplets - (droplets-collected)/(1+a.dt*2.2*math.Pow(qr[i], 0.875))
			rate := rainEvaporation(qr[i], qv[i], saturated[i], temp[i], referencePressure(i/points, dp[i]))
			evaporated = min(a.dt*rate, condensed-surplus, qr[i])
		}
		temp[i] += latentHeat / heatAir * (condensed - evaporated)
		qv[i] -= condensed - evaporated
		qc[i] = droplets - collected
		qr[i] += collected - evaporated
	}
}

// surplusVapour is how much must condense to leave the air just saturated, given
// that its latent heat warms the air. It is negative if the air can take more.
func surplusVapour(qv, saturated, temp float64) float64 {
	const warming = latentHeat * latentHeat / (heatAir * gasVapour)
	return (qv - saturated) * temp * temp / (temp*temp + warming*saturated)
}

// autoconversion is the cloud that turns to rain by itself in dt: what exceeds 1 g/kg, within 1000 s.
func autoconversion(qc, dt float64) float64 { return min(0.001*dt, 1) * max(qc-0.001, 0) }

// rainEvaporation is per second. Its fit takes density in g/cm3 and pressure in hPa.
func rainEvaporation(qr, qv, saturated, temp, pressure float64) float64 {
	density := 0.001 * airDensity(temp, pressure)
	ventilated := (1.6 + 124.9*math.Pow(density*qr, 0.2046)) * math.Pow(density*qr, 0.525)
	return ventilated * max(saturated-qv, 0) / (density * (5.4e5*saturated + 2.55e6/(0.01*pressure)))
}

func airDensity(temp, pressure float64) float64 { return pressure / (gasDry * temp) }
