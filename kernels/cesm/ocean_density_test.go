package cesm

import "testing"

func TestMWJFValues(t *testing.T) {
	for _, c := range []struct{ salinity, temp, dbar, density float64 }{
		{35, 20, 2000, 1033.2133865867}, {35, 25, 2000, 1031.6542294508}, {20, 20, 1000, 1017.7267431398},
		{40, 12, 8000, 1062.9282578946},
	} {
		wantNear(t, "the density", seaDensity(c.salinity, c.temp, c.dbar), c.density, 1e-9)
	}
}

func TestOnlyWaterOnLighterWaterOverturns(t *testing.T) {
	const chilled, k = 30, 12
	withOcean(t, 3600, func(o *ocean) {
		o.temperature.Host()[inColumn(chilled, k)]--
		o.findDiffusivity()
		for column, wet := range o.wetLayers.Host() {
			for layer := range layers {
				want := backgroundMixing
				if layer+1 >= int(wet) {
					want = 0
				} else if column == chilled && layer == k {
					want = convectiveMixing
				}
				wantNear(t, "the diffusivity", o.diffusivity.Host()[inColumn(column, layer)], want, 0)
			}
		}
	})
}
