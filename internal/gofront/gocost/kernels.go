package gocost

import (
	"go/ast"
	"go/token"
	"slices"
)

// tour walks each function that is priced by itself, once.
type tour struct {
	*survey
	kernels []*walker
	walked  map[ast.Node]bool
	reached map[token.Pos]bool // markers
}

// walkKernels starts from the functions that take a core and that no kernel calls
// by name. It ends with any function that holds a marker which those did not reach.
func (s *survey) walkKernels() []*walker {
	t := tour{survey: s, walked: map[ast.Node]bool{}, reached: map[token.Pos]bool{}}
	takers := s.coreTakers()
	for _, function := range takers {
		if s.launched[function] || s.serial[function] || !s.called[function] {
			t.visit(function)
		}
	}
	for _, candidates := range [][]ast.Node{takers, s.functions} {
		for _, pos := range s.markerAt {
			if !t.reached[pos] {
				t.visit(innermost(candidates, pos))
			}
		}
	}
	return t.kernels
}

func (t *tour) visit(function ast.Node) {
	if function == nil || t.walked[function] {
		return
	}
	t.walked[function] = true
	w := walk(t.survey, function)
	t.kernels = append(t.kernels, w)
	for _, m := range w.markers {
		t.reached[m.call.Lparen] = true
	}
	if len(w.refusals) > 0 {
		for _, pos := range t.markersIn(function) {
			t.reached[pos] = true
		}
	}
	for _, callee := range w.callees {
		t.visit(callee)
	}
}

// coreTakers lists the functions that take a core, but for those inside another.
func (s *survey) coreTakers() []ast.Node {
	var takers []ast.Node
	for _, function := range s.functions {
		if takesCore(s.signature(function)) && innermost(takers, function.Pos()) == nil {
			takers = append(takers, function)
		}
	}
	return takers
}

// innermost returns the last of the functions that enclose pos, or nil.
func innermost(functions []ast.Node, pos token.Pos) ast.Node {
	for _, function := range slices.Backward(functions) {
		if function.Pos() <= pos && pos < function.End() {
			return function
		}
	}
	return nil
}
