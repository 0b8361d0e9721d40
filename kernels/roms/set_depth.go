package roms

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// Columns much shallower than criticalDepth have even layers. Deeper ones follow the stretching.
const criticalDepth = 200.0

// newStretching gives the floor of each layer, and then the surface, as a
// fraction of a deep column. Layers are thinnest at the top.
func newStretching(owner mem.Owner, nz int) field {
	const theta = 5
	f := mem.New[float64](owner, "stretching", nz+1)
	for k := range nz + 1 {
		sigma := float64(k)/float64(nz) - 1
		f.Host()[k] = (1 - math.Cosh(theta*sigma)) / (math.Cosh(theta) - 1)
	}
	return f
}

// A layer is one level of the terrain-following coordinate, as fractions of a
// column: if its layers were even, and if they were fully stretched.
type layer struct {
	evenThickness, evenCentre, thickness, centre float64
}

func newLayer(k, nz int, floor, ceiling float64) layer {
	even := 1 / float64(nz)
	return layer{even, (float64(k)+0.5)*even - 1, ceiling - floor, 0.5 * (floor + ceiling)}
}

// in places the layer in a column.
func (s layer) in(bottom, zeta float64) (hz, z float64) {
	scale := (bottom + zeta) / (bottom + criticalDepth)
	return scale * (criticalDepth*s.evenThickness + bottom*s.thickness),
		zeta + scale*(criticalDepth*s.evenCentre+bottom*s.centre)
}

// setDepth spreads the layers between the bottom and the new surface.
func (m *model) setDepth() {
	m.hz, m.hzOld = m.hzOld, m.hz
	m.host.Target("set_depth", func(t *gomp.Thread) {
		m.tiles(t, func(p tile) {
			for k := range m.nz {
				s := newLayer(k, m.nz, m.stretching.Get(t, k), m.stretching.Get(t, k+1))
				for j := p.south; j < p.north; j++ {
					l, column, at := t.Loop(p.n), m.at(p.i, j, 0), m.at(p.i, j, k)
					bottom, zeta := m.bottom.Read(l, column), m.mean.zeta.Read(l, column)
					hz, z := m.hz.Write(l, at), m.z.Write(l, at)
					for i := range l.Run() {
						hz[i], z[i] = s.in(bottom[i], zeta[i])
					}
				}
			}
		})
	})
}
