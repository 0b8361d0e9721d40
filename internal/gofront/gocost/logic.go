package gocost

import (
	"go/token"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// Truth values are the integers 0 and 1.

func (g *graph) truth(holds bool) *node {
	if holds {
		return g.integer(1)
	}
	return g.integer(0)
}

// not is free: the instruction that uses a condition can take either sense.
func (g *graph) not(a *node) *node {
	if x, ok := a.constant(); ok {
		return g.truth(x == 0)
	}
	if a.is("!") {
		return a.args[0]
	}
	return g.derive("!", false, a)
}

func (g *graph) and(a, b *node) *node {
	if b.known() {
		a, b = b, a
	}
	switch {
	case !a.known():
		return g.compute(pipeline.Int, "&&", false, ordered(a, b)...)
	case a.offset == 0:
		return a
	}
	return b
}

func (g *graph) or(a, b *node) *node { return g.not(g.and(g.not(a), g.not(b))) }

// compare reduces every comparison to "<" or "==", so that more of them are shared.
func (g *graph) compare(op token.Token, a, b *node) *node {
	switch op {
	case token.NEQ:
		return g.not(g.compare(token.EQL, a, b))
	case token.GEQ:
		return g.not(g.compare(token.LSS, a, b))
	case token.LEQ:
		return g.not(g.compare(token.LSS, b, a))
	case token.GTR:
		return g.compare(token.LSS, b, a)
	}
	decide := func(x, y float64) *node { return g.truth(op == token.LSS && x < y || op == token.EQL && x == y) }
	if !a.real && !b.real {
		if gap, ok := g.plus(a, -1, b).constant(); ok {
			return decide(float64(gap), 0)
		}
	} else if a.known() && b.known() {
		return decide(a.number, b.number)
	}
	return g.compute(selectKind(a), op.String(), false, a, b)
}

// choose returns a where the condition holds, and b elsewhere.
func (g *graph) choose(condition, a, b *node) *node {
	switch {
	case a == b || condition.known() && condition.offset != 0:
		return a
	case condition.known():
		return b
	case condition.is("!"):
		return g.choose(condition.args[0], b, a)
	case g.branchedFor(a) || g.branchedFor(b):
		return g.unknown(a.real, condition, a, b)
	case condition.is("<") && condition.args[0] == a && condition.args[1] == b:
		return g.extreme("min", a, b)
	case condition.is("<") && condition.args[0] == b && condition.args[1] == a:
		return g.extreme("max", a, b)
	}
	return g.compute(selectKind(a), "select", a.real, condition, a, b)
}

// branchedFor reports whether n comes from an arm that was really branched to,
// so that no select is needed to pick it.
func (g *graph) branchedFor(n *node) bool {
	return n.form != summed && n.form != literal && !n.region.contains(g.region)
}

// extreme is "min" or "max".
func (g *graph) extreme(name string, a, b *node) *node {
	if less := g.compare(token.LSS, a, b); less.known() {
		if (less.offset != 0) == (name == "min") {
			return a
		}
		return b
	}
	return g.compute(selectKind(a), name, a.real, ordered(a, b)...)
}

func selectKind(n *node) pipeline.Kind {
	if n.real {
		return pipeline.Select
	}
	return pipeline.Int
}
