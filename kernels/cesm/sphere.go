package cesm

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/swrun/swrun/mem"
)

// The Gauss-Lobatto rule on [-1, 1].
var (
	lobattoNodes   = [np]float64{-1, -1 / root5, 1 / root5, 1}
	lobattoWeights = [np]float64{1. / 6, 5. / 6, 5. / 6, 1. / 6}
)

// face is a side of the cube: its outward normal and its two axes, right-handed.
type face struct{ out, x, y r3.Vec }

var faces = [...]face{
	{out: r3.Vec{X: 1}, x: r3.Vec{Y: 1}, y: r3.Vec{Z: 1}},
	{out: r3.Vec{Y: 1}, x: r3.Vec{X: -1}, y: r3.Vec{Z: 1}},
	{out: r3.Vec{X: -1}, x: r3.Vec{Y: -1}, y: r3.Vec{Z: 1}},
	{out: r3.Vec{Y: -1}, x: r3.Vec{X: 1}, y: r3.Vec{Z: 1}},
	{out: r3.Vec{Z: -1}, x: r3.Vec{Y: 1}, y: r3.Vec{X: 1}},
	{out: r3.Vec{Z: 1}, x: r3.Vec{Y: 1}, y: r3.Vec{X: -1}},
}

// sphere is an equiangular cubed sphere of 6 x ne x ne elements. A point on an
// element's rim is stored again in each element that touches it.
type sphere struct {
	ne, elements int
	ticks        []float64           // where the grid lines cross a face's axis, from -1 to 1
	places       []r3.Vec            // each point on the unit sphere; copies are equal to the bit
	geometry     *mem.Array[float64] // a metric for each element
}

func newSphere(h mem.Owner, ne int) *sphere {
	s := &sphere{ne: ne, elements: len(faces) * ne * ne, ticks: gridTicks(ne)}
	s.geometry = mem.New[float64](h, "geometry", s.elements*metricSize)
	for e := range s.elements {
		f, row, column := faces[e/(ne*ne)], e/ne%ne, e%ne
		for p := range points {
			x, y := s.ticks[column*(np-1)+p%np], s.ticks[row*(np-1)+p/np]
			place := r3.Unit(r3.Add(f.out, r3.Add(r3.Scale(x, f.x), r3.Scale(y, f.y))))
			s.places = append(s.places, place)
			s.setMetric(e, p, f, place)
		}
	}
	return s
}

// gridTicks is exactly symmetric, so that faces agree on the points that they share.
func gridTicks(ne int) []float64 {
	last := ne * (np - 1)
	ticks := make([]float64, last+1)
	ticks[0], ticks[last] = -1, 1
	for i := 1; 2*i < last; i++ {
		along := (float64(i/(np-1)) + (lobattoNodes[i%(np-1)]+1)/2) / float64(ne)
		ticks[i] = math.Tan((along - 0.5) * math.Pi / 2)
		ticks[last-i] = -ticks[i]
	}
	return ticks
}

func (s *sphere) setMetric(e, p int, f face, place r3.Vec) {
	_, lon := latLon(place)
	east := r3.Vec{X: -math.Sin(lon), Y: math.Cos(lon)}
	north := r3.Cross(place, east)
	// An element's coordinate along an axis runs from -1 to 1 over pi/2ne of the angle about the other axis.
	gradient := func(axis r3.Vec) (float64, float64) {
		out, along := r3.Dot(place, f.out), r3.Dot(place, axis)
		scale := 4 * float64(s.ne) / (math.Pi * earthRadius * (out*out + along*along))
		v := r3.Scale(scale, r3.Sub(r3.Scale(out, axis), r3.Scale(along, f.out)))
		return r3.Dot(v, east), r3.Dot(v, north)
	}
	g := s.hostMetric(e)
	g.xiEast[p], g.xiNorth[p] = gradient(f.x)
	g.etaEast[p], g.etaNorth[p] = gradient(f.y)
	g.perJacobian[p] = g.xiEast[p]*g.etaNorth[p] - g.xiNorth[p]*g.etaEast[p]
	g.jacobian[p] = 1 / g.perJacobian[p]
	g.area[p] = lobattoWeights[p%np] * lobattoWeights[p/np] * g.jacobian[p]
	g.coriolis[p] = 2 * earthSpin * place.Z
}

func (s *sphere) readMetric(l *mem.Loop, e int) metric {
	return metricIn(s.geometry.ReadN(l, e*metricSize, metricSize))
}

func (s *sphere) hostMetric(e int) metric { return metricIn(s.geometry.Host()[e*metricSize:]) }

// pointNear returns the index of the grid point whose lines are closest to place.
func (s *sphere) pointNear(place r3.Vec) int {
	side := 0
	for i, f := range faces {
		if r3.Dot(place, f.out) > r3.Dot(place, faces[side].out) {
			side = i
		}
	}
	f := faces[side]
	locate := func(axis r3.Vec) (element, point int) {
		tick := floats.NearestIdx(s.ticks, r3.Dot(place, axis)/r3.Dot(place, f.out))
		element = min(tick/(np-1), s.ne-1)
		return element, tick - element*(np-1)
	}
	column, i := locate(f.x)
	row, j := locate(f.y)
	return ((side*s.ne+row)*s.ne+column)*points + j*np + i
}

func latLon(place r3.Vec) (lat, lon float64) { return math.Asin(place.Z), math.Atan2(place.Y, place.X) }

func placeAt(lat, lon float64) r3.Vec {
	return r3.Vec{X: math.Cos(lat) * math.Cos(lon), Y: math.Cos(lat) * math.Sin(lon), Z: math.Sin(lat)}
}
