package gocost

import (
	"math"
	"strings"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// maxExpandedPower is the largest whole exponent that becomes multiplications.
const maxExpandedPower = 16

// libm prices a function of package math, whose first result is real or not.
func (g *graph) libm(name string, isReal bool, args []*node) *node {
	if fold := foldable(name); fold != nil && args[0].known() {
		return g.float(fold(args[0].number))
	}
	switch name {
	case "NaN":
		return g.float(math.NaN())
	case "Inf":
		if sign, ok := args[0].constant(); ok {
			return g.float(math.Inf(int(sign)))
		}
	case "Min", "Max":
		return g.extreme(strings.ToLower(name), args[0], args[1])
	case "Dim":
		return g.extreme("max", g.difference(args[0], args[1]), g.float(0))
	case "Pow":
		if args[1].known() {
			return g.power(args[0], args[1].number)
		}
	}
	return g.compute(libmKind(name), name, isReal, args...)
}

func libmKind(name string) pipeline.Kind {
	switch name {
	case "Abs", "Copysign", "Signbit", "IsNaN", "IsInf", "Inf":
		return pipeline.Select
	case "Floor", "Ceil", "Trunc", "Round", "RoundToEven", "Modf", "Frexp", "Ldexp",
		"Float64bits", "Float64frombits", "Float32bits", "Float32frombits":
		return pipeline.Convert
	case "FMA":
		return pipeline.FMA
	case "Sqrt":
		return pipeline.Sqrt
	case "Exp", "Exp2", "Expm1", "Pow10":
		return pipeline.Exp
	case "Log", "Log2", "Log10", "Log1p":
		return pipeline.Log
	case "Pow", "Cbrt":
		return pipeline.Pow
	}
	return pipeline.Trig
}

// foldable returns the functions that formulas often apply to a constant.
func foldable(name string) func(float64) float64 {
	switch name {
	case "Abs":
		return math.Abs
	case "Sqrt":
		return math.Sqrt
	case "Cbrt":
		return math.Cbrt
	case "Exp":
		return math.Exp
	case "Log":
		return math.Log
	case "Log10":
		return math.Log10
	case "Sin":
		return math.Sin
	case "Cos":
		return math.Cos
	}
	return nil
}

// power raises x to a constant, by squaring where the exponent is small and whole.
func (g *graph) power(x *node, exponent float64) *node {
	size := math.Abs(exponent)
	switch {
	case x.known():
		return g.float(math.Pow(x.number, exponent))
	case size != 0.5 && (size != math.Trunc(size) || size > maxExpandedPower):
		return g.compute(pipeline.Pow, "Pow", true, x, g.float(exponent))
	case exponent < 0:
		return g.quotient(g.float(1), g.power(x, size))
	case exponent == 0:
		return g.float(1)
	case exponent == 0.5:
		return g.libm("Sqrt", true, []*node{x})
	case int(exponent)%2 == 1:
		return g.product(g.power(x, exponent-1), x)
	}
	half := g.power(x, exponent/2)
	return g.product(half, half)
}
