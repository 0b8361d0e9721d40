package cesm

import "github.com/swrun/swrun/mem"

// stencil is the barotropic operator: a cell's area, less g dt^2 div(depth grad),
// over nine points. It is symmetric, so as in POP four weights a cell are enough,
// and the other five are its neighbours'.
type stencil struct {
	centre, east, north *mem.Array[float64]
	corner              *mem.Array[float64] // joins both diagonals through the cell's north-east corner
}

func newStencil(h mem.Owner, g grid, depth []float64, dt float64) stencil {
	s := stencil{
		g.newField(h, "centre weights"), g.newField(h, "east weights"), g.newField(h, "north weights"),
		g.newField(h, "corner weights"),
	}
	// A corner's gradient couples its four cells, eastward by x and northward by y.
	coupling := func(i, j int) (x, y float64) {
		dx, dy := g.spacing(g.latitude(float64(j + 1)))
		stiffness := gravity * dt * dt * depth[g.row(j)+(i+g.nx)%g.nx] / 4
		return stiffness * dy / dx, stiffness * dx / dy
	}
	for j := range g.ny {
		for i := -1; i < g.nx; i++ {
			neX, neY := coupling(i, j)
			nwX, nwY := coupling(i-1, j)
			seX, seY := coupling(i, j-1)
			swX, swY := coupling(i-1, j-1)
			at := g.row(j) + i
			s.centre.Host()[at] = g.cellArea(j) + neX + neY + nwX + nwY + seX + seY + swX + swY
			s.east.Host()[at] = neY - neX + seY - seX
			s.north.Host()[at] = neX - neY + nwX - nwY
			s.corner.Host()[at] = -neX - neY
		}
	}
	return s
}

// stencilRow is what the operator needs for one row. Every slice starts at the ghost in the west.
type stencilRow struct {
	below, here, above         []float64 // the vector
	centre, east, north, south []float64
	northCorner, southCorner   []float64
}

// lend borrows the row of cells that starts at index at, in x and in the weights alike.
func (s *stencil) lend(l *mem.Loop, g grid, x *mem.Array[float64], at int) stencilRow {
	here, pitch, n := at-1, g.pitch(), g.nx+1
	return stencilRow{
		below: x.ReadN(l, here-pitch, n+1), here: x.ReadN(l, here, n+1), above: x.ReadN(l, here+pitch, n+1),
		centre: s.centre.ReadN(l, here, n), east: s.east.ReadN(l, here, n),
		north: s.north.ReadN(l, here, n), south: s.north.ReadN(l, here-pitch, n),
		northCorner: s.corner.ReadN(l, here, n), southCorner: s.corner.ReadN(l, here-pitch, n),
	}
}

// apply returns the vector and the operator's result at cell i.
func (r *stencilRow) apply(i int) (x, ax float64) {
	west, mid, east := i, i+1, i+2
	return r.here[mid], r.centre[mid]*r.here[mid] +
		r.east[mid]*r.here[east] + r.east[west]*r.here[west] +
		r.north[mid]*r.above[mid] + r.south[mid]*r.below[mid] +
		r.northCorner[mid]*r.above[east] + r.northCorner[west]*r.above[west] +
		r.southCorner[mid]*r.below[east] + r.southCorner[west]*r.below[west]
}
