package gocost

import (
	"go/ast"
	"go/types"
)

// maxLocal is the most numbers that a plain Go variable or table may hold in a kernel.
const maxLocal = 1024

// leaf is the class of a scalar.
type leaf uint8

const (
	otherLeaf leaf = iota // a pointer, slice, function, string or interface
	wholeLeaf             // an integer or a truth value
	realLeaf
)

// typeOf is the type of e, which is invalid if it comes from a package that is not known.
func (w *walker) typeOf(e ast.Expr) types.Type {
	if t := w.info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// underlying also sees through the type parameters of inlined functions.
func (w *walker) underlying(t types.Type) types.Type {
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		for f := w.frame; f != nil; f = f.outer {
			if argument := f.typeArguments[parameter]; argument != nil {
				return argument
			}
		}
		return likeliest(parameter)
	}
	return t.Underlying()
}

// likeliest stands in for a type parameter of a function that is metered by itself.
func likeliest(parameter *types.TypeParam) types.Type {
	constraint := parameter.Underlying().(*types.Interface)
	for _, kind := range []types.BasicKind{types.Float64, types.Float32, types.Int, types.Int64, types.Int32} {
		if types.Satisfies(types.Typ[kind], constraint) {
			return types.Typ[kind]
		}
	}
	return constraint
}

func (w *walker) has(t types.Type, property types.BasicInfo) bool {
	basic, ok := w.underlying(t).(*types.Basic)
	return ok && basic.Info()&property != 0
}

func (w *walker) class(t types.Type) leaf {
	switch {
	case w.has(t, types.IsFloat):
		return realLeaf
	case w.has(t, types.IsInteger|types.IsBoolean):
		return wholeLeaf
	}
	return otherLeaf
}

func (w *walker) aggregate(t types.Type) bool {
	switch w.underlying(t).(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return false
}

// size counts the leaves of t.
func (w *walker) size(t types.Type) int {
	switch t := w.underlying(t).(type) {
	case *types.Array:
		return int(t.Len()) * w.size(t.Elem())
	case *types.Struct:
		return w.fieldOffset(t, t.NumFields())
	}
	return 1
}

func (w *walker) fieldOffset(t *types.Struct, field int) int {
	offset := 0
	for i := range field {
		offset += w.size(t.Field(i).Type())
	}
	return offset
}

// leaves lists the scalars of a value that the kernel holds as a whole.
func (w *walker) leaves(t types.Type) []leaf {
	size := w.size(t)
	if size > maxLocal {
		w.abandon(w.pos, tooLarge)
	}
	return w.appendLeaves(make([]leaf, 0, size), t)
}

func (w *walker) appendLeaves(leaves []leaf, t types.Type) []leaf {
	switch t := w.underlying(t).(type) {
	case *types.Array:
		for range t.Len() {
			leaves = w.appendLeaves(leaves, t.Elem())
		}
	case *types.Struct:
		for field := range t.Fields() {
			leaves = w.appendLeaves(leaves, field.Type())
		}
	default:
		leaves = append(leaves, w.class(t))
	}
	return leaves
}

func invalid(t types.Type) bool { return t.Underlying() == types.Typ[types.Invalid] }
