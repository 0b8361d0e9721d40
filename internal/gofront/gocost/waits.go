package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// waitingLines finds the lines with a call in a loop that only another core can end.
func (s *survey) waitingLines(parsed []*ast.File) map[siteKey]Wait {
	lines := map[siteKey]Wait{}
	for _, file := range parsed {
		for n := range ast.Preorder(file) {
			if loop, ok := n.(*ast.ForStmt); ok {
				looks := s.looksOf(loop)
				for _, call := range looks {
					lines[s.lineOf(call.Lparen)] = Wait{Waits: true}
				}
				if looks != nil {
					s.markStays(loop, lines)
				}
			}
		}
	}
	return lines
}

// looksOf returns the calls of a loop, if they only look at what others share,
// and nothing that it carries from trip to trip steers it.
func (s *survey) looksOf(loop *ast.ForStmt) (looks []*ast.CallExpr) {
	steering := []ast.Expr{loop.Cond}
	sources := map[types.Object][]ast.Expr{} // of each variable that it sets
	plain := true
	set := func(target ast.Expr, from ...ast.Expr) {
		name, ok := target.(*ast.Ident)
		plain = plain && ok
		if ok {
			sources[s.info.ObjectOf(name)] = append(sources[s.info.ObjectOf(name)], from...)
		}
	}
	for _, part := range []ast.Node{loop.Cond, loop.Post, loop.Body} {
		if part == nil {
			continue
		}
		for n := range ast.Preorder(part) {
			switch n := n.(type) {
			case *ast.CallExpr:
				plain = plain && s.onlyLooks(n)
				looks, steering = append(looks, n), append(steering, n)
			case *ast.IfStmt:
				steering = append(steering, n.Cond)
			case *ast.IncDecStmt:
				set(n.X, n.X)
			case *ast.AssignStmt:
				for _, target := range n.Lhs {
					set(target, n.Rhs...)
					if n.Tok != token.ASSIGN && n.Tok != token.DEFINE {
						set(target, target)
					}
				}
			case *ast.BranchStmt: // an outer loop may count the trips
				plain = plain && (n.Label == nil || n.Tok == token.BREAK)
			case *ast.BlockStmt, *ast.ExprStmt, *ast.ReturnStmt:
			case ast.Stmt, *ast.StarExpr:
				plain = false
			case *ast.UnaryExpr:
				plain = plain && n.Op != token.AND && n.Op != token.ARROW
			}
		}
	}
	if !plain || s.anyCarried(steering, sources, nil) {
		return nil
	}
	return looks
}

func (s *survey) onlyLooks(call *ast.CallExpr) bool {
	callee := s.info.Uses[nameOf(call.Fun)]
	if f, ok := callee.(*types.Func); ok && isAPI(f.Pkg()) {
		looks := []string{"Count", "Flush", "TryLock", "CompareAndSwap", "ID", "Rank", "Row", "Column", "Group"}
		return markerNamed(f) == "Get" || slices.Contains(looks, f.Name())
	}
	return s.info.Types[call.Fun].IsType()
}

// anyCarried reports whether an expression depends on a variable that is computed from itself.
func (s *survey) anyCarried(expressions []ast.Expr, sources map[types.Object][]ast.Expr, through []types.Object) bool {
	for _, e := range expressions {
		if e == nil {
			continue
		}
		for n := range ast.Preorder(e) {
			name, _ := n.(*ast.Ident)
			v := s.info.Uses[name]
			if v != nil && (slices.Contains(through, v) || s.anyCarried(sources[v], sources, append(through, v))) {
				return true
			}
		}
	}
	return false
}
