package cesm

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// operatorTile holds a band of rows, laid out as in main memory, between two
// rows of halo. Neighbouring bands are on neighbouring CPEs, which pass their
// outer rows by RMA, so that no row need come from main memory twice.
type operatorTile struct {
	tiling
	solver  *solver
	weights stencil
	z, az   *mem.Array[float64]
	dot     float64

	sent, arrived   athread.Reply
	sends, arrivals int
}

// applyOperatorByHand sums the dot product by RMA within each group, and on the MPE across groups.
func (s *solver) applyOperatorByHand() float64 {
	s.h.Spawn("solver_operator", s.operateByHand, func(t *gomp.Thread) {
		dot := 0.0
		t.For(0, s.ny, func(j int) { dot += s.operateOnRow(t, j) })
		s.groupDots.Set(t, 0, dot)
	})
	sum := gomp.NewReduction[float64](gomp.Sum)
	s.h.Serial("solver_sum", func(t *gomp.Thread) {
		for group := range s.groupDots.Len() {
			sum.Add(t, s.groupDots.Get(t, group))
		}
	})
	return sum.Value()
}

func (s *solver) operateByHand(c *athread.CPE) {
	const inputs = 5
	cut := fitTiles(c, s.ny, 2*inputs*s.pitch(), inputs*s.pitch()+s.nx)
	band := func(name string) *mem.Array[float64] {
		return athread.Local[float64](c, name, (cut.size+2)*s.pitch())
	}
	buffer := func() *operatorTile {
		return &operatorTile{
			tiling: cut,
			solver: s,
			weights: stencil{
				band("centre weights"), band("east weights"), band("north weights"), band("corner weights"),
			},
			z:       band("z"),
			az:      athread.Local[float64](c, "az", cut.size*s.nx),
			sent:    c.Reply(),
			arrived: c.Reply(),
		}
	}
	even, odd := buffer(), buffer()
	c.SyncStarted() // no halo may reach a CPE before it has made room for it
	doubleBuffer(c, cut.tiles(), [2]tileBuffer{even, odd})
	if dot := athread.Reduce(c, athread.Sum, even.dot+odd.dot); c.ID() == 0 {
		s.groupDots.Set(c, c.Group(), dot)
	}
}

// neighbours says whether the bands to the south and north are within reach of RMA in this round.
func (b *operatorTile) neighbours(c *athread.CPE, tile int) (south, north bool) {
	return c.ID() > 0, c.ID() < c.Started()-1 && tile < b.tiles()-1
}

// rows names count rows of a band. Row 0 is the tile's first, and -1 its southern halo.
func (b *operatorTile) rows(band *mem.Array[float64], first, count int) mem.Span {
	return band.Span((first+1)*b.solver.pitch(), count*b.solver.pitch())
}

func (b *operatorTile) fetch(c *athread.CPE, q *dmaQueue, tile int) {
	s := b.solver
	first, count := b.extent(tile)
	get := func(band, field *mem.Array[float64], from, to int) {
		q.get(c, b.rows(band, from, to-from), field.Span(s.row(first+from)-1, (to-from)*s.pitch()))
	}
	from, to := 0, count // with the halos that no neighbour will send
	south, north := b.neighbours(c, tile)
	if !south {
		from--
	}
	if !north {
		to++
	}
	get(b.z, s.z, from, to)
	get(b.weights.north, s.north, from, count)
	get(b.weights.corner, s.corner, from, count)
	get(b.weights.east, s.east, 0, count)
	get(b.weights.centre, s.stencil.centre, 0, count)
}

// swapHalos needs no barrier. A neighbour writes to this buffer again only after
// it has had our halo from the other one, and by then we have finished with this.
func (b *operatorTile) swapHalos(c *athread.CPE, tile int) {
	northbound := [...]*mem.Array[float64]{b.z, b.weights.north, b.weights.corner}
	south, north := b.neighbours(c, tile)
	if south {
		c.RMAPut(c.ID()-1, b.rows(b.z, b.size, 1), b.rows(b.z, 0, 1), b.sent, b.arrived)
		b.sends, b.arrivals = b.sends+1, b.arrivals+len(northbound)
	}
	if north {
		for _, band := range northbound {
			c.RMAPut(c.ID()+1, b.rows(band, -1, 1), b.rows(band, b.size-1, 1), b.sent, b.arrived)
		}
		b.sends, b.arrivals = b.sends+len(northbound), b.arrivals+1
	}
	c.Wait(b.sent, b.sends)
	c.Wait(b.arrived, b.arrivals)
}

func (b *operatorTile) compute(c *athread.CPE, tile int) {
	b.swapHalos(c, tile)
	g, dot := b.solver.grid, b.dot
	_, count := b.extent(tile)
	for j := range count {
		l := c.Loop(g.nx)
		row, out := b.weights.lend(l, g, b.z, (j+1)*g.pitch()+1), b.az.Write(l, j*g.nx)
		for i := range l.SIMD() {
			z, az := row.apply(i)
			out[i] = az
			dot += z * az
		}
	}
	b.dot = dot
}

func (b *operatorTile) store(c *athread.CPE, q *dmaQueue, tile int) {
	s := b.solver
	first, count := b.extent(tile)
	q.put(c, s.az.Blocks(s.row(first), count, s.nx, s.pitch()), b.az.Span(0, count*s.nx))
}
