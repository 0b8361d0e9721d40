package roms

import "github.com/swrun/swrun/gomp"

// A halo says which ghost cells of a field the stencils read.
type halo struct {
	of      field
	levels  int
	rows    int  // beyond each wall
	through bool // the field is the flow through the walls, which lies on them and changes sign
}

// periodic needs only the ghosts to the west and east.
func periodic(f field, levels int) halo { return halo{of: f, levels: levels} }

// mirrored also needs rows beyond the walls, where nothing flows in and nothing rubs.
func mirrored(f field, levels, rows int) halo { return halo{of: f, levels: levels, rows: rows} }

// exchange fills ghost cells, on the MPE. With more than one process, it would send messages.
func (m *model) exchange(halos ...halo) {
	m.host.Serial("exchange", func(t *gomp.Thread) {
		for _, h := range halos {
			for k := range h.levels {
				m.wrap(t, h.of, k)
				m.reflect(t, h, k)
			}
		}
	})
}

func (m *model) exchangeVelocity() {
	m.exchange(
		mirrored(m.velocity[x], m.nz, ghosts), halo{of: m.velocity[y], levels: m.nz, rows: 1, through: true},
		mirrored(m.mean.velocity[x], 1, 1), periodic(m.mean.velocity[y], 1),
		periodic(m.flow[x], m.nz), periodic(m.flow[y], m.nz),
	)
}

// wrap copies the two cells at each end of every row to the ghosts beyond the other end.
func (g *grid) wrap(t *gomp.Thread, f field, k int) {
	l, first, end, pitch := t.Loop(g.ny), g.at(0, 0, k), g.at(g.nx, 0, k), g.pitch
	west0, west1 := f.ReadEvery(l, first, pitch), f.ReadEvery(l, first+1, pitch)
	east0, east1 := f.ReadEvery(l, end-2, pitch), f.ReadEvery(l, end-1, pitch)
	before0, before1 := f.WriteEvery(l, first-2, pitch), f.WriteEvery(l, first-1, pitch)
	after0, after1 := f.WriteEvery(l, end, pitch), f.WriteEvery(l, end+1, pitch)
	for j := range l.Run() {
		at := j * pitch
		before0[at], before1[at] = east0[at], east1[at]
		after0[at], after1[at] = west0[at], west1[at]
	}
}

// reflect copies the rows inside each wall to the ghosts beyond it.
func (g *grid) reflect(t *gomp.Thread, h halo, k int) {
	sign, onWall := 1.0, 0
	if h.through {
		sign, onWall = -1, 1
	}
	for r := range h.rows {
		l := t.Loop(g.nx)
		south, beyondSouth := h.of.Read(l, g.at(0, r+onWall, k)), h.of.Write(l, g.at(0, -1-r, k))
		north, beyondNorth := h.of.Read(l, g.at(0, g.ny-1-r, k)), h.of.Write(l, g.at(0, g.ny+r+onWall, k))
		for i := range l.Run() {
			beyondSouth[i], beyondNorth[i] = sign*south[i], sign*north[i]
		}
	}
}
