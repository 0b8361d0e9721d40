package roms

// start fills the basin with water at rest, under the surface that mean.zeta holds.
// Like reading an input file, it is no part of the timed run.
func (m *model) start(w water) {
	bottom, zeta, stretching := m.bottom.Host(), m.mean.zeta.Host(), m.stretching.Host()
	hz, hzOld, z := m.hz.Host(), m.hzOld.Host(), m.z.Host()
	temp, salt := m.temp.value.Host(), m.salt.value.Host()
	m.everyColumn(func(at int, east, north float64) {
		bottom[at] = m.depth(east, north)
		for k := range m.nz {
			cell := at + k*m.plane
			hz[cell], z[cell] = newLayer(k, m.nz, stretching[k], stretching[k+1]).in(bottom[at], zeta[at])
			hzOld[cell] = hz[cell]
			temp[cell], salt[cell] = w(east, north, z[cell])
		}
	})
}

// everyColumn visits the basin and its ghosts. A ghost gets the position of the
// column that it stands for.
func (g *grid) everyColumn(visit func(at int, east, north float64)) {
	for j := -ghosts; j < g.ny+ghosts; j++ {
		inside := min(max(j, -1-j), 2*g.ny-1-j)
		beyond := ghosts
		if inside != j {
			beyond = 0 // no stencil reaches the corners
		}
		for i := -beyond; i < g.nx+beyond; i++ {
			east, north := g.position((i+g.nx)%g.nx, inside)
			visit(g.at(i, j, 0), east, north)
		}
	}
}
