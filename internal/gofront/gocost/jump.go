package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// scope is the code that a break, a continue or a return leaves.
type scope struct {
	outer   *scope
	catches token.Token
	label   types.Object
	region  *region
}

// exit is a path that has jumped to the end of a scope.
type exit struct {
	to    *scope
	state *state
}

// gather walks a scope, and returns the states of the paths that jumped to its end.
func (w *walker) gather(s *scope, code func()) []*state {
	s.outer, s.region = w.scope, w.region
	w.scope = s
	before := len(w.exits)
	code()
	w.scope = s.outer
	var states []*state
	others := w.exits[:before]
	for _, e := range w.exits[before:] {
		if e.to == s {
			states = append(states, e.state)
		} else {
			others = append(others, e)
		}
	}
	w.exits = others
	return states
}

// within walks a scope, and merges all the paths that reach its end.
func (w *walker) within(s *scope, code func()) {
	for _, early := range slices.Backward(w.gather(s, code)) {
		w.state = w.merge(early, w.state)
	}
}

// diverted reports whether one of the latest exits makes the code that follows
// conditional. One that ends the loop does not: every trip but the last goes on.
func (w *walker) diverted(since int) bool {
	loop := w.region.loop()
	return slices.ContainsFunc(w.exits[since:], func(e exit) bool { return loop.contains(e.to.region) })
}

func (w *walker) jump(to *scope) {
	for r := w.region; r != to.region; r = r.parent {
		if r.streams() {
			w.refuse(w.pos, leavesRun)
		}
	}
	if w.region != to.region {
		w.flush()
		w.branchHere()
	}
	w.exits = append(w.exits, exit{to, w.state})
	w.state = nil
}

// branchHere prices the tests of this region that lead to the current path.
func (w *walker) branchHere() {
	for g := w.state.guard; g.condition != nil; g = g.earlier {
		if g.condition.region == w.region {
			w.branchOn(g.condition, used)
		}
	}
}

func (w *walker) branchStatement(s *ast.BranchStmt) {
	for to := w.scope; to != nil; to = to.outer {
		if to.catches == s.Tok && (s.Label == nil || to.label == w.info.Uses[s.Label]) {
			w.jump(to)
			return
		}
	}
	w.refuse(s.Pos(), jumps)
}

func (w *walker) returnStatement(s *ast.ReturnStmt) {
	if len(s.Results) > 0 {
		for i, v := range w.list(s.Results, len(w.frame.results)) {
			result := w.frame.results[i]
			w.write(w.frame.variables[result], result.Type(), v)
		}
	}
	if w.state != nil {
		w.pos = s.Pos()
		w.jump(w.frame.returns)
	}
}
