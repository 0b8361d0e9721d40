package roms

import (
	"math"

	"github.com/swrun/swrun/gomp"
)

const (
	airDensity    = 1.25    // kg/m³
	airHeat       = 1005.0  // J/(kg K)
	waterHeat     = 3990.0  // J/(kg K)
	vaporisation  = 2.5e6   // J/kg
	emission      = 5.5e-8  // Stefan and Boltzmann's constant times the sea's emissivity
	kelvin        = 273.15  // at 0 °C
	precipitation = 2.5e-05 // kg/(m² s)
)

// bulkFlux finds what the air gives to the sea, on the MPE, and keeps the account of it.
func (m *model) bulkFlux() {
	m.host.Serial("bulk_flux", func(t *gomp.Thread) {
		var heatIn, saltIn float64
		for j := range m.ny {
			_, north := m.position(0, j)
			air := westerlies(north)
			l, column, top := t.Loop(m.nx), m.at(0, j, 0), m.at(0, j, m.nz-1)
			u := m.velocity[x].ReadN(l, top, m.nx+1)
			vSouth, vNorth := m.velocity[y].Read(l, top), m.velocity[y].Read(l, top+m.pitch)
			temp, salt := m.temp.value.Read(l, top), m.salt.value.Read(l, top)
			stressX, stressY := m.stress[x].Write(l, column), m.stress[y].Write(l, column)
			heating, salting := m.temp.inflow.Write(l, column), m.salt.inflow.Write(l, column)
			for i := range l.Run() {
				f := air.over(temp[i], 0.5*(u[i]+u[i+1]), 0.5*(vSouth[i]+vNorth[i]))
				stressX[i], stressY[i] = f.stressX*(1/rho0), f.stressY*(1/rho0)
				heating[i] = f.heat * (1 / (rho0 * waterHeat))
				salting[i] = salt[i] * (f.evaporation - precipitation) * (1 / rho0)
				heatIn += heating[i]
				saltIn += salting[i]
			}
		}
		m.totals.Set(t, heatGiven, m.totals.Get(t, heatGiven)+m.dt*heatIn)
		m.totals.Set(t, saltGiven, m.totals.Get(t, saltGiven)+m.dt*saltIn)
	})
}

// airSea holds the fluxes through a square metre of surface.
type airSea struct{ stressX, stressY, heat, evaporation float64 }

// over applies bulk formulas to a sea of this temperature and velocity. Drag grows
// with the wind, and every exchange grows when the sea warms the air from below.
func (w weather) over(temp, u, v float64) airSea {
	const gust, height = 0.5, 10
	du, dv := w.windX-u, w.windY-v
	squared := du*du + dv*dv + gust*gust
	speed := math.Sqrt(squared)

	richardson := gravity * height / kelvin * (w.temp - temp) / squared
	stirring := airDensity * math.Sqrt(1-16*min(richardson, 0)) / (1 + 10*max(richardson, 0))
	drag := stirring * (2.7e-3 + speed*(1.42e-4+speed*7.64e-5))
	exchange := stirring * 1.15e-3 * speed

	saturated := 0.98 * 3.8e-3 * math.Exp(17.27*temp/(temp+237.3))
	evaporation := exchange * (saturated - w.humidity)
	glow := (temp + kelvin) * (temp + kelvin)
	heat := w.heating - emission*glow*glow + exchange*airHeat*(w.temp-temp) - vaporisation*evaporation
	return airSea{drag * du, drag * dv, heat, evaporation}
}
