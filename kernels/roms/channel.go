package roms

import (
	"math"

	"github.com/swrun/swrun/workload"
)

const (
	gravity = 9.81   // m/s²
	rho0    = 1025.0 // the Boussinesq reference density, kg/m³
)

// A basin is periodic from west to east, with walls to the south and north.
// Units are SI throughout, with temperatures in °C.
type basin struct {
	nx, ny, nz int     // cells; nx is a multiple of block
	dx, dy, dt float64 // spacing and time step
	f0, beta   float64 // the Coriolis parameter at the southern wall, and its change northward
	viscosity  float64 // lateral
	drag       float64 // of the quadratic bottom stress

	// depth takes a position as fractions of the basin's length and width.
	depth func(east, north float64) float64
}

// channel has the spacing and time step of ROMS's BENCHMARK1, which spans 70°S to 50°S.
func channel(nx, ny, nz int) basin {
	return basin{
		nx: nx, ny: ny, nz: nz,
		dx: 39e3, dy: 35e3, dt: 150,
		f0: -1.37e-4, beta: 1.14e-11,
		viscosity: 5000, drag: 3e-3,
		depth: slopeAndRidge,
	}
}

func channelOfSize(size workload.Size) basin {
	switch size {
	case workload.Large:
		return channel(512, 64, 30)
	case workload.Medium:
		return channel(384, 64, 30)
	default:
		return channel(96, 64, 12)
	}
}

// slopeAndRidge falls from a southern shelf to 4000 m, and a ridge crosses it.
func slopeAndRidge(east, north float64) float64 {
	ridge := math.Pow(math.Sin(math.Pi*east), 8)
	return 1000 + 3000*math.Tanh(5*north)*(1-0.25*ridge)
}

// water gives the temperature and salinity at a position and a height z.
type water func(east, north, z float64) (temp, salt float64)

// frontalWater has a meandering front between cold, fresh water and a warm
// thermocline, under a mixed layer.
func frontalWater(east, north, z float64) (temp, salt float64) {
	const mixedLayer = 80
	front := 0.5 + 0.05*math.Sin(6*math.Pi*east)
	warmth := (1 + math.Tanh(6*(north-front))) / 2
	upper := math.Exp(min(z+mixedLayer, 0) / 800)
	return 0.5 + (1+6*warmth)*upper, 34.7 - (0.6-0.3*warmth)*upper
}

// weather is the steady air 10 m above the sea.
type weather struct {
	windX, windY float64
	temp         float64
	humidity     float64 // kg/kg
	heating      float64 // sunshine absorbed plus the sky's long waves, W/m²
}

// westerlies blow hardest in mid-channel. They cool the south and warm the north.
func westerlies(north float64) weather {
	return weather{
		windX:    3 + 48*north*(1-north),
		windY:    2,
		temp:     -3 + 13*north,
		humidity: 0.0025 + 0.004*north,
		heating:  300 + 180*north,
	}
}
