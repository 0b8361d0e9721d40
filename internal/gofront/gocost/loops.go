package gocost

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"
)

// Loops returns the first lines of the loops that a line of a file stands in or
// opens, within its own function, the outermost first. A call of For or
// Distribute counts as a loop.
func (p *Program) Loops(name string, line int) (lines []int) {
	if p.source == nil {
		return nil
	}
	files := token.NewFileSet()
	text, err := fs.ReadFile(p.source, name)
	if err != nil {
		return nil
	}
	file, _ := parser.ParseFile(files, name, text, parser.SkipObjectResolution) // it has been compiled
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil {
			return false
		}
		first, last := files.Position(node.Pos()).Line, files.Position(node.End()).Line
		if line < first || line > last {
			return false
		}
		switch node := node.(type) {
		case *ast.FuncLit:
			if line > first {
				lines = nil
			}
		case *ast.ForStmt, *ast.RangeStmt:
			lines = append(lines, first)
		case *ast.CallExpr:
			method, ok := node.Fun.(*ast.SelectorExpr)
			if ok && slices.Contains([]string{"For", "Distribute"}, method.Sel.Name) {
				lines = append(lines, first)
			}
		}
		return true
	})
	return slices.Compact(lines)
}
