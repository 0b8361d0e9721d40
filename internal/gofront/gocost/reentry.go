package gocost

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// fewTrips is a count that cannot enter a wait often enough to look endless.
const fewTrips = 64

// reenteringLines finds the lines with a call that a loop may make over and over with no metered work in
// between. A wait that is reached from there may be left and entered again, unseen by the runtime.
func (s *survey) reenteringLines(parsed []*ast.File) map[siteKey]bool {
	lines := map[siteKey]bool{}
	for _, file := range parsed {
		for n := range ast.Preorder(file) {
			body, counter := s.idleLoop(n)
			if body == nil {
				continue
			}
			ast.Inspect(body, func(inner ast.Node) bool {
				if call, ok := inner.(*ast.CallExpr); ok && !s.movesWith(call, counter) {
					lines[s.lineOf(call.Lparen)] = true
				}
				// A literal is on the stack above this loop's call only if it is called here.
				_, literal := inner.(*ast.FuncLit)
				return !literal
			})
		}
	}
	return lines
}

// idleLoop returns the body and the variables of a loop that is no wait itself, and may make many trips without work.
func (s *survey) idleLoop(n ast.Node) (body *ast.BlockStmt, variables []types.Object) {
	switch loop := n.(type) {
	case *ast.ForStmt:
		if s.looksOf(loop) != nil {
			return nil, nil
		}
		if step, ok := loop.Post.(*ast.IncDecStmt); ok {
			variables = append(variables, s.info.ObjectOf(nameOf(step.X)))
		}
		body = loop.Body
	case *ast.RangeStmt:
		trips := s.info.Types[loop.X].Value
		if trips != nil && trips.Kind() == constant.Int &&
			constant.Compare(trips, token.LEQ, constant.MakeInt64(fewTrips)) {
			return nil, nil
		}
		for _, e := range []ast.Expr{loop.Key, loop.Value} {
			if name := nameOf(e); name != nil {
				variables = append(variables, s.info.ObjectOf(name))
			}
		}
		body = loop.Body
	}
	if body == nil || s.surelyWorks(body, nil) {
		return nil, nil
	}
	return body, variables
}

// surelyWorks reports whether a block always makes a call that the runtime charges for, other than a look.
func (s *survey) surelyWorks(block *ast.BlockStmt, callers []ast.Node) bool {
	return slices.ContainsFunc(block.List, func(statement ast.Stmt) bool {
		var e ast.Expr
		switch statement := statement.(type) {
		case *ast.ExprStmt:
			e = statement.X
		case *ast.AssignStmt:
			e = statement.Rhs[0]
		case *ast.RangeStmt:
			e = statement.X
		}
		call, ok := e.(*ast.CallExpr)
		if !ok {
			return false
		}
		if f, ok := s.resolve(call.Fun).(*ast.FuncDecl); ok {
			return !slices.Contains(callers, ast.Node(f)) && s.surelyWorks(f.Body, append(callers, f))
		}
		f, ok := s.info.Uses[nameOf(call.Fun)].(*types.Func)
		return ok && isAPI(f.Pkg()) && (!s.onlyLooks(call) || s.markerName(call) != "")
	})
}

// movesWith reports whether a call is a Get of another element in each trip, which the runtime can see.
func (s *survey) movesWith(call *ast.CallExpr, variables []types.Object) bool {
	if s.markerName(call) != "Get" {
		return false
	}
	moves, wraps := false, false
	for n := range ast.Preorder(call.Args[len(call.Args)-1]) {
		switch n := n.(type) {
		case *ast.Ident:
			moves = moves || slices.Contains(variables, s.info.Uses[n])
		case *ast.BinaryExpr:
			wraps = wraps || n.Op != token.ADD && n.Op != token.SUB && n.Op != token.MUL
		}
	}
	return moves && !wraps
}
