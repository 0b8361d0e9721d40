package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// survey is what is known of a source before any kernel is walked.
type survey struct {
	files        *token.FileSet
	info         *types.Info
	declarations map[*types.Func]ast.Node
	// assigned lists what each variable or field is set to; nil stands for anything else.
	assigned map[types.Object][]ast.Expr
	markerAt []token.Pos        // in order
	runAt    map[token.Pos]bool // which of those are Run or SIMD

	functions []ast.Node        // every declaration and literal, outer ones first
	called    map[ast.Node]bool // declarations that are called by name
	launched  map[ast.Node]bool // declarations that the host offloads
	serial    map[ast.Node]bool // functions that Host.Serial runs on one thread
}

func newSurvey(files *token.FileSet, parsed []*ast.File, info *types.Info) *survey {
	s := &survey{
		files: files, info: info, declarations: map[*types.Func]ast.Node{}, assigned: map[types.Object][]ast.Expr{},
		runAt: map[token.Pos]bool{}, called: map[ast.Node]bool{},
		launched: map[ast.Node]bool{}, serial: map[ast.Node]bool{},
	}
	var calls []*ast.CallExpr
	for _, file := range parsed {
		for n := range ast.Preorder(file) {
			s.noteAssignments(n)
			switch n := n.(type) {
			case *ast.FuncDecl:
				if f, ok := info.Defs[n.Name].(*types.Func); ok && n.Body != nil {
					s.declarations[f] = n
					s.functions = append(s.functions, n)
				}
			case *ast.FuncLit:
				s.functions = append(s.functions, n)
			case *ast.CallExpr:
				calls = append(calls, n)
			}
		}
	}
	for _, call := range calls {
		s.noteCall(call)
	}
	slices.Sort(s.markerAt)
	return s
}

func (s *survey) noteAssignments(n ast.Node) {
	note := func(target ast.Expr, sources []ast.Expr, i, count int) {
		var source ast.Expr
		if len(sources) == count {
			source = ast.Unparen(sources[i])
		}
		if v, ok := s.info.ObjectOf(nameOf(target)).(*types.Var); ok {
			if _, indexed := target.(*ast.IndexExpr); !indexed {
				s.assigned[v.Origin()] = append(s.assigned[v.Origin()], source)
			}
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			note(target, n.Rhs, i, len(n.Lhs))
		}
	case *ast.ValueSpec:
		for i := 0; i < len(n.Names) && len(n.Values) > 0; i++ {
			note(n.Names[i], n.Values, i, len(n.Names))
		}
	case *ast.KeyValueExpr:
		if v, ok := s.info.Uses[nameOf(n.Key)].(*types.Var); ok && v.IsField() {
			note(n.Key, []ast.Expr{n.Value}, 0, 1)
		}
	}
}

func (s *survey) noteCall(call *ast.CallExpr) {
	if name := s.markerName(call); name != "" {
		s.runAt[call.Lparen] = isLoopMarker(name)
		s.markerAt = append(s.markerAt, call.Lparen)
	}
	s.called[s.resolve(call.Fun)] = true
	for _, arg := range call.Args {
		switch methodName(s.info.Uses[nameOf(call.Fun)]) {
		case "workload.Host.Serial":
			s.serial[s.resolve(arg)] = true
		case "workload.Host.Target", "workload.Host.Tasks", "workload.Host.Spawn":
			s.launched[s.resolve(arg)] = true
		}
	}
}

// onlyValue returns the expression that a variable is set to, if there is only one.
func (s *survey) onlyValue(o types.Object) ast.Expr {
	v, ok := o.(*types.Var)
	if ok && (v.Kind() == types.LocalVar || v.Kind() == types.PackageVar) && len(s.assigned[o]) == 1 {
		return s.assigned[o][0]
	}
	return nil
}

// resolve returns the source of the function that e stands for, if that is plain.
func (s *survey) resolve(e ast.Expr) ast.Node {
	named := s.info.Uses[nameOf(e)]
	if f, ok := named.(*types.Func); ok {
		return s.declarations[f.Origin()]
	}
	if only := s.onlyValue(named); only != nil {
		e = only
	}
	if literal, ok := e.(*ast.FuncLit); ok {
		return literal
	}
	return nil
}

// boundFunction returns the function that a variable of the host always holds, if any.
func (s *survey) boundFunction(v *types.Var) *function {
	only := s.onlyValue(v)
	if literal, ok := only.(*ast.FuncLit); ok {
		return &function{literal: literal}
	}
	if f, ok := s.info.Uses[nameOf(only)].(*types.Func); ok && f.Signature().Recv() == nil {
		return &function{declared: f.Origin()}
	}
	return nil
}
