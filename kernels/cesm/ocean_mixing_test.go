package cesm

import (
	"math"
	"testing"
)

func TestMixingShrinksCosineModes(t *testing.T) {
	const dt, dz, mixing = 3600.0, 20.0, 0.3
	withOcean(t, dt, func(o *ocean) {
		mode := func(m, k int) float64 { return math.Cos(math.Pi * float64(m) * (float64(k) + 0.5) / layers) }
		for k := range layers {
			o.layerThickness.Host()[k] = dz
			for m := range layers {
				at := inColumn(m, k)
				o.temperature.Host()[at], o.salinity.Host()[at] = mode(m, k), -mode(m, k)
				o.diffusivity.Host()[at] = mixing * float64(min(layers-1-k, 1))
			}
		}
		o.mixColumns()
		for m := range layers {
			shrink := 1 / (1 + 4*mixing*dt/(dz*dz)*math.Pow(math.Sin(math.Pi*float64(m)/(2*layers)), 2))
			for k := range layers {
				wantNear(t, "the temperature", o.temperature.Host()[inColumn(m, k)], shrink*mode(m, k), 1e-14)
				wantNear(t, "the salinity", o.salinity.Host()[inColumn(m, k)], -shrink*mode(m, k), 1e-14)
			}
		}
	})
}

func (o *ocean) content(field []float64, column int) (sum float64) {
	for k, dz := range o.layerThickness.Host() {
		sum += dz * field[inColumn(column, k)]
	}
	return sum
}

func TestAColumnGainsOnlyWhatCrossesItsSurface(t *testing.T) {
	withOcean(t, 3600, func(o *ocean) {
		random, temp, salt := seeded(), o.temperature.Host(), o.salinity.Host()
		for i := range temp {
			temp[i] += random.NormFloat64()
		}
		var heats, salts []float64
		for column := range o.heating.Len() {
			heating, salting := 1e-4*random.NormFloat64(), 1e-5*random.NormFloat64()
			o.heating.Host()[column], o.salting.Host()[column] = heating, salting
			heats = append(heats, o.content(temp, column)+o.dt*heating)
			salts = append(salts, o.content(salt, column)+o.dt*salting)
		}
		o.findDiffusivity()
		o.mixColumns()
		for column := range heats {
			wantNear(t, "a column's heat", o.content(temp, column), heats[column], 1e-10)
			wantNear(t, "a column's salt", o.content(salt, column), salts[column], 1e-9)
		}
	})
}
