package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
)

func (w *walker) statements(list []ast.Stmt) {
	for i, s := range list {
		if w.state == nil {
			return
		}
		before := len(w.exits)
		w.statement(s, nil)
		if rest := list[i+1:]; len(rest) > 0 && w.state != nil && w.diverted(before) {
			w.conditionally(w.block(rest))
			return
		}
	}
}

func (w *walker) statement(s ast.Stmt, label types.Object) {
	if s == nil || w.state == nil {
		return
	}
	w.pos = s.Pos()
	w.steps++
	if w.steps > maxSteps {
		w.abandon(w.kernel.Pos(), tooLong)
	}
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		w.statements(s.List)
	case *ast.LabeledStmt:
		w.statement(s.Stmt, w.info.Defs[s.Label])
	case *ast.ExprStmt:
		w.values(s.X)
	case *ast.DeferStmt:
		w.call(s.Call)
	case *ast.DeclStmt:
		w.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		w.assignment(s)
	case *ast.IncDecStmt:
		w.step(s)
	case *ast.IfStmt:
		w.ifStatement(s)
	case *ast.SwitchStmt:
		w.switchStatement(s, label)
	case *ast.ForStmt:
		w.forStatement(s, label)
	case *ast.RangeStmt:
		w.rangeStatement(s, label)
	case *ast.BranchStmt:
		w.branchStatement(s)
	case *ast.ReturnStmt:
		w.returnStatement(s)
	case *ast.TypeSwitchStmt:
		w.refuse(s.Pos(), unpriced("a type switch"))
	default:
		w.refuse(s.Pos(), concurrency)
	}
}

func (w *walker) declaration(d *ast.GenDecl) {
	if d.Tok != token.VAR {
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		values := w.list(spec.Values, len(spec.Names))
		for i, name := range spec.Names {
			if len(spec.Values) == 0 {
				values[i] = w.zero(w.typeOf(name))
			}
			w.target(name)(values[i])
		}
	}
}

func (w *walker) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		w.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, w.eval(s.Rhs[0]))
		return
	}
	targets := make([]func(value), len(s.Lhs))
	for i, left := range s.Lhs {
		targets[i] = w.target(left)
	}
	values := w.list(s.Rhs, len(s.Lhs))
	w.pos = s.Pos()
	for i, assign := range targets {
		assign(values[i])
	}
	if isBlank(s.Lhs[0]) && len(s.Lhs) == 1 {
		w.keep(values[0], used)
	}
}

// target returns the function that assigns to e, or declares it.
func (w *walker) target(e ast.Expr) func(value) {
	if e == nil || isBlank(e) {
		return func(value) {}
	}
	if name, ok := e.(*ast.Ident); ok {
		if v, ok := w.info.Defs[name].(*types.Var); ok {
			return func(initial value) { w.declare(v, initial) }
		}
	}
	place := w.locate(e)
	return func(v value) { w.write(place, w.typeOf(e), v) }
}

func (w *walker) step(s *ast.IncDecStmt) {
	op, one := token.ADD, w.integer(1)
	if s.Tok == token.DEC {
		op = token.SUB
	}
	if w.class(w.typeOf(s.X)) == realLeaf {
		one = w.float(1)
	}
	w.update(s.X, op, one)
}

func (w *walker) update(e ast.Expr, op token.Token, operand value) {
	place, t := w.locate(e), w.typeOf(e)
	w.write(place, t, w.operate(op, t, w.read(place, t), operand))
}

func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && name.Name == "_"
}
