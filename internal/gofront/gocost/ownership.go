package gocost

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// pass is memory that a kernel hands to a function that is metered by itself.
type pass struct {
	to        parameter
	from      parameter // if the kernel was handed it in turn
	forbidden *refusal  // if the callee must not write to it
}

// alone reports whether the kernel only ever runs on one thread, as a serial region.
func (w *walker) alone() bool { return w.serial[w.kernel] && !w.launched[w.kernel] }

// writeProblem returns the refusal of a write to place, if there is one.
func (w *walker) writeProblem(place ref) *refusal {
	switch host := place.object.owner.host; {
	case place.readOnly:
		return &refusal{w.pos, readOnly}
	case host != nil && !w.alone():
		return &refusal{w.pos, hostWrite(host.Name())}
	}
	return nil
}

func (w *walker) checkWrite(place ref) {
	if r := w.writeProblem(place); r != nil {
		w.refusals = append(w.refusals, *r)
	} else if p := place.object.owner.parameter; p.variable != nil && !slices.Contains(w.writes, p) {
		w.writes = append(w.writes, p)
	}
}

func (w *walker) notePass(to parameter, arg value) {
	place := w.pointer(arg)
	w.passes = append(w.passes, pass{to, place.object.owner.parameter, w.writeProblem(place)})
}

// checkPasses refuses each call that hands a function memory which it writes and must not.
func checkPasses(kernels []*walker) {
	written := map[parameter]bool{}
	for before := -1; before != len(written); {
		before = len(written)
		for _, w := range kernels {
			for _, p := range w.writes {
				written[p] = true
			}
			for _, p := range w.passes {
				if written[p.to] {
					written[p.from] = true
				}
			}
		}
	}
	for _, w := range kernels {
		for _, p := range w.passes {
			if written[p.to] && p.forbidden != nil {
				w.refuse(p.forbidden.pos, problem{"through this call, " + p.forbidden.cause, p.forbidden.fix})
			}
		}
	}
}

// noteBulk remembers whether the slice v, the value of e, is a large plain one from outside the kernel.
func (w *walker) noteBulk(e ast.Expr, v value) {
	n, _ := v.(*node)
	variable, _ := w.info.Uses[nameOf(e)].(*types.Var)
	if n == nil || variable == nil || n.owner == (owner{}) {
		return
	}
	sources := w.assigned[variable.Origin()]
	if len(sources) > 0 && !slices.ContainsFunc(sources, func(e ast.Expr) bool { return !w.makesBulk(e) }) {
		w.pointer(n).object.bulky = variable.Name()
	}
}

// makesBulk reports whether e is plainly the storage of a whole field: an Array's
// Host slice, or a new slice whose length is large or is a product of variables.
func (s *survey) makesBulk(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	if !s.isBuiltin(call) || nameOf(call.Fun).Name != "make" || len(call.Args) < 2 {
		return methodName(s.info.Uses[nameOf(call.Fun)]) == "mem.Array.Host"
	}
	scale, variables := s.extent(call.Args[1], 0)
	return scale > maxLocal || variables > 1
}

// extent views a length as a constant times a number of unknown factors.
func (s *survey) extent(e ast.Expr, depth int) (scale float64, variables int) {
	const maxDepth = 8
	if known := s.info.Types[e].Value; known != nil {
		scale, _ = constant.Float64Val(constant.ToFloat(known))
		return scale, 0
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		if e.Op == token.MUL {
			a, m := s.extent(e.X, depth)
			b, n := s.extent(e.Y, depth)
			return a * b, m + n
		}
	case *ast.Ident:
		if source := s.onlyValue(s.info.Uses[e]); source != nil && depth < maxDepth {
			return s.extent(source, depth+1)
		}
	}
	return 1, 1
}
