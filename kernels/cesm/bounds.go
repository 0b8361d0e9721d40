package cesm

import "github.com/swrun/swrun/gomp"

// An element's bounds are a lowest and a highest value for each level of each tracer.
const (
	tracerLayers     = tracerFields * levels
	boundsPerElement = 2 * tracerLayers
)

// findBounds fills a.nearBounds with the range of each tracer in and around
// each element. In one step, air can come from no farther.
func (a *atmosphere) findBounds() {
	a.h.Target("tracer_bounds", func(t *gomp.Thread) {
		t.For(0, a.elements, func(e int) { a.boundElement(t, e) }, gomp.NoWait)
	})
	a.h.Serial("bounds_exchange", func(t *gomp.Thread) {
		for e := range a.elements {
			a.widenBounds(t, e)
		}
	})
}

func (a *atmosphere) boundElement(t *gomp.Thread, e int) {
	l := t.Loop(tracerLayers)
	tracers := planes(a.tracers.ReadN(l, a.tracers.start(e, 0), tracerFields*volume))
	bounds := a.ownBounds.WriteN(l, e*boundsPerElement, boundsPerElement)
	for k := range l.Run() {
		q := tracers.at(k)
		low, high := q[0], q[0]
		for p := 1; p < points; p++ {
			low, high = min(low, q[p]), max(high, q[p])
		}
		bounds[2*k], bounds[2*k+1] = low, high
	}
}

func (a *atmosphere) widenBounds(t *gomp.Thread, e int) {
	var neighbours [maxNeighbours]int
	for n := range maxNeighbours {
		neighbours[n] = int(a.edges.neighbours.Get(t, e*maxNeighbours+n))
	}
	l := t.Loop(tracerLayers)
	own := a.ownBounds.ReadN(l, e*boundsPerElement, boundsPerElement)
	near := a.nearBounds.WriteN(l, e*boundsPerElement, boundsPerElement)
	var theirs [maxNeighbours][]float64
	for n := range maxNeighbours {
		theirs[n] = a.ownBounds.ReadN(l, neighbours[n]*boundsPerElement, boundsPerElement)
	}
	for k := range l.Run() {
		low, high := own[2*k], own[2*k+1]
		for n := range maxNeighbours {
			low, high = min(low, theirs[n][2*k]), max(high, theirs[n][2*k+1])
		}
		near[2*k], near[2*k+1] = low, high
	}
}
