package gocost

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// Integers are kept as polynomials in a normal form. Two indexes are then equal
// exactly when they are one node, and an index's step is found by algebra.

// Products past these sizes stay instructions, and are not multiplied out.
const (
	maxTerms  = 32
	maxDegree = 4
)

// term is a product of nodes, in order of id, times a constant.
type term struct {
	scale   int64
	factors []*node
}

func byID(a, b *node) int { return cmp.Compare(a.id, b.id) }

func byFactors(a, b term) int { return slices.CompareFunc(a.factors, b.factors, byID) }

// expand views any integer as a polynomial.
func (n *node) expand() ([]term, int64) {
	if n.form == summed {
		return n.terms, n.offset
	}
	return []term{{1, []*node{n}}}, 0
}

func (g *graph) integer(x int64) *node { return g.polynomial(nil, x) }

// polynomial returns the one node for a sum. It takes over terms.
func (g *graph) polynomial(terms []term, offset int64) *node {
	terms = collect(terms)
	if offset == 0 && len(terms) == 1 && terms[0].scale == 1 && len(terms[0].factors) == 1 {
		return terms[0].factors[0]
	}
	key := binary.AppendVarint(make([]byte, 0, 64), offset)
	for _, t := range terms {
		key = binary.AppendVarint(key, t.scale)
		for _, factor := range t.factors {
			key = binary.AppendUvarint(key, uint64(factor.id))
		}
		key = append(key, 0)
	}
	n := g.sums[string(key)]
	if n == nil {
		n = g.add(node{form: summed, terms: terms, offset: offset})
		g.sums[string(key)] = n
	}
	return n
}

// collect sorts terms, adds up those that are alike and drops those that cancel.
func collect(terms []term) []term {
	slices.SortFunc(terms, byFactors)
	sum := terms[:0]
	for _, t := range terms {
		if last := len(sum) - 1; last >= 0 && byFactors(sum[last], t) == 0 {
			sum[last].scale += t.scale
		} else {
			sum = append(sum, t)
		}
	}
	return slices.DeleteFunc(sum, func(t term) bool { return t.scale == 0 })
}

// plus returns a + scale*b.
func (g *graph) plus(a *node, scale int64, b *node) *node {
	left, x := a.expand()
	right, y := b.expand()
	terms := append(make([]term, 0, len(left)+len(right)), left...)
	for _, t := range right {
		terms = append(terms, term{scale * t.scale, t.factors})
	}
	return g.polynomial(terms, x+scale*y)
}

// advance returns a + by.
func (g *graph) advance(a *node, by int) *node {
	if by == 0 {
		return a
	}
	terms, offset := a.expand()
	return g.polynomial(slices.Clone(terms), offset+int64(by))
}

func (g *graph) times(a, b *node) *node {
	left, x := a.expand()
	right, y := b.expand()
	if len(left)*len(right) > maxTerms || degree(left)+degree(right) > maxDegree {
		return g.compute(pipeline.IntMul, "*", false, ordered(a, b)...)
	}
	var terms []term
	for _, l := range left {
		terms = append(terms, term{l.scale * y, l.factors})
		for _, r := range right {
			factors := slices.Concat(l.factors, r.factors)
			slices.SortFunc(factors, byID)
			terms = append(terms, term{l.scale * r.scale, factors})
		}
	}
	for _, r := range right {
		terms = append(terms, term{r.scale * x, r.factors})
	}
	return g.polynomial(terms, x*y)
}

func degree(terms []term) int {
	most := 0
	for _, t := range terms {
		most = max(most, len(t.factors))
	}
	return most
}

// apart reports whether two addresses differ by a constant other than zero.
func apart(a, b *node) bool {
	left, x := a.expand()
	right, y := b.expand()
	return x != y && slices.EqualFunc(left, right, func(l, r term) bool {
		return l.scale == r.scale && slices.Equal(l.factors, r.factors)
	})
}

// indirect reports whether an address is computed from the elements of a slice.
func indirect(address *node) bool {
	terms, _ := address.expand()
	return slices.ContainsFunc(terms, func(t term) bool {
		return slices.ContainsFunc(t.factors, func(n *node) bool { return n.element || n.kind == pipeline.Convert })
	})
}
