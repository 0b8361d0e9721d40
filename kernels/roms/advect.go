package roms

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// centred is the fourth-order value on the face between cells b and c.
func centred(a, b, c, d float64) float64 { return 7.0/12*(b+c) - 1.0/12*(a+d) }

// upwind is the third-order flux through that face: the centred one, with a
// diffusion of the shortest waves that grows with the flow.
func upwind(flow, a, b, c, d float64) float64 {
	return flow*centred(a, b, c, d) + math.Abs(flow)*(1.0/12*(d-a)-0.25*(c-b))
}

// An advector carries tracers and momentum alike. It keeps each face's flux for
// the cell on the other side, so what one cell loses the next gains, exactly.
type advector struct {
	*model
	t *gomp.Thread

	west, south, floor field // fluxes into a row's cells; floor has every row of the tile
	averaged           field // a row for each direction of flow
	gain               field // the sum of the fluxes into each cell of a row
}

func (m *model) newAdvector(t *gomp.Thread) *advector {
	return &advector{
		model: m, t: t,
		west: scratch(t, "west", 1), south: scratch(t, "south", 1),
		floor:    scratch(t, "floor", m.tileRows(t.Threads())),
		averaged: scratch(t, "averaged", 3), gain: scratch(t, "gain", 1),
	}
}

// carry goes through a tile of q from the bottom up, and calls use whenever gain
// holds a row. The cells of a velocity lie half a stagger behind those of a tracer.
func (a *advector) carry(q field, stagger int, p tile, use func(j, k int)) {
	for k := range a.nz {
		a.upwindRow(a.south, q, y, stagger, a.at(p.i, p.south, k), p.n)
		for j := p.south; j < p.north; j++ {
			at, floor := a.at(p.i, j, k), (j-p.south)*scratchPitch
			if k == 0 {
				clearRow(a.t, a.floor, floor, p.n)
			}
			a.upwindRow(a.west, q, x, stagger, at, p.n+1)
			a.gather(q, stagger, at, k, floor, p.n)
			use(j, k)
		}
	}
}

// upwindRow finds the fluxes into n cells from behind.
func (a *advector) upwindRow(dst, q field, along axis, stagger, at, n int) {
	through, s := a.through(a.flow[along], int(along), stagger, at, n), a.stride(along)
	l := a.t.Loop(n)
	flow, flux := through.read(l), dst.Write(l, 0)
	far, behind := lendSides(l, q, at-s, s, n)
	here, ahead := lendSides(l, q, at+s, s, n)
	for i := range l.Run() {
		flux[i] = upwind(flow[i], far[i], behind[i], here[i], ahead[i])
	}
}

// gather finds the fluxes through the north faces and ceilings of a row, and sums all six.
func (a *advector) gather(q field, stagger, at, k, floorAt, n int) {
	northward := a.through(a.flow[y], 1, stagger, at+a.pitch, n)
	upward := a.through(a.omega, 2, stagger, at+a.plane, n)
	l := a.t.Loop(n)
	v, w, here := northward.read(l), upward.read(l), q.Read(l, at)
	behind, ahead, further := q.Read(l, at-a.pitch), q.Read(l, at+a.pitch), q.Read(l, at+2*a.pitch)
	below, above, higher := q.Read(l, at+a.level(k, -1)), q.Read(l, at+a.level(k, 1)), q.Read(l, at+a.level(k, 2))
	west, south, floor := a.west.ReadN(l, 0, n+1), a.south.Update(l, 0), a.floor.Update(l, floorAt)
	gain := a.gain.Write(l, 0)
	for i := range l.Run() {
		north := upwind(v[i], behind[i], here[i], ahead[i], further[i])
		ceiling := w[i] * centred(below[i], here[i], above[i], higher[i])
		gain[i] = (west[i] - west[i+1]) + (south[i] - north) + (floor[i] - ceiling)
		south[i], floor[i] = north, ceiling
	}
}

// A row is where some consecutive elements start.
type row struct {
	of field
	at int
}

func (r row) read(l *mem.Loop) []float64 { return r.of.Read(l, r.at) }

// through finds the flow through n faces. A staggered cell straddles two of the
// grid's own, and gets the mean of their flows.
func (a *advector) through(flow field, direction, stagger, at, n int) row {
	if stagger == 0 {
		return row{flow, at}
	}
	mean := row{a.averaged, direction * scratchPitch}
	toFaces(a.t, mean.of, mean.at, flow, at, stagger, n)
	return mean
}
