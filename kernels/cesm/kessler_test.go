package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/swrun/swrun/gomp"
)

func (a *atmosphere) convertEverywhere() {
	a.findSaturation()
	a.h.Target("kessler", func(t *gomp.Thread) { t.For(0, a.elements, func(e int) { a.convertWater(t, e) }) })
}

func TestConversionsKeepWaterAndMoistHeat(t *testing.T) {
	withJets(t, 1, func(a *atmosphere) {
		random := seeded()
		a.findSaturation()
		for s := range a.spots {
			*s.in(a.tracers, vapour) = 1.3 * random.Float64() * *s.in(a.saturation, 0)
			*s.in(a.tracers, cloud) = max(0.004*random.NormFloat64(), 0)
			*s.in(a.tracers, rain) = max(0.002*random.NormFloat64(), 0)
		}
		invariants := func() (all []float64) {
			for s := range a.spots {
				qv := *s.in(a.tracers, vapour)
				all = append(all, qv+*s.in(a.tracers, cloud)+*s.in(a.tracers, rain),
					*s.in(a.state, temperature)+latentHeat/heatAir*qv)
			}
			return all
		}
		before := invariants()
		a.convertEverywhere()
		if !floats.EqualApprox(invariants(), before, 1e-15) {
			t.Error("water or moist heat has changed at some point")
		}
		wantNear(t, "the least tracer", floats.Min(a.tracers.Host()), 0, 1e-18)
	})
}

// Over one second the changes are the published rates.
func TestConversionRates(t *testing.T) {
	const temp, dp, pressure = 290, 3000, topPressure + 29.5*3000
	qs, density := saturationAt(temp, pressure), 0.001*pressure/(gasDry*temp)
	ventilated := (1.6 + 124.9*math.Pow(density*1e-3, 0.2046)) * math.Pow(density*1e-3, 0.525)
	slope := (saturationAt(temp+0.01, pressure) - qs) / 0.01
	for _, c := range []struct {
		name       string
		qv, qc, qr float64
		tracer     int
		gain       float64
	}{
		{"condensation", 1.01 * qs, 0, 0, cloud, 0.01 * qs / (1 + slope*latentHeat/heatAir)},
		{"autoconversion", qs, 3e-3, 0, rain, 0.001 * 2e-3},
		{"accretion", qs, 5e-4, 1e-3, rain, 2.2 * 5e-4 * math.Pow(1e-3, 0.875)},
		{"evaporation", qs / 2, 0, 1e-3, vapour, ventilated / (5.4e5 + 2.55e6/(pressure/100*qs)) * 0.5 / density},
	} {
		withJets(t, 1, func(a *atmosphere) {
			s := spot{k: levels - 1}
			*s.in(a.state, temperature), *s.in(a.state, thickness) = temp, dp
			*s.in(a.tracers, vapour), *s.in(a.tracers, cloud), *s.in(a.tracers, rain) = c.qv, c.qc, c.qr
			before := *s.in(a.tracers, c.tracer)
			a.dt = 1
			a.convertEverywhere()
			wantNear(t, c.name+" over its rate", (*s.in(a.tracers, c.tracer)-before)/c.gain, 1, 0.02)
		})
	}
}
