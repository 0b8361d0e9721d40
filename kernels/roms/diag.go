package roms

import "github.com/swrun/swrun/gomp"

// The elements of model.totals. Sums over the basin leave out the area of a cell.
const (
	volume = iota
	heatHeld
	saltHeld
	heatGiven // by the air, since the start
	saltGiven
	energy  // kinetic
	fastest // squared speed
	totalCount
)

// diag sums over the basin, on the MPE. Each row is summed apart, to keep rounding small.
func (m *model) diag() {
	m.host.Serial("diag", func(t *gomp.Thread) {
		var water, heat, salt, motion, peak float64
		for k := range m.nz {
			for j := range m.ny {
				l, at := t.Loop(m.nx), m.at(0, j, k)
				hz, temp, salinity := m.hz.Read(l, at), m.temp.value.Read(l, at), m.salt.value.Read(l, at)
				u, v := m.velocity[x].Read(l, at), m.velocity[y].Read(l, at)
				var rowWater, rowHeat, rowSalt float64
				for i := range l.Run() {
					squared := u[i]*u[i] + v[i]*v[i]
					rowWater += hz[i]
					rowHeat += hz[i] * temp[i]
					rowSalt += hz[i] * salinity[i]
					motion += hz[i] * squared
					peak = max(peak, squared)
				}
				water, heat, salt = water+rowWater, heat+rowHeat, salt+rowSalt
			}
		}
		m.totals.Set(t, volume, water)
		m.totals.Set(t, heatHeld, heat)
		m.totals.Set(t, saltHeld, salt)
		m.totals.Set(t, energy, 0.5*motion)
		m.totals.Set(t, fastest, peak)
	})
}
