package roms

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

const (
	criticalRichardson = 0.3  // the bulk value at the base of the boundary layer
	unresolvedShear    = 4.5  // makes convection entrain a fifth of the surface's buoyancy flux
	shearRichardson    = 0.7  // the gradient value below which shear mixes the interior
	shearMixing        = 5e-3 // m²/s, like the next three
	convectiveMixing   = 0.1
	waveViscosity      = 1e-4
	waveDiffusivity    = 1e-5
)

// lmdVmix sets the vertical viscosity and diffusivity by a K-profile scheme. The
// work of a column depends on its water and its weather.
func (m *model) lmdVmix() {
	m.host.Target("lmd_vmix", func(t *gomp.Thread) {
		c := mixer{
			model: m, t: t,
			friction: scratch(t, "friction", 1), stability: scratch(t, "stability", 1),
			lighter: scratch(t, "lighter", 1), excess: scratch(t, "excess", 1),
		}
		m.strips(t, func(i, j, n int) {
			c.column, c.n = m.at(i, j, 0), n
			c.surface()
			for k, open := m.nz-2, n; k >= 0 && open > 0; k-- {
				open -= c.deepen(k)
			}
			c.limit(math.Abs(m.coriolis(x, j)))
			for k := 1; k < m.nz; k++ {
				c.profile(k)
			}
		})
	})
}

// A mixer works on n columns side by side.
type mixer struct {
	*model
	t         *gomp.Thread
	column, n int

	friction, stability field // of each column's turbulence
	lighter             field // the top cell's buoyancy over that at the depth reached
	excess              field // positive once the bulk Richardson number has passed its critical value
}

// surface finds each column's turbulence, and starts the search at the top cell.
func (c *mixer) surface() {
	l, top := c.t.Loop(c.n), c.column+(c.nz-1)*c.plane
	east, north := c.stress[x].Read(l, c.column), c.stress[y].Read(l, c.column)
	heating, salting := c.temp.inflow.Read(l, c.column), c.salt.inflow.Read(l, c.column)
	temp, salt, hz := c.temp.value.Read(l, top), c.salt.value.Read(l, top), c.hz.Read(l, top)
	friction, stability := c.friction.Write(l, 0), c.stability.Write(l, 0)
	depth, lighter, excess := c.boundaryLayer.Write(l, c.column), c.lighter.Write(l, 0), c.excess.Write(l, 0)
	for i := range l.Run() {
		const calm = 1e-5
		u := max(math.Sqrt(math.Sqrt(east[i]*east[i]+north[i]*north[i])), calm)
		byTemp, bySalt := densitySlopes(temp[i], salt[i])
		buoyancyGain := -gravity / rho0 * (byTemp*heating[i] + bySalt*salting[i])
		friction[i], stability[i] = u, karman*buoyancyGain/(u*u*u)
		depth[i], lighter[i], excess[i] = 0.5*hz[i], 0, 0
	}
}

// deepen takes each boundary layer that is still open down to level k, and
// returns how many of them end on the way.
func (c *mixer) deepen(k int) (ended int) {
	t, at := c.t, c.column+k*c.plane
	l := t.Loop(c.n)
	shear := c.lendShear(l, c.column+(c.nz-1)*c.plane, at)
	zeta, z, n2 := c.mean.zeta.Read(l, c.column), c.z.Read(l, at), c.n2.Read(l, at+c.plane)
	friction, stability := c.friction.Read(l, 0), c.stability.Read(l, 0)
	depth, lighter, excess := c.boundaryLayer.Update(l, c.column), c.lighter.Update(l, 0), c.excess.Update(l, 0)
	for i := range l.Run() {
		if excess[i] <= 0 {
			t.Count()
			d, s := zeta[i]-z[i], turbulence{friction[i], stability[i]}
			lighter[i] += n2[i] * (d - depth[i])
			eddies := unresolvedShear * d * math.Sqrt(max(n2[i], 0)) * s.tracerScale(t, s.zeta(d, d))
			e := lighter[i]*d - criticalRichardson*(shear.squared(i)+eddies)
			if e > 0 {
				t.Count()
				d += (depth[i] - d) * e / (e - excess[i])
				ended++
			}
			depth[i], excess[i] = d, e
		}
	}
	return ended
}

// limit keeps a stable boundary layer within the Ekman and Monin-Obukhov depths.
func (c *mixer) limit(f float64) {
	t, ekman := c.t, 0.7/f
	l := t.Loop(c.n)
	friction, stability := c.friction.Read(l, 0), c.stability.Read(l, 0)
	depth := c.boundaryLayer.Update(l, c.column)
	for i := range l.Run() {
		if stability[i] > 0 {
			t.Count()
			depth[i] = min(depth[i], ekman*friction[i], 1/stability[i])
		}
	}
}

// profile sets the mixing at the floor of level k.
func (c *mixer) profile(k int) {
	t, at := c.t, c.column+k*c.plane
	l := t.Loop(c.n)
	shear := c.lendShear(l, at, at-c.plane)
	zeta, depth := c.mean.zeta.Read(l, c.column), c.boundaryLayer.Read(l, c.column)
	z, zBelow, hz, n2 := c.z.Read(l, at), c.z.Read(l, at-c.plane), c.hz.Read(l, at), c.n2.Read(l, at)
	friction, stability := c.friction.Read(l, 0), c.stability.Read(l, 0)
	viscosity, diffusivity := c.mixUV.Write(l, at), c.mixTemp.Write(l, at)
	for i := range l.Run() {
		interior := interiorMixing(n2[i], shear.squared(i), z[i]-zBelow[i])
		momentum, tracers := interior+waveViscosity, interior+waveDiffusivity
		if d := zeta[i] - z[i] + 0.5*hz[i]; d < depth[i] {
			t.Count()
			s, rest := turbulence{friction[i], stability[i]}, 1-d/depth[i]
			length, stable := d*rest*rest, s.zeta(d, depth[i])
			momentum = max(momentum, length*s.momentumScale(t, stable))
			tracers = max(tracers, length*s.tracerScale(t, stable))
		}
		viscosity[i], diffusivity[i] = momentum, tracers
	}
}

// interiorMixing comes from shear and from overturning, between cells dz apart.
func interiorMixing(n2, shearSquared, dz float64) float64 {
	const still = 1e-20
	r := min(max(n2, 0)*dz*dz/(shearRichardson*shearSquared+still), 1)
	fade := 1 - r*r
	mixing := shearMixing * fade * fade * fade
	if n2 < 0 {
		mixing += convectiveMixing
	}
	return mixing
}

// A shearRow holds the velocities round the cells of two levels.
type shearRow struct{ u, south, north, uBelow, southBelow, northBelow []float64 }

func (c *mixer) lendShear(l *mem.Loop, upper, lower int) shearRow {
	u, v := c.velocity[x], c.velocity[y]
	return shearRow{
		u.ReadN(l, upper, c.n+1), v.Read(l, upper), v.Read(l, upper+c.pitch),
		u.ReadN(l, lower, c.n+1), v.Read(l, lower), v.Read(l, lower+c.pitch),
	}
}

// squared is the squared difference in velocity between the two cell centres.
func (r *shearRow) squared(i int) float64 {
	du := r.u[i] + r.u[i+1] - r.uBelow[i] - r.uBelow[i+1]
	dv := r.south[i] + r.north[i] - r.southBelow[i] - r.northBelow[i]
	return 0.25 * (du*du + dv*dv)
}
