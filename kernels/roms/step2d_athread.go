package roms

import "github.com/swrun/swrun/athread"

// athread is step2d by hand. The core groups divide the basin from west to east.
// Within a group, neighbouring CPEs take neighbouring rows, a piece at a time, so
// each row comes from main memory once and reaches the rows beside it by RMA.
func (s *stage) athread(c *athread.CPE) {
	west, length := s.columns(c.Group(), c.Groups())
	rows := ceilDiv(s.ny-c.ID(), c.Started())
	if length == 0 || rows == 0 {
		return
	}
	c.Count()
	pieces := ceilDiv(length, widestTile(c, 2*patchFields*patchRows, 2*ghosts))
	width := ceilDiv(length/block, pieces) * block
	pieces = ceilDiv(length, width)

	patches := [2]*patch{newPatch(c, s, width), newPatch(c, s, width)}
	doubleBuffer(rows*pieces, func(round int) {
		i := round % pieces * width
		patches[round%2].fetch(west+i, c.ID()+round/pieces*c.Started(), min(width, length-i))
	}, func(round int) {
		p := patches[round%2]
		p.swapRows()
		p.compute()
		p.store()
	})
	patches[0].drain()
	patches[1].drain()
}

// A patch is a piece of one row in LDM, with two rows to its south and one to its north.
//
// A neighbour may write into it without asking. It cannot start a round until
// this CPE has started the one before, and so has done with the patch.
type patch struct {
	stage   // in LDM
	surface surface
	main    *stage
	c       *athread.CPE

	i, j, n            int
	here               int  // where cell (i, j) is in LDM
	hasSouth, hasNorth bool // whether that row is with the next CPE in this round

	loaded, stored, sent, rowsIn, surfaceIn tally
}

const patchFields, patchRows = 16, 4

func newPatch(c *athread.CPE, main *stage, width int) *patch {
	local := func(name string) field { return athread.Local[float64](c, name, patchRows*(width+2*ghosts)) }
	pair := func(name string) vector { return vector{local(name + ".x"), local(name + ".y")} }
	state := func(name string) barotropic { return barotropic{local(name + ".zeta"), pair(name)} }
	layout := *main.grid
	p := &patch{
		stage: *main, main: main, c: c,
		loaded: newTally(c), stored: newTally(c), sent: newTally(c), rowsIn: newTally(c), surfaceIn: newTally(c),
	}
	p.grid, p.bottom, p.force, p.average = &layout, local("bottom"), pair("force"), pair("average")
	p.from, p.to = state("from"), state("to")
	p.base = p.from
	if main.base != main.from {
		p.base = state("base")
	}
	p.surface = surface{p.to.zeta, local("head"), local("depth")}
	return p
}

// stencilFields are those that a row needs of its neighbours.
func (s *stage) stencilFields() [4]field {
	return [4]field{s.bottom, s.from.zeta, s.from.velocity[x], s.from.velocity[y]}
}

// components are those that row j has to compute: the wall does not move.
func (p *patch) components() []axis { return axes[:min(p.j+1, 2)] }

// fetch starts the DMA of a piece, and of the rows beside it that no neighbour has.
func (p *patch) fetch(i, j, n int) {
	p.drain()
	c, main := p.c, p.main
	p.i, p.j, p.n, p.pitch = i, j, n, n+2*ghosts
	p.here = 2*p.pitch + ghosts
	p.hasSouth, p.hasNorth = c.ID() > 0, c.ID()+1 < c.Started() && j+1 < p.ny

	south, north := min(j+1, 2), 1
	if p.hasSouth {
		south = 0
	}
	if p.hasNorth {
		north = 0
	}
	for f, src := range main.stencilFields() {
		p.getRows(p.stencilFields()[f], src, south, north)
	}
	if main.base != main.from {
		p.getRows(p.base.zeta, main.base.zeta, min(south, 1), 0)
	}
	get := func(dst, src field) { c.IGet(dst.Span(p.here, n), src.Span(main.at(i, j, 0), n), p.loaded.add()) }
	for _, a := range p.components() {
		get(p.force[a], main.force[a])
		get(p.average[a], main.average[a])
		if main.base != main.from {
			get(p.base.velocity[a], main.base.velocity[a])
		}
	}
}

// getRows fetches the piece with its ghosts, and so many rows to its south and north.
func (p *patch) getRows(dst, src field, south, north int) {
	rows := south + 1 + north
	p.c.IGet(dst.Span(p.here-ghosts-south*p.pitch, rows*p.pitch),
		src.Blocks(p.main.at(p.i-ghosts, p.j-south, 0), rows, p.pitch, p.main.pitch), p.loaded.add())
}

// send puts this row into the patch of the CPE one step to the north (1) or south (-1).
func (p *patch) send(f field, step int, arrival *tally) {
	start := p.here - ghosts
	p.c.RMAPut(p.c.ID()+step, f.Span(start-step*p.pitch, p.pitch), f.Span(start, p.pitch), p.sent.add(), arrival.word)
}

func (p *patch) swapRows() {
	p.loaded.wait(p.c)
	for _, f := range p.stencilFields() {
		if p.hasSouth {
			p.send(f, -1, &p.rowsIn)
			p.rowsIn.due++
		}
		if p.hasNorth {
			p.send(f, 1, &p.rowsIn)
			p.rowsIn.due++
		}
	}
	p.rowsIn.wait(p.c)
}

// compute sends the new surface north, and finds u while the one from the south is on its way.
func (p *patch) compute() {
	p.continuity(p.here)
	if p.hasNorth {
		p.send(p.surface.head, 1, &p.surfaceIn)
		p.send(p.surface.depth, 1, &p.surfaceIn)
	}
	p.momentum(x)
	switch {
	case p.j == 0:
		return
	case p.hasSouth:
		p.surfaceIn.due += 2
		p.surfaceIn.wait(p.c)
	default:
		p.continuity(p.here - p.pitch)
	}
	p.momentum(y)
}

func (p *patch) continuity(at int) {
	l := p.c.Loop(p.n + 1)
	r := p.lendContinuity(l, &p.surface, at-1, at-1, p.n+1)
	for i := range l.SIMD() {
		r.step(i)
	}
}

func (p *patch) momentum(a axis) {
	l := p.c.Loop(p.n)
	r := p.lendMomentum(l, a, &p.surface, p.here, p.here-p.stride(a), p.j, p.here, p.n)
	for i := range l.SIMD() {
		r.step(i)
	}
}

func (p *patch) store() {
	main := p.main
	put := func(dst, src field) {
		p.c.IPut(dst.Span(main.at(p.i, p.j, 0), p.n), src.Span(p.here, p.n), p.stored.add())
	}
	put(main.to.zeta, p.to.zeta)
	for _, a := range p.components() {
		put(main.to.velocity[a], p.to.velocity[a])
		put(main.average[a], p.average[a])
	}
}

// drain waits until nothing is still leaving the patch.
func (p *patch) drain() {
	p.stored.wait(p.c)
	p.sent.wait(p.c)
}
