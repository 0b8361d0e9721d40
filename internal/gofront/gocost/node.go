package gocost

import (
	"go/token"
	"math"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// form says how a node comes by its value.
type form uint8

const (
	computed form = iota // one instruction over its args
	derived              // follows from its args at no cost
	given                // made elsewhere: a parameter, or the result of a call or of another block
	literal              // a floating-point constant
	summed               // an integer polynomial, a constant if it has no terms
	carried              // a variable as the previous trip left it
	loaded               // args: address
	stored               // args: address, value
)

// operation is an instruction class, and a name that tells its members apart.
type operation struct {
	kind pipeline.Kind
	name string
}

// node is a scalar in a kernel's dataflow graph. Equal computations are one
// node, so that pointers compare as values do.
type node struct {
	operation
	id   int
	form form
	real bool // floating point
	args []*node

	number float64 // of a literal
	terms  []term  // of a sum
	offset int64   // of a sum
	next   *node   // of a carried value: what this trip leaves for the next

	object  *object // of a load or store
	element bool    // a load or store of a number in a slice or array
	owner   owner   // whose memory it names, if it is a pointer or slice

	origin
}

// origin is where in a kernel something is evaluated.
type origin struct {
	region *region
	arm    *arm
	pos    token.Pos
}

// graph makes nodes, and shares those that are equal.
type graph struct {
	origin // of the nodes being made
	count  int
	shared map[identity]*node
	sums   map[string]*node
}

// identity is what two nodes must have in common to be one.
type identity struct {
	operation
	form   form
	args   [3]*node
	object *object
	bits   uint64 // a literal's value, or a load's epoch
}

func newGraph(root *region) graph {
	return graph{origin: origin{region: root}, shared: map[identity]*node{}, sums: map[string]*node{}}
}

func (g *graph) add(n node) *node {
	g.count++
	n.id, n.origin = g.count, g.origin
	return &n
}

// share returns an equal node that is available here, or else adds n.
func (g *graph) share(n node, bits uint64) *node {
	key := identity{operation: n.operation, form: n.form, object: n.object, bits: bits}
	copy(key.args[:], n.args)
	old := g.shared[key]
	if old == nil || old.form != literal && !old.region.contains(g.region) {
		g.shared[key] = g.add(n)
		return g.shared[key]
	}
	if old.region == g.region {
		old.arm = commonArm(old.arm, g.arm)
	}
	return old
}

func (g *graph) compute(kind pipeline.Kind, name string, isReal bool, args ...*node) *node {
	return g.share(node{operation: operation{kind, name}, real: isReal, args: args}, 0)
}

func (g *graph) derive(name string, isReal bool, args ...*node) *node {
	return g.share(node{operation: operation{name: name}, form: derived, real: isReal, args: args}, 0)
}

// unknown is a value that is made here at no cost to this block.
func (g *graph) unknown(isReal bool, from ...*node) *node {
	return g.add(node{form: given, real: isReal, args: from})
}

func (g *graph) float(x float64) *node {
	return g.share(node{form: literal, real: true, number: x}, math.Float64bits(x))
}

func (n *node) is(name string) bool { return n.name == name }

func (n *node) equals(x float64) bool { return n.form == literal && n.number == x }

// constant returns the value of an integer or a truth value, if it is known.
func (n *node) constant() (int64, bool) {
	return n.offset, n.form == summed && len(n.terms) == 0
}

func (n *node) known() bool {
	_, ok := n.constant()
	return ok || n.form == literal
}

// ordered puts the operands of a commutative operation in one order.
func ordered(a, b *node) []*node {
	if a.id > b.id {
		return []*node{b, a}
	}
	return []*node{a, b}
}
