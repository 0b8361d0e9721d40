package cesm

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/mem"
)

// The values of one element in a smoothingTile.
const (
	smoothedDepth  = smoothedFields * levels
	smoothedVolume = smoothedFields * volume
	smoothedRim    = rimPoints * smoothedDepth
)

// smoothingTile holds a few elements. Its vectors run across levels.
type smoothingTile struct {
	tiling
	smoothingPass
	air                             *atmosphere
	in, out, geometry, share, slots *mem.Array[float64]
}

func (a *atmosphere) smoothByHand(c *athread.CPE, pass smoothingPass) {
	cut := fitTiles(c, a.elements, 0, 2*smoothedVolume+metricSize+rimPoints+smoothedRim)
	buffer := func() tileBuffer {
		return &smoothingTile{
			tiling:        cut,
			smoothingPass: pass,
			air:           a,
			in:            athread.Local[float64](c, "fields in", cut.size*smoothedVolume),
			out:           athread.Local[float64](c, "fields out", cut.size*smoothedVolume),
			geometry:      athread.Local[float64](c, "geometry", cut.size*metricSize),
			share:         athread.Local[float64](c, "edge shares", cut.size*rimPoints),
			slots:         athread.Local[float64](c, "edge slots", cut.size*smoothedRim),
		}
	}
	doubleBuffer(c, cut.tiles(), [2]tileBuffer{buffer(), buffer()})
}

// smoothedSpan is the smoothed fields of some elements, for one strided DMA.
func smoothedSpan(f fields, first, count int) mem.Span {
	return f.Blocks(f.start(first, 0), count, smoothedVolume, f.count*volume)
}

func (b *smoothingTile) fetch(c *athread.CPE, q *dmaQueue, tile int) {
	first, count := b.extent(tile)
	q.get(c, b.in.Span(0, count*smoothedVolume), smoothedSpan(b.from, first, count))
	q.get(c, b.geometry.Span(0, count*metricSize), b.air.geometry.Span(first*metricSize, count*metricSize))
	q.get(c, b.share.Span(0, count*rimPoints), b.air.edges.share.Span(first*rimPoints, count*rimPoints))
	if b.second {
		q.waitForPuts(c) // the last results are still leaving b.out
		q.get(c, b.out.Span(0, count*smoothedVolume), smoothedSpan(b.to, first, count))
	}
}

func (b *smoothingTile) compute(c *athread.CPE, tile int) {
	_, count := b.extent(tile)
	for e := range count {
		b.smoothElement(c, e)
		b.pack(c, e)
	}
}

func (b *smoothingTile) smoothElement(c *athread.CPE, e int) {
	l := c.Loop(levels)
	g := metricIn(b.geometry.ReadN(l, e*metricSize, metricSize))
	in, out := fields{b.in, smoothedFields}, fields{b.out, smoothedFields}
	from := smoothed{in.read(l, e, windEast), in.read(l, e, windNorth), in.read(l, e, temperature)}
	to := smoothed{out.update(l, e, windEast), out.update(l, e, windNorth), out.update(l, e, temperature)}
	if b.second {
		for k := range l.SIMD() {
			g.subtractLaplacians(&from, &to, k, b.damping)
		}
	} else {
		for k := range l.SIMD() {
			g.storeLaplacians(&from, &to, k)
		}
	}
}

func (b *smoothingTile) pack(c *athread.CPE, e int) {
	l := c.Loop(smoothedDepth)
	from, share := planes(b.out.ReadN(l, e*smoothedVolume, smoothedVolume)), b.share.ReadN(l, e*rimPoints, rimPoints)
	slots := b.slots.WriteN(l, e*smoothedRim, smoothedRim)
	for k := range l.Run() {
		packPlane(slots[k:], smoothedDepth, from.at(k), share)
	}
}

func (b *smoothingTile) store(c *athread.CPE, q *dmaQueue, tile int) {
	first, count := b.extent(tile)
	q.put(c, smoothedSpan(b.to, first, count), b.out.Span(0, count*smoothedVolume))
	q.put(c, b.air.edges.buffer.Span(first*smoothedRim, count*smoothedRim), b.slots.Span(0, count*smoothedRim))
}
