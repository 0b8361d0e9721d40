package roms

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// rhoEOS finds the density of each cell, and the stratification between it and the one below.
func (m *model) rhoEOS() {
	e := eos{temp: m.temp.value, salt: m.salt.value, z: m.z, rho: m.rho, n2: m.n2}
	plain := func(t *gomp.Thread) {
		e := e
		e.below = scratch(t, "below", parcelRows)
		m.strips(t, func(i, j, n int) { e.columns(t, m.at(i, j, 0), m.plane, m.nz, n) })
	}
	if m.handWritten {
		m.host.Spawn("rho_eos", e.athread(&m.grid), plain)
		return
	}
	m.host.Target("rho_eos", plain)
}

// eos names the kernel's fields, in main memory or in LDM.
type eos struct {
	temp, salt, z field
	rho, n2       field
	below         field // the level below: a row for each number of a parcel, and one for its height
}

const parcelRows = 5

func (e *eos) columns(t *gomp.Thread, at, plane, nz, n int) {
	l := t.Loop(n)
	r := e.lend(l, at, n)
	for i := range l.Run() {
		r.lowest(i)
	}
	for k := 1; k < nz; k++ {
		l := t.Loop(n)
		r := e.lend(l, at+k*plane, n)
		for i := range l.Run() {
			r.higher(i)
		}
	}
}

// An eosRow is one level of some columns. Both styles of the kernel compute through it.
type eosRow struct {
	temp, salt, z, rho, n2      []float64
	surface, k0, k1, k2, zBelow []float64
}

func (e *eos) lend(l *mem.Loop, at, n int) eosRow {
	below := e.below.UpdateN(l, 0, parcelRows*n)
	return eosRow{
		e.temp.Read(l, at), e.salt.Read(l, at), e.z.Read(l, at), e.rho.Write(l, at), e.n2.Write(l, at),
		below, below[n:], below[2*n:], below[3*n:], below[4*n:],
	}
}

func (r *eosRow) lowest(i int) {
	r.n2[i] = 0
	r.keep(i, newParcel(r.temp[i], r.salt[i]))
}

// higher compares two parcels at one height, for compression alone makes no water stable.
func (r *eosRow) higher(i int) {
	here := newParcel(r.temp[i], r.salt[i])
	below := parcel{r.surface[i], r.k0[i], r.k1[i], r.k2[i]}
	between := 0.5 * (r.z[i] + r.zBelow[i])
	r.n2[i] = gravity / rho0 * (below.density(between) - here.density(between)) / (r.z[i] - r.zBelow[i])
	r.keep(i, here)
}

func (r *eosRow) keep(i int, p parcel) {
	r.rho[i] = p.density(r.z[i]) - rho0
	r.surface[i], r.k0[i], r.k1[i], r.k2[i], r.zBelow[i] = p.surface, p.k0, p.k1, p.k2, r.z[i]
}
