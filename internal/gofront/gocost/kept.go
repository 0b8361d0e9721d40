package gocost

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Kept is a use of a slice after the loop that borrowed it, at elements that are known from the source.
type Kept struct {
	// LoopLine is the line of that loop's Run. The slice was the Stream-th of the Streams that it borrowed.
	LoopLine, Stream, Streams int
	// First is the first element. EachTrip says that the using loop goes on from there, one element a trip.
	First    int64
	EachTrip bool
	Write    bool
}

// loan is a slice that a variable has borrowed.
type loan struct {
	Kept
	end token.Pos // of its loop
}

// keptSlices lists such uses under the line of the marker that is called along with them,
// and one with no Streams under the line of each loop whose slices are kept.
func (s *survey) keptSlices(parsed []*ast.File) map[siteKey][]Kept {
	kept := map[siteKey][]Kept{}
	for _, file := range parsed {
		loans := map[types.Object]loan{}
		for n := range ast.Preorder(file) {
			if block, ok := n.(*ast.BlockStmt); ok {
				s.findLoans(block, loans)
			}
		}
		for n := range ast.Preorder(file) {
			if block, ok := n.(*ast.BlockStmt); ok && len(loans) > 0 {
				s.findKept(block, loans, kept)
			}
		}
	}
	return kept
}

func (s *survey) loopMarkerOf(statement ast.Stmt) (*ast.RangeStmt, *ast.CallExpr) {
	if loop, ok := statement.(*ast.RangeStmt); ok {
		if call, ok := loop.X.(*ast.CallExpr); ok && isLoopMarker(s.markerName(call)) {
			return loop, call
		}
	}
	return nil, nil
}

func (s *survey) lends(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := strings.CutPrefix(methodName(s.info.Uses[nameOf(call.Fun)]), "mem.Array.")
	return ok && slices.ContainsFunc([]string{"Read", "Write", "Update"}, func(how string) bool {
		return strings.HasPrefix(method, how)
	})
}

func (s *survey) findLoans(block *ast.BlockStmt, loans map[types.Object]loan) {
	var borrowers []types.Object
	for _, statement := range block.List {
		if set, ok := statement.(*ast.AssignStmt); ok && len(set.Lhs) == len(set.Rhs) {
			for i, source := range set.Rhs {
				if s.lends(source) {
					name, _ := set.Lhs[i].(*ast.Ident)
					borrowers = append(borrowers, s.info.ObjectOf(name))
				}
			}
		}
		loop, marker := s.loopMarkerOf(statement)
		if loop == nil {
			continue
		}
		line := s.files.PositionFor(marker.Lparen, false).Line
		for i, v := range borrowers {
			if v != nil && len(s.assigned[v]) == 1 {
				loans[v] = loan{Kept{LoopLine: line, Stream: i, Streams: len(borrowers)}, loop.End()}
			}
		}
		borrowers = nil
	}
}

// findKept looks at the statements that always run with a marker: a loop's body, and those that follow a Count.
func (s *survey) findKept(block *ast.BlockStmt, loans map[types.Object]loan, kept map[siteKey][]Kept) {
	for i, statement := range block.List {
		loop, marker := s.loopMarkerOf(statement)
		var index types.Object
		along := block.List[i+1:]
		if loop != nil {
			along, index = loop.Body.List, s.info.ObjectOf(nameOf(loop.Key))
		} else if plain, ok := statement.(*ast.ExprStmt); ok {
			marker, _ = plain.X.(*ast.CallExpr)
		}
		if marker == nil || s.markerName(marker) == "" {
			continue
		}
		at := s.files.PositionFor(marker.Lparen, false)
		for _, use := range s.usesAlong(along, index, loans) {
			key, lender := siteKey{file: at.Filename, line: at.Line}, siteKey{file: at.Filename, line: use.LoopLine}
			kept[key] = append(kept[key], use)
			kept[lender] = append(kept[lender], Kept{LoopLine: use.LoopLine})
		}
	}
}

// usesAlong stops at the first statement that is no assignment, since that may branch or synchronise.
func (s *survey) usesAlong(statements []ast.Stmt, index types.Object, loans map[types.Object]loan) (uses []Kept) {
	for _, statement := range statements {
		var targets []ast.Expr
		switch statement := statement.(type) {
		case *ast.AssignStmt:
			targets = statement.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{statement.X}
		default:
			return uses
		}
		ast.Inspect(statement, func(n ast.Node) bool {
			element, ok := n.(*ast.IndexExpr)
			if !ok {
				_, literal := n.(*ast.FuncLit)
				return !literal
			}
			name, _ := element.X.(*ast.Ident)
			l, borrowed := loans[s.info.Uses[name]]
			if borrowed && element.Pos() > l.end && s.locate(&l.Kept, element.Index, index) {
				l.Write = slices.Contains(targets, ast.Expr(element))
				uses = append(uses, l.Kept)
			}
			return true
		})
	}
	return uses
}

// locate reads a subscript that is a constant, a loop's index, or their sum.
func (s *survey) locate(use *Kept, subscript ast.Expr, index types.Object) bool {
	if known := s.info.Types[subscript].Value; known != nil {
		offset, exact := constant.Int64Val(constant.ToInt(known))
		use.First += offset
		return exact
	}
	if sum, ok := subscript.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return s.locate(use, sum.X, index) && s.locate(use, sum.Y, index)
	}
	name, _ := subscript.(*ast.Ident)
	isIndex := index != nil && s.info.Uses[name] == index && !use.EachTrip
	use.EachTrip = true
	return isIndex
}
