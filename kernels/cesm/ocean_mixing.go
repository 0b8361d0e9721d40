package cesm

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// mixColumns diffuses heat and salt implicitly, and takes in the surface fluxes.
// Both share one tridiagonal matrix, which is swept for a block of columns at once.
func (o *ocean) mixColumns() {
	o.h.Target("ocean_mixing", func(t *gomp.Thread) {
		s := sweep{
			drag:    gomp.Private[float64](t, "drag", blockWidth),
			heatIn:  gomp.Private[float64](t, "heat from above", blockWidth),
			saltIn:  gomp.Private[float64](t, "salt from above", blockWidth),
			follows: gomp.Private[float64](t, "follows", blockVolume),
		}
		t.For(0, o.blocks, func(block int) {
			o.enterSurface(t, s, block)
			for k := range layers {
				o.eliminate(t, s, block, k)
			}
			for k := layers - 2; k >= 0; k-- {
				o.substitute(t, s, block, k)
			}
		}, gomp.NoWait)
	})
}

// sweep is a thread's scratch. On the way down, all that a layer knows of those
// above is that it will get heatIn, less drag times its own new temperature.
type sweep struct {
	drag, heatIn, saltIn *mem.Array[float64]
	follows              *mem.Array[float64] // how much of the next layer's new value each layer takes on
}

func (o *ocean) enterSurface(t *gomp.Thread, s sweep, block int) {
	l := t.Loop(blockWidth)
	heating, salting := o.heating.Read(l, block*blockWidth), o.salting.Read(l, block*blockWidth)
	drag, heatIn, saltIn := s.drag.Write(l, 0), s.heatIn.Write(l, 0), s.saltIn.Write(l, 0)
	for i := range l.Run() {
		drag[i], heatIn[i], saltIn[i] = 0, o.dt*heating[i], o.dt*salting[i]
	}
}

func (o *ocean) eliminate(t *gomp.Thread, s sweep, block, k int) {
	dz := o.layerThickness.Get(t, k)
	perGap := 2 * o.dt / (dz + o.layerThickness.Get(t, min(k+1, layers-1)))
	l, at := t.Loop(blockWidth), block*blockVolume+k*blockWidth
	diffusivity, temp, salt := o.diffusivity.Read(l, at), o.temperature.Update(l, at), o.salinity.Update(l, at)
	drag, heatIn, saltIn := s.drag.Update(l, 0), s.heatIn.Update(l, 0), s.saltIn.Update(l, 0)
	follows := s.follows.Write(l, k*blockWidth)
	for i := range l.Run() {
		link := diffusivity[i] * perGap
		perPivot := 1 / (dz + drag[i] + link)
		follows[i] = link * perPivot
		temp[i], salt[i] = (dz*temp[i]+heatIn[i])*perPivot, (dz*salt[i]+saltIn[i])*perPivot
		drag[i], heatIn[i], saltIn[i] = (dz+drag[i])*follows[i], link*temp[i], link*salt[i]
	}
}

func (o *ocean) substitute(t *gomp.Thread, s sweep, block, k int) {
	l, at := t.Loop(blockWidth), block*blockVolume+k*blockWidth
	tempBelow, saltBelow := o.temperature.Read(l, at+blockWidth), o.salinity.Read(l, at+blockWidth)
	temp, salt, follows := o.temperature.Update(l, at), o.salinity.Update(l, at), s.follows.Read(l, k*blockWidth)
	for i := range l.Run() {
		temp[i] += follows[i] * tempBelow[i]
		salt[i] += follows[i] * saltBelow[i]
	}
}
