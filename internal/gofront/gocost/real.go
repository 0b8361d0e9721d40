package gocost

import (
	"go/token"
	"math"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// arithmetic applies an operator to numbers, with the rewrites that change no result.
func (g *graph) arithmetic(op token.Token, a, b *node) *node {
	if !a.real && !b.real {
		return g.whole(op, a, b)
	}
	switch op {
	case token.ADD:
		return g.sum(a, b)
	case token.SUB:
		return g.difference(a, b)
	case token.MUL:
		return g.product(a, b)
	default:
		return g.quotient(a, b)
	}
}

func (g *graph) sum(a, b *node) *node {
	switch {
	case a.known() && b.known():
		return g.float(a.number + b.number)
	case b.is("neg"):
		return g.difference(a, b.args[0])
	case a.is("neg"):
		return g.difference(b, a.args[0])
	}
	return g.compute(pipeline.Add, "+", true, ordered(a, b)...)
}

func (g *graph) difference(a, b *node) *node {
	switch {
	case a.known() && b.known():
		return g.float(a.number - b.number)
	case b.equals(0):
		return a
	case b.is("neg"):
		return g.sum(a, b.args[0])
	case a.known():
		return g.compute(pipeline.Add, "subtract from", true, b, a)
	}
	return g.compute(pipeline.Add, "-", true, a, b)
}

func (g *graph) product(a, b *node) *node {
	if a.known() {
		a, b = b, a
	}
	switch {
	case a.known():
		return g.float(a.number * b.number)
	case b.equals(1):
		return a
	case b.equals(-1):
		return g.negate(a)
	case b.known() && a.is("neg"):
		return g.product(a.args[0], g.negate(b))
	}
	return g.compute(pipeline.Mul, "*", true, ordered(a, b)...)
}

func (g *graph) quotient(a, b *node) *node {
	if a.known() && b.known() {
		return g.float(a.number / b.number)
	}
	if fraction, _ := math.Frexp(b.number); b.known() && math.Abs(fraction) == 0.5 {
		return g.product(a, g.float(1/b.number))
	}
	return g.compute(pipeline.Div, "/", true, a, b)
}

func (g *graph) negate(a *node) *node {
	switch {
	case !a.real:
		return g.plus(g.integer(0), -1, a)
	case a.known():
		return g.float(-a.number)
	case a.is("neg"):
		return a.args[0]
	}
	return g.compute(pipeline.Select, "neg", true, a)
}

// convert changes an integer to floating point, or the reverse, or a precision.
func (g *graph) convert(a *node, to string, isReal bool) *node {
	x, whole := a.constant()
	switch {
	case whole && isReal:
		return g.float(float64(x))
	case a.known() && isReal:
		return a
	case a.known():
		return g.integer(int64(a.number))
	}
	return g.compute(pipeline.Convert, to, isReal, a)
}
