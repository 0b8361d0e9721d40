package cesm

import (
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)

// Vertical diffusivities, in m2/s.
const (
	backgroundMixing = 2e-5
	convectiveMixing = 1.0
)

// findDiffusivity marks where water lies on lighter water, for it to be mixed quickly there.
func (o *ocean) findDiffusivity() {
	o.launch("ocean_density", o.findDiffusivityByHand, func(t *gomp.Thread) {
		t.For(0, o.blocks, func(block int) {
			for k := range layers - 1 {
				pressure := o.layerPressure.Get(t, k)
				l, at := t.Loop(blockWidth), block*blockVolume+k*blockWidth
				water, wet := lendLayers(l, o.temperature, o.salinity, at), o.wetLayers.Read(l, block*blockWidth)
				out := o.diffusivity.Write(l, at)
				for i := range l.Run() {
					out[i] = water.diffusivity(i, pressure, k+1 < int(wet[i]))
				}
			}
		}, gomp.NoWait)
	})
}

// layerPair is a layer of a block, and the one beneath it.
type layerPair struct{ upperTemp, upperSalt, lowerTemp, lowerSalt []float64 }

func lendLayers(l *mem.Loop, temp, salt *mem.Array[float64], at int) layerPair {
	return layerPair{temp.Read(l, at), salt.Read(l, at), temp.Read(l, at+blockWidth), salt.Read(l, at+blockWidth)}
}

// diffusivity compares the two waters of column i at the pressure where they meet.
// It is 0 unless the lower one is wet, for nothing passes through the sea floor.
func (w *layerPair) diffusivity(i int, pressure float64, wet bool) float64 {
	mixing := backgroundMixing
	if seaDensity(w.upperSalt[i], w.upperTemp[i], pressure) > seaDensity(w.lowerSalt[i], w.lowerTemp[i], pressure) {
		mixing = convectiveMixing
	}
	if !wet {
		mixing = 0
	}
	return mixing
}

// seaDensity is in kg/m3, from salinity, potential temperature and pressure in
// dbar, by McDougall, Jackett, Wright and Feistel (2003).
func seaDensity(s, t, p float64) float64 {
	t2 := t * t
	numerator := 9.99843699e+2 + t*(7.35212840+t*(-5.45928211e-2+t*3.98476704e-4)) +
		s*(2.96938239-7.23268813e-3*t+2.12382341e-3*s) +
		p*(1.04004591e-2+1.03970529e-7*t2+5.18761880e-6*s-p*(3.24041825e-8+1.23869360e-11*t2))
	denominator := 1 + t*(7.28606739e-3+t*(-4.60835542e-5+t*(3.68390573e-7+t*1.80809186e-10))) +
		s*(2.14691708e-3-t*(9.27062484e-6+1.78343643e-10*t2)+math.Sqrt(s)*(4.76534122e-6+1.63410736e-9*t2)) +
		p*(5.30848875e-6-p*t*(3.03175128e-16*t2+1.27934137e-17*p))
	return numerator / denominator
}
