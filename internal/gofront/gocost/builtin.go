package gocost

import (
	"go/ast"
	"go/types"
	"slices"
)

func (s *survey) isBuiltin(e *ast.CallExpr) bool {
	name, _ := ast.Unparen(e.Fun).(*ast.Ident)
	_, ok := s.info.Uses[name].(*types.Builtin)
	return ok
}

// isPrinting reports whether e calls fmt, log or a method of a test. Such calls
// are priced by the types of their arguments, which are not evaluated.
func (s *survey) isPrinting(e *ast.CallExpr) bool {
	o := s.info.Uses[nameOf(e.Fun)]
	return o != nil && o.Pkg() != nil && slices.Contains([]string{"fmt", "log", "testing"}, o.Pkg().Path())
}

// ignore skips arguments that are only printed, but not the markers in them.
func (w *walker) ignore(args []ast.Expr) {
	for _, arg := range args {
		if w.holdsMarker(arg) {
			w.eval(arg)
		}
	}
}

func (w *walker) builtin(e *ast.CallExpr) []value {
	switch name := nameOf(e.Fun).Name; name {
	case "panic":
		w.ignore(e.Args)
		w.branchHere()
		w.state = nil
		return nil
	case "print", "println", "recover":
		w.ignore(e.Args)
	case "min", "max":
		best := w.number(e.Args[0])
		for _, arg := range e.Args[1:] {
			best = w.extreme(name, best, w.number(arg))
		}
		return []value{best}
	case "len", "cap":
		length := w.length(w.pointer(w.eval(e.Args[0])))
		if name == "len" {
			return []value{length}
		}
	case "new":
		return []value{w.newVariable(e)}
	case "make":
		return []value{w.makeSlice(e)}
	case "append":
		w.keep(tuple(w.list(e.Args, 0)), used)
		w.checkAllocation(e)
	case "copy", "clear":
		return []value{w.overwrite(e)}
	case "close":
		w.refuse(e.Pos(), concurrency)
	case "complex", "real", "imag":
		w.refuse(e.Pos(), complexNumbers)
	default:
		w.refuse(e.Pos(), unpriced(name))
	}
	return w.results(e)
}

func (w *walker) newVariable(e *ast.CallExpr) value {
	t := w.typeOf(e.Args[0])
	if w.info.Types[e.Args[0]].IsType() {
		return w.allocate(e.Pos(), w.flatten(w.zero(t), t))
	}
	return w.temporary(e.Args[0], w.eval(e.Args[0]))
}

// makeSlice treats a small slice of constant length as a local array.
func (w *walker) makeSlice(e *ast.CallExpr) value {
	switch t := w.underlying(w.typeOf(e)).(type) {
	case *types.Slice:
		length := w.number(e.Args[1])
		if count, ok := length.constant(); ok && count >= 0 && len(e.Args) == 2 {
			items := w.allocate(e.Pos(), w.zero(types.NewArray(t.Elem(), count)).(tuple))
			items.length = length
			return items
		}
		w.checkAllocation(e)
	case *types.Chan:
		w.refuse(e.Pos(), concurrency)
	default:
		w.refuse(e.Pos(), unpriced("a map"))
	}
	return w.unknown(false)
}

// checkAllocation lets a kernel build lists of Arrays and slices, but not of numbers.
func (w *walker) checkAllocation(e *ast.CallExpr) {
	slice, ok := w.underlying(w.typeOf(e)).(*types.Slice)
	if ok && !w.alone() && !slices.Contains(w.leaves(slice.Elem()), otherLeaf) {
		w.refuse(e.Pos(), allocation)
	}
}

// overwrite unrolls copy or clear over a few elements, and returns their number.
func (w *walker) overwrite(e *ast.CallExpr) value {
	to, of := w.items(e.Args[0])
	from := to
	if len(e.Args) == 2 {
		from, _ = w.items(e.Args[1])
	}
	count := int64(maxLocal + 1)
	for _, slice := range []ref{to, from} {
		if length, ok := w.length(slice).constant(); ok {
			count = min(count, max(length, 0))
		}
	}
	w.pos = e.Pos()
	if count > maxUnroll {
		w.refuse(e.Pos(), bulkCopy(nameOf(e.Fun).Name))
		return w.unknown(false)
	}
	all := types.NewArray(of, count)
	contents := w.zero(all)
	if len(e.Args) == 2 {
		contents = w.read(w.item(from, of, w.integer(0)), all)
	}
	w.write(w.item(to, of, w.integer(0)), all, contents)
	return w.integer(count)
}
