package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// bottomDrag slows the currents by a factor of e in ten days.
const bottomDrag = 1 / (10 * 86400.0)

// flow is the ocean's barotropic mode, on POP's B grid: the height of the
// surface at the cells' centres, and all else at their corners.
type flow struct {
	height                  *mem.Array[float64]
	u, v                    *mem.Array[float64]
	depth                   *mem.Array[float64] // the least of the four cells', so 0 on a coast
	stressEast, stressNorth *mem.Array[float64] // of the wind, in N/m2

	rows   *mem.Array[float64] // for each row of corners: its dx, its dy and its Coriolis parameter
	solver *solver
}

const rowFacts = 3

func newFlow(l launcher, g grid, cellDepth func(i, j int) float64) flow {
	f := flow{
		height:      g.newField(l.h, "sea height"),
		u:           g.newField(l.h, "current east"),
		v:           g.newField(l.h, "current north"),
		depth:       g.newField(l.h, "depth"),
		stressEast:  g.newField(l.h, "stress east"),
		stressNorth: g.newField(l.h, "stress north"),
		rows:        mem.New[float64](l.h, "rows", (g.ny+1)*rowFacts),
	}
	for j := -1; j < g.ny; j++ {
		lat := g.latitude(float64(j + 1))
		dx, dy := g.spacing(lat)
		copy(f.rows.Host()[(j+1)*rowFacts:], []float64{dx, dy, 2 * earthSpin * math.Sin(lat)})
	}
	for j := range g.ny - 1 {
		for i := -1; i <= g.nx; i++ {
			west, east := (i+g.nx)%g.nx, (i+1)%g.nx
			f.depth.Host()[g.row(j)+i] = min(cellDepth(west, j), cellDepth(east, j),
				cellDepth(west, j+1), cellDepth(east, j+1))
		}
	}
	f.solver = newSolver(l, g, f.depth.Host())
	return f
}

func (f *flow) cornerRow(t *gomp.Thread, j int) (dx, dy, coriolis float64) {
	at := (j + 1) * rowFacts
	return f.rows.Get(t, at), f.rows.Get(t, at+1), f.rows.Get(t, at+2)
}

// advanceFlow steps the currents under the old surface, solves for the rise of
// the surface, and corrects the currents for it. So gravity waves do not limit dt.
func (o *ocean) advanceFlow() {
	o.eachRow(o.accelerate)
	o.updateHalos(o.h, o.u, o.v)
	o.eachRow(o.findInflow)
	o.solver.solve()
	o.updateHalos(o.h, o.solver.rise)
	o.eachRow(o.correct)
	o.updateHalos(o.h, o.height)
}

func (o *ocean) eachRow(kernel func(t *gomp.Thread, j int)) {
	o.h.Target("ocean_flow", func(t *gomp.Thread) {
		t.For(0, o.ny, func(j int) { kernel(t, j) }, gomp.NoWait)
	})
}

// fall is how far a surface drops eastward and northward across corner i, given the rows on either side.
func fall(south, north []float64, i int) (eastward, northward float64) {
	return 0.5 * (south[i] + north[i] - south[i+1] - north[i+1]), 0.5 * (south[i] + south[i+1] - north[i] - north[i+1])
}

// accelerate takes the Coriolis force and the drag implicitly.
func (o *ocean) accelerate(t *gomp.Thread, j int) {
	dx, dy, coriolis := o.cornerRow(t, j)
	pullEast, pullNorth := gravity*o.dt/dx, gravity*o.dt/dy
	brake, turn := 1+o.dt*bottomDrag, o.dt*coriolis
	scale := 1 / (brake*brake + turn*turn)
	l, at := t.Loop(o.nx), o.row(j)
	south, north := o.height.ReadN(l, at, o.nx+1), o.height.ReadN(l, at+o.pitch(), o.nx+1)
	depth, stressEast, stressNorth := o.depth.Read(l, at), o.stressEast.Read(l, at), o.stressNorth.Read(l, at)
	u, v := o.u.Update(l, at), o.v.Update(l, at)
	for i := range l.Run() {
		eastward, northward := fall(south, north, i)
		perMass := o.dt / (waterDensity * max(depth[i], 1))
		pushedU := u[i] + pullEast*eastward + perMass*stressEast[i]
		pushedV := v[i] + pullNorth*northward + perMass*stressNorth[i]
		if depth[i] > 0 {
			u[i], v[i] = scale*(brake*pushedU+turn*pushedV), scale*(brake*pushedV-turn*pushedU)
		}
	}
}

// findInflow sets the solver's right-hand side: the volume that the currents would bring each cell in dt.
func (o *ocean) findInflow(t *gomp.Thread, j int) {
	dxSouth, dy, _ := o.cornerRow(t, j-1)
	dxNorth, _, _ := o.cornerRow(t, j)
	l := t.Loop(o.nx)
	south, north, inflow := o.lendCorners(l, j-1), o.lendCorners(l, j), o.solver.inflow.Write(l, o.row(j))
	for i := range l.Run() {
		eastward := south.east(i) + north.east(i) - south.east(i+1) - north.east(i+1)
		northward := dxSouth*(south.north(i)+south.north(i+1)) - dxNorth*(north.north(i)+north.north(i+1))
		inflow[i] = 0.5 * o.dt * (dy*eastward + northward)
	}
}

// corners is a row of them, from the ghost in the west.
type corners struct{ depth, u, v []float64 }

func (o *ocean) lendCorners(l *mem.Loop, j int) corners {
	at, n := o.row(j)-1, o.nx+1
	return corners{o.depth.ReadN(l, at, n), o.u.ReadN(l, at, n), o.v.ReadN(l, at, n)}
}

func (c *corners) east(i int) float64  { return c.depth[i] * c.u[i] }
func (c *corners) north(i int) float64 { return c.depth[i] * c.v[i] }

func (o *ocean) correct(t *gomp.Thread, j int) {
	dx, dy, _ := o.cornerRow(t, j)
	pullEast, pullNorth := gravity*o.dt/dx, gravity*o.dt/dy
	l, at := t.Loop(o.nx), o.row(j)
	south, north := o.solver.rise.ReadN(l, at, o.nx+1), o.solver.rise.ReadN(l, at+o.pitch(), o.nx+1)
	depth, height, u, v := o.depth.Read(l, at), o.height.Update(l, at), o.u.Update(l, at), o.v.Update(l, at)
	for i := range l.Run() {
		height[i] += south[i]
		eastward, northward := fall(south, north, i)
		if depth[i] > 0 {
			u[i] += pullEast * eastward
			v[i] += pullNorth * northward
		}
	}
}
