package roms

import "math"

// A parcel of seawater, by the equation of state of Jackett and McDougall (1995,
// J. Atmos. Oceanic Technol. 12, 381-389), in the form that takes height for pressure.
type parcel struct {
	surface    float64 // its density at the surface
	k0, k1, k2 float64 // its secant bulk modulus in bars is k0 - k1 z + k2 z²
}

// The density at the surface is Q(T) + U(T) S + V(T) S^1.5 + W S².
const (
	q0, q1, q2, q3, q4, q5 = 9.99842594e+02, 6.793952e-02, -9.095290e-03, 1.001685e-04, -1.120083e-06, 6.536332e-09
	u0, u1, u2, u3, u4     = 8.24493e-01, -4.08990e-03, 7.64380e-05, -8.24670e-07, 5.38750e-09
	v0, v1, v2             = -5.72466e-03, 1.02270e-04, -1.65460e-06
	w0                     = 4.8314e-04
)

// newParcel takes potential temperature and salinity, and keeps them within the fit's range.
func newParcel(t, s float64) parcel {
	t, s = max(t, -2), max(s, 0)
	root := math.Sqrt(s)

	q := q0 + t*(q1+t*(q2+t*(q3+t*(q4+t*q5))))
	u := u0 + t*(u1+t*(u2+t*(u3+t*u4)))
	v := v0 + t*(v1+t*v2)

	a := 1.909256e+04 + t*(2.098925e+02+t*(-3.041638e+00+t*(-1.852732e-03+t*-1.361629e-05)))
	b := 1.044077e+02 + t*(-6.500517e+00+t*(1.553190e-01+t*2.326469e-04))
	d := -5.587545e+00 + t*(7.390729e-01+t*-1.909078e-02)
	e := 4.721788e-01 + t*(1.028859e-02+t*(-2.512549e-04+t*-5.939910e-07))
	f := -1.571896e-02 + t*(-2.598241e-04+t*7.267926e-06)
	g := 1.045941e-05 + t*(-5.782165e-10+t*1.296821e-07)
	h := -2.595994e-07 + t*(-1.248266e-09+t*-3.508914e-09)

	return parcel{
		surface: q + s*(u+root*v+s*w0),
		k0:      a + s*(b+root*d),
		k1:      e + s*(f+root*2.042967e-03),
		k2:      g + s*h,
	}
}

func (p parcel) modulus(z float64) float64 { return p.k0 - z*(p.k1-z*p.k2) }

// density is the parcel's in-situ density at height z, which is negative under water.
func (p parcel) density(z float64) float64 {
	k := p.modulus(z)
	return p.surface * k / (k + 0.1*z)
}

// densitySlopes differentiates the density at the surface by temperature and by salinity.
func densitySlopes(t, s float64) (byTemp, bySalt float64) {
	t, s = max(t, -2), max(s, 0)
	root := math.Sqrt(s)
	byTemp = q1 + t*(2*q2+t*(3*q3+t*(4*q4+t*(5*q5)))) +
		s*(u1+t*(2*u2+t*(3*u3+t*(4*u4)))+root*(v1+t*(2*v2)))
	bySalt = u0 + t*(u1+t*(u2+t*(u3+t*u4))) + 1.5*root*(v0+t*(v1+t*v2)) + 2*w0*s
	return byTemp, bySalt
}
