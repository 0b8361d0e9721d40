package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// In a channel round the globe, a steady wind's stress comes to balance the
// drag, and the slope of the surface the Coriolis force.
func TestWindSpinsUpAGeostrophicCurrent(t *testing.T) {
	const depth, stress = 4000.0, 0.1
	withOcean(t, 20000, func(o *ocean) {
		o.flow = newFlow(o.launcher, o.grid, func(int, int) float64 { return depth })
		o.fill(o.stressEast, func(int, int) float64 { return stress })
		for range 4000 {
			o.advanceFlow()
		}
		current, height := stress/(waterDensity*depth*bottomDrag), o.height.Host()
		for j := range o.ny - 1 {
			lat, at := o.latitude(float64(j+1)), o.row(j)
			_, dy := o.spacing(lat)
			wantNear(t, "the eastward current", o.u.Host()[at]/current, 1, 1e-3)
			wantNear(t, "the northward current", o.v.Host()[at]/current, 0, 1e-3)
			wantNear(t, "the fall of the surface", height[at]-height[at+o.pitch()],
				2*earthSpin*math.Sin(lat)*current*dy/gravity, 1e-3)
		}
	})
}

func TestTheSurfaceRisesByWhatTheCurrentsBring(t *testing.T) {
	withOcean(t, 5000, func(o *ocean) {
		random := seeded()
		o.fill(o.stressEast, func(int, int) float64 { return random.NormFloat64() })
		o.fill(o.stressNorth, func(int, int) float64 { return random.NormFloat64() })
		o.advanceFlow()
		o.updateHalos(o.h, o.u, o.v)
		o.eachRow(o.findInflow)
		height, inflow := o.cells(o.height), o.cells(o.solver.inflow)
		for i := range height {
			wantNear(t, "the rise", height[i], inflow[i]/o.cellArea(i/o.nx), 1e-12)
		}
		wantNear(t, "the mean height over the highest", o.meanHeight()/floats.Max(height), 0, 1e-12)
	})
}
