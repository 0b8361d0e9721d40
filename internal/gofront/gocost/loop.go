package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// maxUnroll is the most trips of a loop with constant bounds that is unrolled.
const maxUnroll = 64

func (w *walker) forStatement(s *ast.ForStmt, label types.Object) {
	w.statement(s.Init, nil)
	trip := func() {
		w.trip(s.Body, label)
		w.statement(s.Post, nil)
	}
	more := func() *node { return w.number(s.Cond) }
	if s.Cond != nil && s.Post != nil && w.mayUnroll(s.Body) && !w.holdsMarker(s.Cond) &&
		w.isShort(more, s.Post) && w.unroll(s, label, more, trip) {
		return
	}
	w.repeat(region{shape: plainLoop, pos: s.Pos()}, label, func(end *scope) {
		w.test(s.Cond, end)
		trip()
	})
}

// test leaves the loop unless each part of its condition holds.
func (w *walker) test(condition ast.Expr, end *scope) {
	if condition == nil {
		return
	}
	if both, ok := ast.Unparen(condition).(*ast.BinaryExpr); ok && both.Op == token.LAND {
		w.test(both.X, end)
		w.test(both.Y, end)
		return
	}
	w.branchOn(w.number(condition), loopTest)
	w.flush()
	w.exits = append(w.exits, exit{end, w.state.clone()})
}

func (w *walker) trip(body *ast.BlockStmt, label types.Object) {
	w.within(&scope{catches: token.CONTINUE, label: label}, func() { w.statements(body.List) })
}

func (w *walker) rangeStatement(s *ast.RangeStmt, label types.Object) {
	if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && isLoopMarker(w.markerName(call)) {
		w.streamLoop(s, call, label)
		return
	}
	count, item := w.sequence(s)
	trip := func(index *node) {
		w.pos = s.Pos()
		w.target(s.Key)(index)
		if s.Value != nil {
			w.target(s.Value)(item(index))
		}
		w.trip(s.Body, label)
	}
	if trips, ok := count.constant(); ok && trips <= maxUnroll && w.mayUnroll(s.Body) {
		done := int64(-1)
		w.unroll(s, label, func() *node { done++; return w.truth(done < trips) }, func() { trip(w.integer(done)) })
		return
	}
	w.keep(count, used)
	w.repeat(region{shape: plainLoop, pos: s.Pos(), counted: true}, label, func(*scope) { trip(w.counter()) })
}

// sequence returns the length of what a range statement visits, and a way to read its items.
func (w *walker) sequence(s *ast.RangeStmt) (count *node, item func(index *node) value) {
	t := w.typeOf(s.X)
	if invalid(t) {
		w.refuse(s.Pos(), unknownType(types.ExprString(s.X)))
	}
	switch over := w.underlying(t).(type) {
	case *types.Slice, *types.Array, *types.Pointer:
		items, of := w.items(s.X)
		return w.length(items), func(index *node) value { return w.read(w.item(items, of, index), of) }
	case *types.Signature:
		w.handOver(w.eval(s.X), t, callback)
	case *types.Chan:
		w.refuse(s.Pos(), concurrency)
	default:
		if w.class(over) == wholeLeaf || invalid(over) {
			return w.number(s.X), func(*node) value { return w.unknown(false) }
		}
		w.refuse(s.Pos(), unpriced("a range over a map or a string"))
	}
	return w.unknown(false), func(*node) value { return w.anything(w.typeOf(s.Value)) }
}

// streamLoop walks `for i := range l.Run()`.
func (w *walker) streamLoop(s *ast.RangeStmt, call *ast.CallExpr, label types.Object) {
	name, kind := w.markerName(call), runLoop
	if name == "SIMD" {
		kind = simdLoop
	}
	w.eval(ast.Unparen(call.Fun).(*ast.SelectorExpr).X)
	body := w.repeat(region{shape: kind, pos: s.Pos(), counted: true}, label, func(*scope) {
		w.target(s.Key)(w.counter())
		w.trip(s.Body, label)
	})
	w.markers = append(w.markers, marker{call, name, w.region, body})
}

// counter is the index of the current loop.
func (w *walker) counter() *node {
	index := w.add(node{form: carried})
	index.next = w.advance(index, 1)
	return index
}

// mayUnroll reports whether a loop's trips can be priced as part of the current block.
func (w *walker) mayUnroll(body *ast.BlockStmt) bool {
	if slices.ContainsFunc(w.ownMarkers(body, true), func(name string) bool {
		return !w.region.streams() || name != "Get" && name != "Set"
	}) {
		return false
	}
	return w.paying() || !w.leadsToMarker(body)
}

// isShort runs a loop's control by itself, to see whether it soon ends.
func (w *walker) isShort(more func() *node, post ast.Stmt) bool {
	defer w.checkpoint()()
	for range maxUnroll + 1 {
		if holds, ok := more().constant(); !ok || holds == 0 {
			return ok
		}
		w.statement(post, nil)
	}
	return false
}

// unroll walks every trip of a loop. It undoes that, and fails, if the body
// turns out to disturb the count.
func (w *walker) unroll(s ast.Stmt, label types.Object, more func() *node, trip func()) bool {
	undo, outer, before, ended := w.checkpoint(), w.arm, len(w.exits), false
	w.within(&scope{catches: token.BREAK, label: label}, func() {
		for range maxUnroll + 1 {
			ended = w.state == nil
			if ended {
				break
			}
			if holds, ok := more().constant(); !ok || holds == 0 {
				ended = ok
				break
			}
			if w.arm == outer && w.diverted(before) {
				w.arm = &arm{outer, s.Pos()}
			}
			trip()
		}
		w.arm = outer
	})
	if !ended {
		undo()
	}
	return ended
}

// checkpoint returns a function that takes the walk back to this point.
func (w *walker) checkpoint() func() {
	found, known := w.trace, w.state.clone()
	return func() { w.trace, w.state = found, known.clone() }
}
