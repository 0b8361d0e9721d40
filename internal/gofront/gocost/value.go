package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
)

// value is what an expression yields: a *node, a ref, a *function or a tuple.
// A pointer, slice or function of which nothing is known is a *node.
type value any

// tuple is a struct or an array, flattened to its leaves.
type tuple []value

// ref is a pointer, a slice, or the place that an expression names.
type ref struct {
	object   *object // nil in a nil pointer
	at       *node   // counted in leaves
	length   *node   // of a slice, if it is known
	readOnly bool    // lent by Read
	element  bool    // reached by indexing
}

// function is a literal with the variables it captures, or a declared function.
type function struct {
	literal  *ast.FuncLit
	captured *frame

	declared *types.Func
	receiver value
	instance *types.TypeList
}

// object is storage: a variable, or the memory behind a pointer, slice or Array.
// Different objects are taken never to overlap, as in Fortran.
type object struct {
	id      int
	pos     token.Pos
	region  *region // where it is declared
	initial []value // the leaves of an object in registers; nil for one in memory
	owner   owner
	bulky   string // the name of a large plain slice or array
	written bool
	loads   []*node
}

func (o *object) inRegisters() bool { return o != nil && o.initial != nil }

// localTo reports whether o is a variable that each trip of a loop makes afresh.
func (o *object) localTo(loop *region) bool { return o.pos.IsValid() && loop.contains(o.region) }

// owner says where memory comes from, if not from the kernel itself.
type owner struct {
	host      *types.Var // the captured variable through which it is reached
	parameter parameter
}

// parameter is one leaf of a parameter of a function that is metered by itself.
type parameter struct {
	variable *types.Var
	leaf     int
}

// scalar views any value as a node.
func (w *walker) scalar(v value) *node {
	switch v := v.(type) {
	case *node:
		return v
	case ref:
		if v.object != nil && !v.object.inRegisters() {
			return v.at
		}
	}
	return w.unknown(false)
}

// pointer views any value as a pointer or slice.
func (w *walker) pointer(v value) ref {
	if r, ok := v.(ref); ok && r.object != nil {
		return r
	}
	address := w.scalar(v)
	if w.pointees[address] == nil {
		w.pointees[address] = w.newObject(address.owner)
	}
	return ref{object: w.pointees[address], at: address}
}

func (w *walker) newObject(of owner) *object {
	w.objects++
	return &object{id: w.objects, region: w.region, owner: of}
}

func (w *walker) length(slice ref) *node {
	if slice.length != nil {
		return slice.length
	}
	return w.derive("len", false, slice.at)
}

// fill makes a value of type t from a function that makes each leaf.
func (w *walker) fill(t types.Type, makeLeaf func(i int, of leaf) value) value {
	leaves := w.leaves(t)
	if !w.aggregate(t) {
		return makeLeaf(0, leaves[0])
	}
	values := make(tuple, len(leaves))
	for i, of := range leaves {
		values[i] = makeLeaf(i, of)
	}
	return values
}

// flatten returns the leaves of a value that is kept as type t.
func (w *walker) flatten(v value, t types.Type) []value {
	if !w.aggregate(t) {
		return []value{v}
	}
	if leaves, ok := v.(tuple); ok {
		return leaves
	}
	return w.anything(t).(tuple)
}

func (w *walker) zero(t types.Type) value {
	return w.fill(t, func(_ int, of leaf) value {
		switch of {
		case realLeaf:
			return w.float(0)
		case wholeLeaf:
			return w.integer(0)
		}
		return ref{}
	})
}

// anything is a value of which only the type is known.
func (w *walker) anything(t types.Type) value {
	return w.foreign(t, func(int) owner { return owner{} })
}

// foreign is an unknown value, each of whose leaves has an owner.
func (w *walker) foreign(t types.Type, ownerOf func(leaf int) owner) value {
	return w.fill(t, func(i int, of leaf) value {
		n := w.unknown(of == realLeaf)
		n.owner = ownerOf(i)
		return n
	})
}

// keep makes sure that v is computed here.
func (w *walker) keep(v value, as role) {
	switch v := v.(type) {
	case *node:
		if !v.known() {
			w.effects = append(w.effects, effect{v, w.region, as})
		}
	case tuple:
		for _, leaf := range v {
			w.keep(leaf, as)
		}
	}
}
