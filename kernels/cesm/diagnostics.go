package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

// The figures that the MPE works out after every step.
const (
	meanPressure = iota
	meanRain
	rainingShare
	strongestWind
	weatherFigures
)

// diagnose sums up the weather at the surface.
func (m *model) diagnose() {
	state := m.air.state
	m.h.Serial("diagnostics", func(t *gomp.Thread) {
		var globe, pressure, water, raining, wind2 float64
		for e := range m.air.elements {
			l := t.Loop(points)
			u, v := state.Read(l, state.lowest(e, windEast)), state.Read(l, state.lowest(e, windNorth))
			dp, rainfall := state.Read(l, state.lowest(e, thickness)), m.air.rainfall.Read(l, e*points)
			area := m.air.geometry.Read(l, e*metricSize+areaPlane*points)
			for p := range l.Run() {
				globe += area[p]
				pressure += area[p] * surfacePressure(dp[p])
				water += area[p] * rainfall[p]
				wind2 = max(wind2, u[p]*u[p]+v[p]*v[p])
				if rainfall[p] > 0 {
					raining += area[p]
				}
			}
		}
		m.weather.Set(t, meanPressure, pressure/globe)
		m.weather.Set(t, meanRain, water/(globe*m.dt))
		m.weather.Set(t, rainingShare, raining/globe)
		m.weather.Set(t, strongestWind, math.Sqrt(wind2))
	})
}

func (m *model) reportWeather() {
	weather := m.weather.Host()
	m.h.Metric("surface_pressure_hpa", weather[meanPressure]/100)
	m.h.Metric("rain_mm_per_day", weather[meanRain]*86400)
	m.h.Metric("raining_share", weather[rainingShare])
	m.h.Metric("surface_wind_m_per_s", weather[strongestWind])
	m.h.Metric("solver_iterations", float64(m.sea.solver.iterations))
}
