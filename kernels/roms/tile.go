package roms

import "github.com/swrun/swrun/gomp"

// tileWidth bounds a kernel's scratch. Three slabs of this width and 31 levels
// fit in the 128 KB of LDM that the largest cache leaves.
const tileWidth = 128

// A tile is a thread's share of the horizontal grid, at all levels.
type tile struct {
	i, n         int // its first column, and how many
	south, north int // its first row, and the one past its last
}

// faces drops the southern wall from a tile of y components.
func (p tile) faces(a axis) tile {
	p.south = max(p.south, int(a))
	return p
}

// tiles cuts the rows into strips, deals them out from south to north, and calls
// work on each run of strips that this thread got. It ends with no barrier.
func (g *grid) tiles(t *gomp.Thread, work func(tile)) {
	across := g.stripsPerRow(t.Threads(), tileWidth)
	t.ForRange(0, across*g.ny, func(from, to int) {
		for from < to {
			column, south := from/g.ny, from%g.ny
			rows := min(to-from, g.ny-south)
			i, n := g.columns(column, across)
			work(tile{i, n, south, south + rows})
			from += rows
		}
	}, gomp.NoWait)
}

// strips is tiles for kernels that take one row of columns at a time.
func (g *grid) strips(t *gomp.Thread, work func(i, j, n int)) {
	g.tiles(t, func(p tile) {
		for j := p.south; j < p.north; j++ {
			work(p.i, j, p.n)
		}
	})
}

// stripsPerRow keeps strips within a width, and makes enough of them to occupy every thread.
func (g *grid) stripsPerRow(threads, width int) int {
	sharing := ceilDiv(threads, g.ny)
	return min(sharing*ceilDiv(g.nx, sharing*width), g.nx/block)
}

// tileRows bounds the height of a thread's tiles.
func (g *grid) tileRows(threads int) int {
	return min(ceilDiv(g.stripsPerRow(threads, tileWidth)*g.ny, threads), g.ny)
}

// columns returns one of several nearly equal parts of a row, in whole blocks.
func (g *grid) columns(part, parts int) (i, n int) {
	blocks := g.nx / block
	from, to := part*blocks/parts, (part+1)*blocks/parts
	return from * block, (to - from) * block
}
