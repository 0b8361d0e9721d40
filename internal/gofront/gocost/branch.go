package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// course is code that may or may not run.
type course struct {
	pos    token.Pos
	marked bool
	walk   func()
}

func (w *walker) block(list []ast.Stmt) course {
	c := course{walk: func() { w.statements(list) }}
	for _, s := range list {
		if !c.pos.IsValid() {
			c.pos = s.Pos()
		}
		c.marked = c.marked || w.holdsMarker(s)
	}
	return c
}

// conditionally walks code that its own marker pays for, or else a cheap arm.
func (w *walker) conditionally(c course) {
	if c.marked {
		w.branchOn(w.state.guard.condition, used)
		w.inside(&region{pos: c.pos}, c.walk)
		return
	}
	outer := w.arm
	w.arm = &arm{outer, c.pos}
	c.walk()
	w.arm = outer
}

// certainly walks an arm whose condition is a constant, at least in this trip
// of an unrolled loop. Its markers must pay for the same code in every trip.
func (w *walker) certainly(c course) {
	if c.marked {
		w.inside(&region{pos: c.pos}, c.walk)
	} else {
		c.walk()
	}
}

func (w *walker) branchOn(condition *node, as role) {
	if condition == nil || condition.known() {
		return
	}
	if condition.is("!") {
		condition = condition.args[0]
	}
	w.keep(w.compute(pipeline.Branch, "branch", false, condition), as)
}

// fork walks both courses, and merges what they leave.
func (w *walker) fork(condition *node, then, otherwise course) {
	if holds, ok := condition.constant(); ok {
		if holds == 0 {
			then = otherwise
		}
		w.certainly(then)
		return
	}
	if then.marked || otherwise.marked {
		w.flush()
	}
	before := w.state
	take := func(condition *node, c course) *state {
		w.state = before.when(condition)
		w.conditionally(c)
		return w.state
	}
	w.state = w.merge(take(condition, then), take(w.not(condition), otherwise))
}

func (w *walker) ifStatement(s *ast.IfStmt) {
	w.statement(s.Init, nil)
	var otherwise []ast.Stmt
	if s.Else != nil {
		otherwise = []ast.Stmt{s.Else}
	}
	w.fork(w.number(s.Cond), w.block(s.Body.List), w.alternative(otherwise))
}

// alternative is the else of an if. The test of an "else if" stays with the
// parent's cheap code, whichever of the later arms hold markers.
func (w *walker) alternative(list []ast.Stmt) course {
	c := w.block(list)
	if len(list) == 1 {
		if chained, ok := list[0].(*ast.IfStmt); ok {
			c.marked = w.holdsMarker(chained.Init) || w.holdsMarker(chained.Cond)
		}
	}
	return c
}

func (w *walker) switchStatement(s *ast.SwitchStmt, label types.Object) {
	w.statement(s.Init, nil)
	matches := w.number
	if s.Tag != nil {
		tag := w.eval(s.Tag)
		matches = func(e ast.Expr) *node { return w.scalar(w.operate(token.EQL, w.typeOf(s.Tag), tag, w.eval(e))) }
	}
	chain := w.block(nil)
	for i, clause := range s.Body.List {
		if clause.(*ast.CaseClause).List == nil {
			chain = w.block(caseBody(s.Body.List[i:]))
		}
	}
	for i := len(s.Body.List) - 1; i >= 0; i-- {
		clause, otherwise := s.Body.List[i].(*ast.CaseClause), chain
		if clause.List == nil {
			continue
		}
		marked := slices.ContainsFunc(clause.List, func(e ast.Expr) bool { return w.holdsMarker(e) })
		chain = course{pos: clause.Pos(), marked: marked, walk: func() {
			condition := w.truth(false)
			for _, e := range clause.List {
				condition = w.or(condition, matches(e))
			}
			w.fork(condition, w.block(caseBody(s.Body.List[i:])), otherwise)
		}}
	}
	w.within(&scope{catches: token.BREAK, label: label}, chain.walk)
}

// caseBody is the code of the first clause, and of those into which it falls.
func caseBody(clauses []ast.Stmt) []ast.Stmt {
	body := clauses[0].(*ast.CaseClause).Body
	if last := len(body) - 1; last >= 0 {
		if jump, ok := body[last].(*ast.BranchStmt); ok && jump.Tok == token.FALLTHROUGH {
			return append(body[:last:last], caseBody(clauses[1:])...)
		}
	}
	return body
}

// shortCircuit evaluates && or ||. A right side with no marker is priced as if it always ran.
func (w *walker) shortCircuit(e *ast.BinaryExpr) *node {
	left := w.number(e.X)
	needed, combine := left, w.and
	if e.Op == token.LOR {
		needed, combine = w.not(left), w.or
	}
	right := left
	evaluate := func() { right = w.number(e.Y) }
	if w.holdsMarker(e.Y) {
		w.fork(needed, course{e.Y.Pos(), true, evaluate}, w.block(nil))
	} else if holds, ok := needed.constant(); !ok || holds != 0 {
		evaluate()
	}
	return combine(left, right)
}
