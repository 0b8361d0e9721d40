package gocost

import (
	"go/constant"
	"go/token"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// whole applies an arithmetic operator to integers.
func (g *graph) whole(op token.Token, a, b *node) *node {
	switch op {
	case token.ADD:
		return g.plus(a, 1, b)
	case token.SUB:
		return g.plus(a, -1, b)
	case token.MUL:
		return g.times(a, b)
	}
	x, knownA := a.constant()
	y, knownB := b.constant()
	switch {
	case op == token.SHL && knownB && y >= 0:
		return g.times(a, g.integer(1<<y))
	case op == token.QUO || op == token.REM:
		return g.divide(op, a, b)
	case op == token.SHR && knownA && knownB && x >= 0 && y >= 0:
		return g.integer(x >> y)
	case op != token.SHL && op != token.SHR && knownA && knownB:
		z, _ := constant.Int64Val(constant.BinaryOp(constant.MakeInt64(x), op, constant.MakeInt64(y)))
		return g.integer(z)
	}
	return g.compute(pipeline.Int, op.String(), false, a, b)
}

// divide needs the divider only for a divisor that is not a constant.
func (g *graph) divide(op token.Token, a, b *node) *node {
	x, knownA := a.constant()
	y, knownB := b.constant()
	var quotient *node
	switch {
	case !knownB || y == 0:
		return g.compute(pipeline.IntDiv, op.String(), false, a, b)
	case knownA:
		quotient = g.integer(x / y)
	case y == 1:
		quotient = a
	case powerOfTwo(y):
		return g.compute(pipeline.Int, op.String(), false, a, b)
	default:
		quotient = g.compute(pipeline.Int, ">>", false, g.compute(pipeline.IntMul, "reciprocal", false, a, b))
	}
	if op == token.REM {
		return g.plus(a, -y, quotient)
	}
	return quotient
}

func powerOfTwo(x int64) bool { return x > 0 && x&(x-1) == 0 }
