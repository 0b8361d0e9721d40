package cesm

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// remap brings a.moved and the tracers from the floating levels back to the
// reference levels, in a.state. It conserves each column's mass of everything.
func (a *atmosphere) remap() {
	a.h.Target("remap", func(t *gomp.Thread) {
		r := newRemapper(t)
		t.For(0, a.elements, func(e int) {
			r.measure(a.moved, a.state, e)
			r.weighNeighbours()
			r.locate()
			for f := range smoothedFields {
				r.remap(a.moved, a.state, e, f)
			}
			for tracer := range tracerFields {
				r.remap(a.tracers, a.tracers, e, tracer)
			}
		}, gomp.NoWait)
	})
}

// remapper is one thread's scratch. What depends only on the two sets of levels
// is worked out once for an element, and serves all its fields.
type remapper struct {
	t *gomp.Thread

	dp, top scratch // of each old level: its thickness, and the air above it
	newDP   plane
	weights ppmWeights
	// The bottom of each new level lies in the old one at index source, fraction of the way down.
	source   *mem.Array[int32]
	fraction scratch

	mean, slope, edge scratch // of the field in hand, in each old level; edge is at its top
	content           scratch // of that field, above each old level
}

func newRemapper(t *gomp.Thread) *remapper {
	return &remapper{
		t:        t,
		dp:       newScratch(t, "old thickness"),
		top:      newScratch(t, "old tops"),
		weights:  newPPMWeights(t),
		source:   gomp.Private[int32](t, "source levels", volume),
		fraction: newScratch(t, "fractions"),
		mean:     newScratch(t, "means"),
		slope:    newScratch(t, "slopes"),
		edge:     newScratch(t, "edge values"),
		content:  newScratch(t, "contents"),
	}
}

// measure adds up the old levels of element e, and deals their air equally to the new.
func (r *remapper) measure(from, to fields, e int) {
	var above plane
	l := r.t.Loop(levels)
	old, dp, top := from.read(l, e, thickness), r.dp.write(l), r.top.write(l)
	for k := range l.Run() {
		*dp.at(k), *top.at(k) = *old.at(k), above
		for p := range points {
			above[p] += old.at(k)[p]
		}
	}
	for p := range points {
		r.newDP[p] = above[p] * (1.0 / levels)
	}
	l = r.t.Loop(levels)
	next := to.write(l, e, thickness)
	for k := range l.Run() {
		*next.at(k) = r.newDP
	}
}

// locate finds the bottom of each new level among the old ones, column by column.
func (r *remapper) locate() {
	for p := range points {
		l := r.t.Loop(levels)
		dp, top := r.dp.values.ReadEvery(l, p, points), r.top.values.ReadEvery(l, p, points)
		source, fraction := r.source.WriteEvery(l, p, points), r.fraction.values.WriteEvery(l, p, points)
		old := 0
		for k := range l.Run() {
			bottom := float64(k+1) * r.newDP[p]
			for old < (levels-1)*points && top[old+points] < bottom {
				r.t.Count()
				old += points
			}
			source[k*points], fraction[k*points] = int32(old+p), (bottom-top[old])/dp[old]
		}
	}
}

// remap gives each new level what the old levels' parabolas hold between its top and its bottom.
func (r *remapper) remap(from, to fields, e, f int) {
	r.accumulate(from, e, f)
	r.findSlopes()
	r.findEdges()

	var above, perDP plane
	for p := range points {
		perDP[p] = 1 / r.newDP[p]
	}
	l := r.t.Loop(levels)
	dp, mean, edge, content := r.dp.read(l), r.mean.read(l), r.edge.read(l), r.content.read(l)
	source, fraction, out := r.source.ReadN(l, 0, volume), r.fraction.read(l), to.write(l, e, f)
	for k := range l.Run() {
		for p := range points {
			old := int(source[k*points+p])
			lower := mean[old] // the lowest level is taken to be uniform
			if old+points < volume {
				lower = edge[old+points]
			}
			down := content[old] + dp[old]*parabolaIntegral(edge[old], mean[old], lower, fraction.at(k)[p])
			out.at(k)[p] = (down - above[p]) * perDP[p]
			above[p] = down
		}
	}
}

// accumulate takes a copy of the field, and sums it from the top down.
func (r *remapper) accumulate(from fields, e, f int) {
	var above plane
	l := r.t.Loop(levels)
	field, dp, mean, content := from.read(l, e, f), r.dp.read(l), r.mean.write(l), r.content.write(l)
	for k := range l.Run() {
		*mean.at(k), *content.at(k) = *field.at(k), above
		for p := range points {
			above[p] += field.at(k)[p] * dp.at(k)[p]
		}
	}
}
