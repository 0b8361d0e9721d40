package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

// Between these temperatures a cloud is taken to turn gradually from water to ice.
const (
	triplePoint = 273.16
	allIce      = triplePoint - 20
)

// findSaturation fills a.saturation from the temperature and pressure of a.state.
func (a *atmosphere) findSaturation() {
	a.h.Target("saturation", func(t *gomp.Thread) {
		t.For(0, a.elements, func(e int) { a.saturateElement(t, e) }, gomp.NoWait)
	})
}

func (a *atmosphere) saturateElement(t *gomp.Thread, e int) {
	l := t.Loop(volume)
	temp, dp, out := a.state.read(l, e, temperature), a.state.read(l, e, thickness), a.saturation.write(l, e, 0)
	for i := range l.Run() {
		var water, ice float64
		if temp[i] > allIce {
			t.Count()
			water = vapourOverWater(temp[i])
		}
		if temp[i] < triplePoint {
			t.Count()
			ice = vapourOverIce(temp[i])
		}
		out[i] = mixingRatio(blendPhases(water, ice, temp[i]), referencePressure(i/points, dp[i]))
	}
}

// vapourOverWater is the saturation pressure in Pa, by Goff and Gratch (1946).
func vapourOverWater(temp float64) float64 {
	const boiling = 373.16
	x := boiling / temp
	return 101324.6 * tenTo(-7.90298*(x-1)+5.02808*math.Log10(x)-
		1.3816e-7*(tenTo(11.344*(1-temp*(1/boiling)))-1)+8.1328e-3*(tenTo(-3.49149*(x-1))-1))
}

// vapourOverIce is the same above ice.
func vapourOverIce(temp float64) float64 {
	y := triplePoint / temp
	return 610.71 * tenTo(-9.09718*(y-1)-3.56654*math.Log10(y)+0.876793*(1-temp*(1/triplePoint)))
}

func tenTo(x float64) float64 { return math.Exp(math.Ln10 * x) }

func blendPhases(water, ice, temp float64) float64 {
	liquid := min(max((temp-allIce)*(1/(triplePoint-allIce)), 0), 1)
	return liquid*water + (1-liquid)*ice
}

// mixingRatio turns the pressure of vapour into its mass per mass of dry air.
func mixingRatio(vapourPressure, dryPressure float64) float64 {
	return gasDry / gasVapour * vapourPressure / dryPressure
}

// saturationAt is the kernel's result at one point, for setting the air up.
func saturationAt(temp, pressure float64) float64 {
	return mixingRatio(blendPhases(vapourOverWater(temp), vapourOverIce(temp), temp), pressure)
}
