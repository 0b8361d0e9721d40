package roms

import (
	"testing"

	"gonum.org/v1/gonum/diff/fd"
)

func derivative(f func(float64) float64, at float64) float64 {
	return fd.Derivative(f, at, &fd.Settings{Formula: fd.Central, Step: 1e-3})
}

func TestSeawaterHasThePublishedCheckValues(t *testing.T) {
	const temp, salt, z = 3, 35.5, -5000
	p := newParcel(temp, salt)
	rho := p.density(z)
	near(t, "density", rho, 1050.3639165364, 1e-10)
	near(t, "density at the surface", p.surface, 1028.2845117925, 1e-10)
	near(t, "bulk modulus", p.modulus(z), 23786.056026320, 1e-9)

	byTemp := derivative(func(v float64) float64 { return newParcel(v, salt).density(z) }, temp)
	bySalt := derivative(func(v float64) float64 { return newParcel(temp, v).density(z) }, salt)
	near(t, "thermal expansion", -byTemp/rho, 2.1014611551470e-4, 1e-12)
	near(t, "saline contraction", bySalt/rho, 7.2575037309946e-4, 1e-12)
	near(t, "compressibility", -derivative(p.density, z)/rho, 3.9684764511766e-6, 1e-12)
}

func TestDensitySlopesMatchFiniteDifferences(t *testing.T) {
	for _, w := range [][2]float64{{-1, 34}, {12, 35}, {28, 20}} {
		temp, salt := w[0], w[1]
		byTemp, bySalt := densitySlopes(temp, salt)
		near(t, "by temperature", byTemp,
			derivative(func(v float64) float64 { return newParcel(v, salt).surface }, temp), 1e-8)
		near(t, "by salinity", bySalt,
			derivative(func(v float64) float64 { return newParcel(temp, v).surface }, salt), 1e-8)
	}
}
