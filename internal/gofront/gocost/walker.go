package gocost

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// maxSteps bounds the statements walked for one kernel, after unrolling and inlining.
const maxSteps = 200_000

// walker executes one function symbolically. It builds the function's dataflow
// graph, and divides it into regions.
type walker struct {
	*survey
	graph
	trace

	kernel ast.Node // the function being walked
	frame  *frame
	state  *state // nil in code that cannot be reached
	scope  *scope

	spilled   map[token.Pos]bool // local objects that need an address
	outside   map[*types.Var]ref
	pointees  map[*node]*object
	lent      map[*object]*object // the elements of each Array
	callbacks map[*node]bool      // parameters that are functions, which the caller prices
	active    []ast.Node          // the functions being inlined

	objects, epochs, steps int
	finished               bool
}

// frame holds the variables of one call.
type frame struct {
	outer         *frame // that of the function around a literal
	variables     map[*types.Var]ref
	typeArguments map[*types.TypeParam]types.Type
	results       []*types.Var
	returns       *scope
}

// walk walks a function until it is settled which of its objects need an address.
func walk(s *survey, kernel ast.Node) (w *walker) {
	defer func() { w.giveUp(recover()) }()
	spilled := map[token.Pos]bool{}
	for before := -1; before != len(spilled); {
		before = len(spilled)
		w = newWalker(s, kernel, spilled)
		w.function()
	}
	w.tally()
	w.finished = true
	return w
}

// giveUp turns a panic of the analysis into a refusal, unless an earlier one explains it.
func (w *walker) giveUp(cause any) {
	if cause != nil && len(w.refusals) == 0 {
		w.refuse(w.pos, problem{fmt.Sprintf("this code cannot be analysed (%v)", cause), "write it more plainly"})
	}
}

func newWalker(s *survey, kernel ast.Node, spilled map[token.Pos]bool) *walker {
	root := &region{pos: kernel.Pos()}
	w := &walker{
		survey: s, graph: newGraph(root), kernel: kernel, spilled: spilled,
		state:   &state{registers: map[*object][]value{}, guard: &guard{}},
		outside: map[*types.Var]ref{}, pointees: map[*node]*object{},
		lent: map[*object]*object{}, callbacks: map[*node]bool{},
	}
	w.pos, w.regions = kernel.Pos(), []*region{root}
	return w
}

// function walks the kernel with arguments of which nothing is known.
func (w *walker) function() {
	signature := w.signature(w.kernel)
	var args []value
	for _, v := range parameters(signature) {
		arg := w.foreign(v.Type(), func(leaf int) owner {
			if v == signature.Recv() && w.launched[w.kernel] {
				return owner{host: v}
			}
			return owner{parameter: parameter{v, leaf}}
		})
		if isFunction(v.Type()) {
			w.callbacks[arg.(*node)] = true
		}
		args = append(args, arg)
	}
	w.keep(tuple(w.inline(w.kernel, &frame{}, args)), used)
	w.flush()
}

// inside walks code as a new region.
func (w *walker) inside(r *region, code func()) {
	w.flush()
	outer := w.origin
	r.parent = w.region
	w.regions = append(w.regions, r)
	w.region, w.arm = r, nil
	code()
	w.flush()
	w.origin = outer
}

func (w *walker) declare(v *types.Var, initial value) {
	w.frame.variables[v] = w.allocate(v.Pos(), w.flatten(initial, v.Type()))
}

// variable returns the place of a local, captured or package-level variable.
func (w *walker) variable(v *types.Var) ref {
	for f := w.frame; f != nil; f = f.outer {
		if place, ok := f.variables[v]; ok {
			return place
		}
	}
	if _, ok := w.outside[v]; !ok {
		w.outside[v] = w.capture(v)
	}
	return w.outside[v]
}

// capture brings in a variable of the host. A scalar arrives in a register.
func (w *walker) capture(v *types.Var) ref {
	defer func(here origin) { w.origin = here }(w.origin)
	w.region, w.arm = w.regions[0], nil
	o := w.newObject(owner{host: v})
	if f := w.boundFunction(v); f != nil {
		o.initial = []value{f}
	} else if !w.aggregate(v.Type()) {
		o.initial = []value{w.foreign(v.Type(), func(int) owner { return o.owner })}
	}
	return ref{object: o, at: w.integer(0)}
}

func (w *walker) refuse(pos token.Pos, p problem) {
	w.refusals = append(w.refusals, refusal{pos, p})
}

// abandon refuses code past which the walk cannot go on.
func (w *walker) abandon(pos token.Pos, p problem) {
	w.refuse(pos, p)
	panic(p)
}
