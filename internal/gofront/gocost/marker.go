package gocost

import (
	"go/ast"
	"go/token"
	"slices"
)

// markerName returns "Run", "SIMD", "Count", "Get" or "Set" for a call of a marker.
func (s *survey) markerName(call *ast.CallExpr) string {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return markerNamed(s.info.Uses[selector.Sel])
	}
	return ""
}

// markersIn returns the positions of the markers that are written in n, at any depth.
func (s *survey) markersIn(n ast.Node) []token.Pos {
	if n == nil {
		return nil
	}
	first, _ := slices.BinarySearch(s.markerAt, n.Pos())
	end, _ := slices.BinarySearch(s.markerAt, n.End())
	return s.markerAt[first:end]
}

func (s *survey) holdsMarker(n ast.Node) bool { return len(s.markersIn(n)) > 0 }

func (s *survey) holdsRunLoop(n ast.Node) bool {
	return slices.ContainsFunc(s.markersIn(n), func(pos token.Pos) bool { return s.runAt[pos] })
}

// leadsToMarker reports whether n holds a marker or calls a function that does.
func (s *survey) leadsToMarker(n ast.Node) bool {
	for inner := range ast.Preorder(n) {
		if call, ok := inner.(*ast.CallExpr); ok && s.holdsMarker(s.resolve(call.Fun)) {
			return true
		}
	}
	return s.holdsMarker(n)
}

// ownMarkers names the markers that every run of a loop's or a function's body meets.
func (s *survey) ownMarkers(body *ast.BlockStmt, inLoop bool) []string {
	if !s.holdsMarker(body) {
		return nil
	}
	var names []string
	for _, statement := range body.List {
		ast.Inspect(statement, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.BlockStmt, *ast.ForStmt:
				return false
			case *ast.CallExpr:
				if name := s.markerName(n); name != "" {
					names = append(names, name)
				}
			}
			return true
		})
		if skips(statement, inLoop) {
			break
		}
	}
	return names
}

// skips reports whether a statement may skip the rest of the body around it.
func skips(statement ast.Stmt, inLoop bool) bool {
	found := false
	ast.Inspect(statement, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
			return false
		case *ast.BranchStmt:
			found = found || inLoop && n.Tok == token.CONTINUE
		case *ast.ReturnStmt:
			found = found || !inLoop
		}
		return true
	})
	return found
}
