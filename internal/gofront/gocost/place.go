package gocost

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// locate returns the place that e names. A value that has none gets a temporary.
func (w *walker) locate(e ast.Expr) ref {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return w.locate(e.X)
	case *ast.Ident:
		if v, ok := w.info.Uses[e].(*types.Var); ok {
			return w.variable(v)
		}
	case *ast.StarExpr:
		place := w.pointer(w.eval(e.X))
		_, isArray := w.underlying(w.typeOf(e)).(*types.Array)
		place.element = place.element || isArray
		return place
	case *ast.SelectorExpr:
		if selection := w.info.Selections[e]; selection != nil {
			place, _ := w.descend(w.locate(e.X), w.typeOf(e.X), selection.Index())
			return place
		}
		return w.locate(e.Sel)
	case *ast.IndexExpr:
		items, of := w.items(e.X)
		place := w.item(items, of, w.number(e.Index))
		w.pos = e.Pos()
		return place
	default:
		return w.temporary(e, w.eval(e))
	}
	w.refuse(e.Pos(), unknownType(types.ExprString(e)))
	return w.pointer(nil)
}

func (w *walker) temporary(e ast.Expr, v value) ref {
	return w.allocate(e.End(), w.flatten(v, w.typeOf(e)))
}

// descend follows a path of fields from a place of type t, through any pointers.
func (w *walker) descend(place ref, t types.Type, path []int) (ref, types.Type) {
	for _, field := range path {
		if pointer, ok := w.underlying(t).(*types.Pointer); ok {
			place, t = w.pointer(w.read(place, t)), pointer.Elem()
		}
		fields := w.underlying(t).(*types.Struct)
		place, t = w.offset(place, w.fieldOffset(fields, field)), fields.Field(field).Type()
	}
	return place, t
}

// items views a slice, an array or a pointer to an array as a slice.
func (w *walker) items(e ast.Expr) (items ref, of types.Type) {
	switch t := w.underlying(w.typeOf(e)).(type) {
	case *types.Slice:
		return w.pointer(w.eval(e)), t.Elem()
	case *types.Array:
		return w.arrayItems(e, w.locate(e), t)
	case *types.Pointer:
		return w.arrayItems(e, w.pointer(w.eval(e)), w.underlying(t.Elem()).(*types.Array))
	}
	if invalid(w.typeOf(e)) {
		w.refuse(e.Pos(), unknownType(types.ExprString(e)))
	} else {
		w.refuse(e.Pos(), unpriced("an element of a map or a string"))
	}
	return w.pointer(nil), types.Typ[types.Int]
}

func (w *walker) arrayItems(e ast.Expr, place ref, t *types.Array) (ref, types.Type) {
	if place.object.owner.host != nil && w.size(t) > maxLocal {
		w.refuse(e.Pos(), plainSlice(types.ExprString(e)))
	}
	place.length = w.integer(t.Len())
	return place, t.Elem()
}

func (w *walker) item(items ref, of types.Type, index *node) ref {
	items.at, items.length, items.element = w.plus(items.at, int64(w.size(of)), index), nil, true
	return items
}

func (w *walker) slice(e *ast.SliceExpr) value {
	items, of := w.items(e.X)
	low, high := w.integer(0), w.length(items)
	if e.Low != nil {
		low = w.number(e.Low)
	}
	if e.High != nil {
		high = w.number(e.High)
	}
	part := w.item(items, of, low)
	part.length = w.plus(high, -1, low)
	return part
}

func (w *walker) composite(e *ast.CompositeLit, t types.Type) value {
	switch u := w.underlying(t).(type) {
	case *types.Pointer: // an element whose & is left out
		return w.allocate(e.Pos(), w.flatten(w.composite(e, u.Elem()), u.Elem()))
	case *types.Struct:
		leaves := w.zero(t).(tuple)
		for i, part := range e.Elts {
			if pair, ok := part.(*ast.KeyValueExpr); ok {
				i, part = fieldIndex(u, pair.Key.(*ast.Ident).Name), pair.Value
			}
			copy(leaves[w.fieldOffset(u, i):], w.flatten(w.eval(part), u.Field(i).Type()))
		}
		return leaves
	case *types.Array:
		leaves := w.zero(t).(tuple)
		listed, _ := w.listed(e, u.Elem())
		copy(leaves, listed)
		return leaves
	case *types.Slice:
		leaves, count := w.listed(e, u.Elem())
		items := w.allocate(e.Pos(), leaves)
		items.length = w.integer(int64(count))
		return items
	}
	w.refuse(e.Pos(), unpriced("a map"))
	return w.unknown(false)
}

// listed evaluates the elements of an array or slice literal.
func (w *walker) listed(e *ast.CompositeLit, of types.Type) (leaves []value, count int) {
	next := 0
	for _, part := range e.Elts {
		if pair, ok := part.(*ast.KeyValueExpr); ok {
			key, _ := constant.Int64Val(constant.ToInt(w.info.Types[pair.Key].Value))
			next, part = int(key), pair.Value
		}
		if next >= maxLocal {
			w.abandon(e.Pos(), tooLarge)
		}
		for ; count <= next; count++ {
			leaves = append(leaves, w.flatten(w.zero(of), of)...)
		}
		copy(leaves[next*w.size(of):], w.flatten(w.eval(part), of))
		next++
	}
	return leaves, count
}

func fieldIndex(t *types.Struct, name string) int {
	i := 0
	for t.Field(i).Name() != name {
		i++
	}
	return i
}
