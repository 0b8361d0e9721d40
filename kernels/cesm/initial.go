package cesm

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	degree           = math.Pi / 180
	standardPressure = 1e5
)

// startJets sets a westerly jet in each hemisphere, in exact balance with the
// temperature and the surface pressure. Left dry and alone, it would not change.
func (a *atmosphere) startJets() {
	for i, place := range a.places {
		e, p, ground := i/points, i%points, 0.0
		for range 4 { // Newton's method for the height at which the geopotential is 0
			_, temp, geopotential := balancedJet(place.Z, ground)
			ground -= geopotential / (gasDry * temp)
		}
		dp := (standardPressure*math.Exp(-ground) - topPressure) / levels
		for k := range levels {
			wind, temp, _ := balancedJet(place.Z, math.Log(standardPressure/referencePressure(k, dp)))
			a.state.host(e, windEast).at(k)[p] = wind
			a.state.host(e, temperature).at(k)[p] = temp
			a.state.host(e, thickness).at(k)[p] = dp
		}
	}
}

// balancedJet is the state at the latitude whose sine is given, and at the height
// x = ln(standardPressure/p). The wind is chosen. The geopotential is its
// gradient-wind balance integrated from the equator, and the temperature is hydrostatic.
func balancedJet(sin, x float64) (wind, temp, geopotential float64) {
	const (
		groundWind, jetWind, jetHeight = 8.0, 25.0, 1.4
		equatorTemp, lapse             = 300.0, 0.15
	)
	sin2, cos2 := sin*sin, 1-sin*sin
	coriolis := 8 * earthSpin * earthRadius * (2./15 - cos2*math.Sqrt(cos2)*(1./3-cos2/5))
	centrifugal := 16 * sin2 * sin2 * sin2 * (1./6 - sin2/8)

	z := x / jetHeight
	bell, cooling := jetWind*math.Exp((1-z*z)/2), math.Exp(-lapse*x)
	peak, shear := groundWind+z*bell, (1-z*z)*bell/jetHeight

	wind = 4 * sin2 * cos2 * peak
	geopotential = gasDry*equatorTemp*(1-cooling)/lapse - peak*(coriolis+centrifugal*peak)
	temp = equatorTemp*cooling - shear*(coriolis+2*centrifugal*peak)/gasDry
	return wind, temp, geopotential
}

// startStorms moistens the air, and fills three storms with cloud, so that it
// rains there from the first step and nowhere else. The dye marks the storms.
func (a *atmosphere) startStorms() {
	storms := []r3.Vec{placeAt(5*degree, 150*degree), placeAt(40*degree, -40*degree), placeAt(-35*degree, 70*degree)}
	for i, place := range a.places {
		e, p, storm := i/points, i%points, 0.0
		for _, eye := range storms {
			storm = max(storm, 1-r3.Norm2(r3.Sub(place, eye))/(0.4*0.4))
		}
		for k := range levels {
			at := k*points + p
			pressure := referencePressure(k, a.state.host(e, thickness)[at])
			low := min(max(pressure/20000-1.5, 0), 1) // 1 below 500 hPa, 0 above 300
			humidity := low * (0.7 + 0.3*min(2*storm, 1))
			a.tracers.host(e, vapour)[at] = humidity * saturationAt(a.state.host(e, temperature)[at], pressure)
			a.tracers.host(e, cloud)[at] = 0.003 * low * storm
			a.tracers.host(e, dye)[at] = math.Ceil(storm)
		}
	}
}
