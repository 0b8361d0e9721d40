package cesm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/swrun/swrun/workload"
)

func TestTheSeaGetsWhatTheAirAboveItLoses(t *testing.T) {
	compute(t, func(h *workload.Host) {
		m := newModel(h, resolution{ne: 4, nx: 64, ny: 16}, false)
		air, sea := m.air, m.sea
		copy(air.moved.Host(), air.state.Host())
		copy(air.work.Host(), air.tracers.Host())
		for i := range air.rainfall.Host() {
			air.rainfall.Host()[i] = 2
		}
		m.coupler.exchange()
		for column, point := range m.coupler.airAbove.Host() {
			i, j := column%sea.nx, column/sea.nx
			wantNear(t, "the distance to the air",
				r3.Norm(r3.Sub(air.places[point], placeAt(sea.centre(i, j)))), 0, 0.13)
			s := spot{e: int(point) / points, k: levels - 1, p: int(point) % points}
			loss := func(before, after fields, f int) float64 {
				return (*s.in(before, f) - *s.in(after, f)) * *s.in(air.state, thickness) / (gravity * m.dt)
			}
			open, dew := math.Min(float64(sea.wetLayers.Host()[column]), 1), loss(air.work, air.tracers, vapour)
			heat := heatAir*loss(air.moved, air.state, temperature) + latentHeat*dew
			wantNear(t, "the stress", sea.stressEast.Host()[sea.row(j)+i], loss(air.moved, air.state, windEast), 1e-12)
			wantNear(t, "the heat", sea.heating.Host()[column]*waterDensity*heatWater, open*heat, 1e-9)
			wantNear(t, "the fresh water", sea.salting.Host()[column]*waterDensity/-34.7, open*(2/m.dt+dew), 1e-15)
		}
	})
}

func TestEachPointOfTheAirFindsTheCellBelowIt(t *testing.T) {
	g := grid{nx: 64, ny: 16}
	for column := range g.nx * g.ny {
		if got := g.columnNear(latLon(placeAt(g.centre(column%g.nx, column/g.nx)))); got != column {
			t.Errorf("the centre of column %d is placed in %d", column, got)
		}
	}
}
