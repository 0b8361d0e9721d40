package cesm

import "testing"

func TestGoffGratchValues(t *testing.T) {
	for _, c := range []struct{ temp, pascals float64 }{
		{373.16, 101324.6}, {273.16, 610.7797646652}, {293.16, 2337.2941453353}, {300, 3531.5148665395},
	} {
		wantNear(t, "the pressure over water", vapourOverWater(c.temp), c.pascals, 1e-9)
	}
	wantNear(t, "the pressure over ice", vapourOverIce(273.16), 610.71, 1e-9)
	wantNear(t, "the pressure over ice", vapourOverIce(253.16), 103.1731821198, 1e-9)
}

func TestSaturationBlendsWaterAndIce(t *testing.T) {
	withJets(t, 1, func(a *atmosphere) {
		halfway := (vapourOverWater(263.16) + vapourOverIce(263.16)) / 2
		cases := []struct{ temp, pascals float64 }{{300, 3531.5148665395}, {263.16, halfway}, {253.16, 103.1731821198}}
		for s := range a.spots {
			*s.in(a.state, temperature), *s.in(a.state, thickness) = cases[s.p%3].temp, 3000
		}
		a.findSaturation()
		for s := range a.spots {
			want := 0.62197 * cases[s.p%3].pascals / float64(6500+3000*s.k)
			wantNear(t, "the mixing ratio", *s.in(a.saturation, 0)/want, 1, 1e-5)
		}
	})
}
