package cesm

import (
	"math"

	"github.com/swrun/swrun/mem"
)

// The ocean's columns are stored in blocks, as [block][layer][column]. Layer 0 is at the surface.
const (
	layers      = 30
	blockWidth  = 64
	blockVolume = layers * blockWidth
)

// ocean is a column of heat and salt in each cell of a grid, and the depth-mean currents between them.
type ocean struct {
	launcher
	grid
	blocks int

	temperature, salinity *mem.Array[float64] // in degrees Celsius and parts per thousand
	diffusivity           *mem.Array[float64] // at the bottom of each layer
	wetLayers             *mem.Array[int32]   // of each column; 0 on land
	heating, salting      *mem.Array[float64] // of each column through its surface, as value times m/s

	layerThickness *mem.Array[float64]
	layerPressure  *mem.Array[float64] // in dbar, at each layer's bottom

	flow
}

func newOcean(l launcher, nx, ny int) *ocean {
	columns := nx * ny
	o := &ocean{
		launcher:       l,
		grid:           grid{nx: nx, ny: ny},
		blocks:         columns / blockWidth,
		temperature:    mem.New[float64](l.h, "sea temperature", columns*layers),
		salinity:       mem.New[float64](l.h, "salinity", columns*layers),
		diffusivity:    mem.New[float64](l.h, "diffusivity", columns*layers),
		wetLayers:      mem.New[int32](l.h, "wet layers", columns),
		heating:        mem.New[float64](l.h, "heating", columns),
		salting:        mem.New[float64](l.h, "salting", columns),
		layerThickness: mem.New[float64](l.h, "layer thickness", layers),
		layerPressure:  mem.New[float64](l.h, "layer pressure", layers),
	}
	for k := range layers {
		o.layerThickness.Host()[k] = depthOf(k+1) - depthOf(k)
		o.layerPressure.Host()[k] = pressureAtDepth(depthOf(k + 1))
	}
	for column := range columns {
		o.startColumn(column)
	}
	o.flow = newFlow(l, o.grid, func(i, j int) float64 { return depthOf(int(o.wetLayers.Host()[j*nx+i])) })
	return o
}

// inColumn is the index of a layer in a column. Columns are numbered row by row.
func inColumn(column, k int) int {
	return column/blockWidth*blockVolume + k*blockWidth + column%blockWidth
}

// depthOf is the depth in metres of the top of layer k. The first layer is 10 m thick, and each next 15% more.
func depthOf(k int) float64 { return 10 * (math.Pow(1.15, float64(k)) - 1) / 0.15 }

// pressureAtDepth is POP's fit, in dbar.
func pressureAtDepth(d float64) float64 {
	return 10 * (0.059808*(math.Exp(-0.025*d)-1) + 0.100766*d + 2.28405e-7*d*d)
}

// startColumn lays a mixed layer over a thermocline.
func (o *ocean) startColumn(column int) {
	lat, lon := o.centre(column%o.nx, column/o.nx)
	o.wetLayers.Host()[column] = wetLayersAt(lat/degree, lon/degree)
	warmth := math.Cos(lat) * math.Cos(lat)
	for k := range layers {
		nearSurface := math.Exp(-max(depthOf(k)-50, 0) / 700)
		o.temperature.Host()[inColumn(column, k)] = 1 + 27*warmth*nearSurface
		o.salinity.Host()[inColumn(column, k)] = 34.7 + 0.8*warmth*nearSurface
	}
}

// wetLayersAt draws the map, in degrees: two continents, a ridge between them, and open water all round in the south.
func wetLayersAt(lat, lon float64) int32 {
	if (lat > -35 && lon > 10 && lon < 60) || (lat > -55 && lon > 270 && lon < 300) {
		return 0
	}
	ridge := (lon - 180) / 25
	return layers - int32(math.Round(5*math.Exp(-ridge*ridge)))
}
