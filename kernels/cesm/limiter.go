package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

// limit brings q between low and high, changing it little, and
// keeps its sum weighted by mass (Guba, Taylor and St-Cyr 2014). Each pass pins
// at least one more point to a bound, so there are at most 16, and often none.
func limit(t *gomp.Thread, q, mass *plane, low, high float64) {
	t.Count()
	var tracer, air float64
	for p := range points {
		tracer += mass[p] * q[p]
		air += mass[p]
	}
	// No answer exists if the mean is out of bounds. Conservation comes first.
	mean := tracer / air
	low, high = min(low, mean), max(high, mean)

	excess := clip(q, mass, low, high)
	for math.Abs(excess) > 1e-15*math.Abs(tracer) {
		t.Count()
		spread(q, mass, excess, low, high)
		excess = clip(q, mass, low, high)
	}
}

// clip cuts q off at the bounds, and returns the mass of tracer that this removes.
func clip(q, mass *plane, low, high float64) (excess float64) {
	for p := range points {
		inside := min(max(q[p], low), high)
		excess += mass[p] * (q[p] - inside)
		q[p] = inside
	}
	return excess
}

// spread gives the excess back, evenly to the points that are not yet at the bound it pushes them to.
func spread(q, mass *plane, excess, low, high float64) {
	bound := low
	if excess > 0 {
		bound = high
	}
	room := 0.0
	for p := range points {
		if q[p] != bound {
			room += mass[p]
		}
	}
	rise := excess / room
	for p := range points {
		if q[p] != bound {
			q[p] += rise
		}
	}
}
