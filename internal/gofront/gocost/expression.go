package gocost

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/swrun/swrun/internal/model/pipeline"
)

func (w *walker) number(e ast.Expr) *node { return w.scalar(w.eval(e)) }

// values evaluates an expression that may have any number of results.
func (w *walker) values(e ast.Expr) []value {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && w.info.Types[e].Value == nil {
		return w.call(call)
	}
	return []value{w.eval(e)}
}

// list evaluates expressions to at least count values.
func (w *walker) list(list []ast.Expr, count int) []value {
	var values []value
	for _, e := range list {
		if len(list) == 1 {
			values = w.values(e)
		} else {
			values = append(values, w.eval(e))
		}
	}
	for len(values) < count {
		values = append(values, w.unknown(false))
	}
	return values
}

func (w *walker) eval(e ast.Expr) value {
	checked := w.info.Types[e]
	t := checked.Type
	if t == nil {
		t = w.typeOf(e)
	}
	if results, ok := t.(*types.Tuple); ok && results.Len() > 0 {
		t = results.At(0).Type() // of v, ok
	}
	if checked.Value != nil {
		return w.constantOf(checked.Value, t)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return w.eval(e.X)
	case *ast.CallExpr:
		return w.list([]ast.Expr{e}, 1)[0]
	case *ast.FuncLit:
		return &function{literal: e, captured: w.frame}
	case *ast.BinaryExpr:
		return w.binary(e)
	case *ast.UnaryExpr:
		return w.unary(e, t)
	}
	if invalid(t) && !w.isVariable(e) {
		w.refuse(e.Pos(), unknownType(types.ExprString(e)))
		return w.unknown(false)
	}
	if isFunction(t) {
		if f := w.functionNamed(e); f != nil {
			return f
		}
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		return w.composite(e, t)
	case *ast.SliceExpr:
		return w.slice(e)
	case *ast.TypeAssertExpr:
		w.keep(w.eval(e.X), used)
		return w.anything(t)
	}
	if checked.IsNil() {
		return ref{}
	}
	v := w.read(w.locate(e), t)
	if _, ok := t.Underlying().(*types.Slice); ok {
		w.noteBulk(e, v)
	}
	return v
}

// isVariable reports whether e names a variable or a field. One of an unknown
// type may be passed on, which costs nothing, but not computed with.
func (w *walker) isVariable(e ast.Expr) bool {
	if element, ok := e.(*ast.IndexExpr); ok {
		return !invalid(w.typeOf(element.X))
	}
	_, ok := w.info.Uses[nameOf(e)].(*types.Var)
	return ok
}

func (w *walker) constantOf(c constant.Value, t types.Type) *node {
	switch {
	case c.Kind() == constant.Bool:
		return w.truth(constant.BoolVal(c))
	case w.class(t) == realLeaf:
		x, _ := constant.Float64Val(constant.ToFloat(c))
		return w.float(x)
	case w.class(t) != wholeLeaf:
		return w.derive(c.ExactString(), false)
	}
	if x, exact := constant.Int64Val(constant.ToInt(c)); exact {
		return w.integer(x)
	}
	x, _ := constant.Uint64Val(constant.ToInt(c))
	return w.integer(int64(x))
}

func (w *walker) binary(e *ast.BinaryExpr) value {
	if e.Op == token.LAND || e.Op == token.LOR {
		return w.shortCircuit(e)
	}
	a, b := w.eval(e.X), w.eval(e.Y)
	w.pos = e.OpPos
	return w.operate(e.Op, w.typeOf(e.X), a, b)
}

// operate applies a binary operator to operands of type t.
func (w *walker) operate(op token.Token, t types.Type, a, b value) value {
	comparison := op.Precedence() == token.EQL.Precedence()
	switch {
	case invalid(t):
		w.refuse(w.pos, unknownType("an operand"))
	case w.has(t, types.IsComplex):
		w.refuse(w.pos, complexNumbers)
	case w.aggregate(t):
		equal, right := w.truth(true), w.flatten(b, t)
		for i, left := range w.flatten(a, t) {
			equal = w.and(equal, w.compare(token.EQL, w.scalar(left), w.scalar(right[i])))
		}
		return w.compare(op, equal, w.truth(true))
	case w.class(t) == otherLeaf && (a == value(ref{}) || b == value(ref{})):
		return w.compare(op, w.address(a), w.address(b))
	case comparison:
		return w.compare(op, w.scalar(a), w.scalar(b))
	case w.class(t) != otherLeaf:
		return w.arithmetic(op, w.scalar(a), w.scalar(b))
	}
	return w.unknown(false)
}

// address is a number that is zero for nil, and known not to be for a function or a local.
func (w *walker) address(v value) *node {
	switch v := v.(type) {
	case *function:
		return w.integer(1)
	case ref:
		if v.object == nil || v.object.inRegisters() {
			return w.truth(v.object != nil)
		}
	}
	return w.scalar(v)
}

func (w *walker) unary(e *ast.UnaryExpr, t types.Type) value {
	if e.Op != token.AND && e.Op != token.ARROW && invalid(w.typeOf(e.X)) {
		w.refuse(e.Pos(), unknownType(types.ExprString(e.X)))
	}
	switch e.Op {
	case token.AND:
		return w.locate(e.X)
	case token.NOT:
		return w.not(w.number(e.X))
	case token.SUB:
		return w.negate(w.number(e.X))
	case token.XOR:
		return w.compute(pipeline.Int, "^", false, w.number(e.X))
	case token.ARROW:
		w.refuse(e.Pos(), concurrency)
		return w.anything(t)
	}
	return w.eval(e.X)
}

func (w *walker) conversion(e ast.Expr, to types.Type) value {
	v, from := w.eval(e), w.typeOf(e)
	if invalid(from) {
		w.refuse(e.Pos(), unknownType(types.ExprString(e)))
	}
	if slice, ok := w.underlying(from).(*types.Slice); ok && w.aggregate(to) {
		return w.read(w.item(w.pointer(v), slice.Elem(), w.integer(0)), to)
	}
	if w.class(to) == otherLeaf || w.class(from) != realLeaf && w.class(to) != realLeaf ||
		types.Identical(w.underlying(from), w.underlying(to)) {
		return v
	}
	return w.convert(w.scalar(v), w.underlying(to).String(), w.class(to) == realLeaf)
}
