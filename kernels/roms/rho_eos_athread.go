package roms

import "github.com/swrun/swrun/athread"

// athread is rho_eos by hand. Each CPE takes slabs of whole columns through LDM by
// strided DMA, and computes on vectors while the next slab arrives.
func (e *eos) athread(g *grid) func(*athread.CPE) {
	return func(c *athread.CPE) {
		width := widestTile(c, 2*slabFields*g.nz+parcelRows, 0)
		across := g.stripsPerRow(c.Ranks(), width)
		width = ceilDiv(g.nx/block, across) * block
		below := athread.Local[float64](c, "below", parcelRows*width)
		slabs := [2]slab{newSlab(c, below, width*g.nz), newSlab(c, below, width*g.nz)}

		strips := across * g.ny
		first, last := c.Rank()*strips/c.Ranks(), (c.Rank()+1)*strips/c.Ranks()
		doubleBuffer(last-first, func(round int) {
			s, strip := &slabs[round%2], first+round
			i, n := g.columns(strip%across, across)
			s.fetch(c, e, g, g.at(i, strip/across, 0), n)
		}, func(round int) {
			slabs[round%2].work(c, e, g)
		})
		slabs[0].stored.wait(c)
		slabs[1].stored.wait(c)
	}
}

// A slab is n columns of the kernel's fields, in LDM.
type slab struct {
	eos
	at, n          int // where it lies in main memory
	loaded, stored tally
}

const slabFields = 5

func newSlab(c *athread.CPE, below field, size int) slab {
	local := func(name string) field { return athread.Local[float64](c, name, size) }
	return slab{
		eos:    eos{local("temp"), local("salt"), local("z"), local("rho"), local("n2"), below},
		loaded: newTally(c), stored: newTally(c),
	}
}

func (s *slab) fetch(c *athread.CPE, main *eos, g *grid, at, n int) {
	s.at, s.n = at, n
	get := func(dst, src field) {
		c.IGet(dst.Span(0, g.nz*n), src.Blocks(at, g.nz, n, g.plane), s.loaded.add())
	}
	get(s.temp, main.temp)
	get(s.salt, main.salt)
	get(s.z, main.z)
}

func (s *slab) work(c *athread.CPE, main *eos, g *grid) {
	s.loaded.wait(c)
	s.stored.wait(c)
	l := c.Loop(s.n)
	r := s.lend(l, 0, s.n)
	for i := range l.SIMD() {
		r.lowest(i)
	}
	for k := 1; k < g.nz; k++ {
		l := c.Loop(s.n)
		r := s.lend(l, k*s.n, s.n)
		for i := range l.SIMD() {
			r.higher(i)
		}
	}
	put := func(dst, src field) {
		c.IPut(dst.Blocks(s.at, g.nz, s.n, g.plane), src.Span(0, g.nz*s.n), s.stored.add())
	}
	put(main.rho, s.rho)
	put(main.n2, s.n2)
}
