package gocost

import (
	"go/ast"
	"go/constant"
	"go/token"
	"math"
)

// Wait describes the calls of one line, if they stand in a loop that only another core can end.
type Wait struct {
	Waits bool
	// Stays says that the loop goes round again whenever it has made such a call, or failed in it.
	Stays bool
	// StaysAt says the same of a Get that has read that value. It may be nil.
	StaysAt func(value float64) bool
}

// markStays notes the calls by which the runtime can tell that a wait has not been left.
func (s *survey) markStays(loop *ast.ForStmt, lines map[siteKey]Wait) {
	test, staysIf, rest := onlyTest(loop)
	if test == nil || s.setsAnyOf(loop, test) {
		return
	}
	for _, statement := range rest {
		for n := range ast.Preorder(statement) {
			if call, ok := n.(*ast.CallExpr); ok && s.lineOf(call.Lparen) != s.lineOf(test.End()) {
				lines[s.lineOf(call.Lparen)] = Wait{Waits: true, Stays: true}
			}
		}
	}
	if not, ok := ast.Unparen(test).(*ast.UnaryExpr); ok && not.Op == token.NOT {
		test, staysIf = not.X, !staysIf
	}
	switch test := ast.Unparen(test).(type) {
	case *ast.CallExpr: // an attempt on a lock or a word
		if !staysIf && len(s.markersIn(test)) == 0 {
			lines[s.lineOf(test.Lparen)] = Wait{Waits: true, Stays: true}
		}
	case *ast.BinaryExpr:
		get, ok := ast.Unparen(test.X).(*ast.CallExpr)
		holds := comparisonWith(test.Op, s.info.Types[test.Y].Value)
		if ok && holds != nil && s.markerName(get) == "Get" && len(s.markersIn(test)) == 1 {
			staysAt := func(value float64) bool { return holds(value) == staysIf }
			lines[s.lineOf(get.Lparen)] = Wait{Waits: true, StaysAt: staysAt}
		}
	}
}

func (s *survey) lineOf(pos token.Pos) siteKey {
	at := s.files.PositionFor(pos, false)
	return siteKey{file: at.Filename, line: at.Line}
}

// onlyTest finds the test of a loop with one way out, the result that keeps it going, and the statements after it.
func onlyTest(loop *ast.ForStmt) (test ast.Expr, staysIf bool, rest []ast.Stmt) {
	exits := 0
	for n := range ast.Preorder(loop.Body) {
		if leavesLoop(n) {
			exits++
		}
	}
	if loop.Cond != nil && exits == 0 {
		return loop.Cond, true, loop.Body.List
	}
	if loop.Cond != nil || exits != 1 {
		return nil, false, nil
	}
	for i, statement := range loop.Body.List {
		branch, ok := statement.(*ast.IfStmt)
		if ok && len(branch.Body.List) == 1 && leavesLoop(branch.Body.List[0]) {
			return branch.Cond, false, loop.Body.List[i+1:]
		}
	}
	return nil, false, nil
}

func leavesLoop(n ast.Node) bool {
	branch, jumps := n.(*ast.BranchStmt)
	_, returns := n.(*ast.ReturnStmt)
	return returns || jumps && branch.Tok != token.CONTINUE
}

// setsAnyOf reports whether a wait sets a variable of the expression.
func (s *survey) setsAnyOf(loop *ast.ForStmt, e ast.Expr) bool {
	var targets []ast.Expr
	for n := range ast.Preorder(loop) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets = append(targets, n.Lhs...)
		case *ast.IncDecStmt:
			targets = append(targets, n.X)
		}
	}
	for n := range ast.Preorder(e) {
		name, ok := n.(*ast.Ident)
		for _, target := range targets {
			if ok && s.info.ObjectOf(nameOf(target)) == s.info.ObjectOf(name) {
				return true
			}
		}
	}
	return false
}

// comparisonWith is nil unless it is a comparison with a constant that a float64 tells from its neighbours.
func comparisonWith(op token.Token, bound constant.Value) func(float64) bool {
	if bound == nil || bound.Kind() != constant.Int && bound.Kind() != constant.Float {
		return nil
	}
	y, _ := constant.Float64Val(bound)
	if math.Abs(y) >= 1<<53 {
		return nil
	}
	return map[token.Token]func(float64) bool{
		token.EQL: func(x float64) bool { return x == y },
		token.NEQ: func(x float64) bool { return x != y },
		token.LSS: func(x float64) bool { return x < y },
		token.LEQ: func(x float64) bool { return x <= y },
		token.GTR: func(x float64) bool { return x > y },
		token.GEQ: func(x float64) bool { return x >= y },
	}[op]
}
