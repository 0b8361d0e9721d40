package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// polarWall is the latitude at which the ocean ends, in the north and in the south.
const polarWall = 75 * degree

// grid is nx by ny cells of longitude and latitude. Its 2-D fields have a ghost
// cell all round. A value at a corner is stored with the cell to its south-west.
type grid struct{ nx, ny int }

// rowAlignment is 128 bytes. A DMA put that covers part of such a block is many times slower.
const rowAlignment = 16

// pitch is the distance from one row to the next.
func (g grid) pitch() int { return g.nx + rowAlignment }

// row is the index of cell 0 of row j. Both i and j start at -1, with the ghosts.
func (g grid) row(j int) int { return rowAlignment + (j+1)*g.pitch() }

func (g grid) newField(h mem.Owner, name string) *mem.Array[float64] {
	return mem.New[float64](h, name, g.row(g.ny+1))
}

func (g grid) latitude(j float64) float64 { return polarWall * (2*j/float64(g.ny) - 1) }

func (g grid) centre(i, j int) (lat, lon float64) {
	return g.latitude(float64(j) + 0.5), 2 * math.Pi * (float64(i) + 0.5) / float64(g.nx)
}

// spacing is a cell's width and height in metres.
func (g grid) spacing(lat float64) (dx, dy float64) {
	return earthRadius * math.Cos(lat) * 2 * math.Pi / float64(g.nx), earthRadius * 2 * polarWall / float64(g.ny)
}

func (g grid) cellArea(j int) float64 {
	dx, dy := g.spacing(g.latitude(float64(j) + 0.5))
	return dx * dy
}

// columnNear returns the number of the cell that holds a place, or of the nearest one.
func (g grid) columnNear(lat, lon float64) int {
	i := int((lon/(2*math.Pi)+1)*float64(g.nx)) % g.nx
	j := int((lat/polarWall + 1) / 2 * float64(g.ny))
	return min(max(j, 0), g.ny-1)*g.nx + i
}

// wrap updates the halo: each row's ghosts get the cells at its other end.
func (g grid) wrap(t *gomp.Thread, field *mem.Array[float64]) {
	pitch, first := g.pitch(), g.row(0)
	l := t.Loop(g.ny)
	west, east := field.ReadEvery(l, first, pitch), field.ReadEvery(l, first+g.nx-1, pitch)
	westGhost, eastGhost := field.WriteEvery(l, first-1, pitch), field.WriteEvery(l, first+g.nx, pitch)
	for j := range l.Run() {
		westGhost[j*pitch], eastGhost[j*pitch] = east[j*pitch], west[j*pitch]
	}
}

func (g grid) updateHalos(h *workload.Host, fields ...*mem.Array[float64]) {
	h.Serial("ocean_halo", func(t *gomp.Thread) {
		for _, field := range fields {
			g.wrap(t, field)
		}
	})
}
