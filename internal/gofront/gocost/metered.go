package gocost

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

// callMetered calls a function whose own markers pay for it.
func (w *walker) callMetered(e *ast.CallExpr, params []*types.Var, args []value) []value {
	var inputs []*node
	for i, v := range params {
		w.handOver(args[i], v.Type(), plainLoop)
		for leaf, arg := range w.flatten(args[i], v.Type()) {
			w.notePass(parameter{v, leaf}, arg)
			w.expose(arg, nil)
			if n, ok := arg.(*node); ok && n.real {
				inputs = append(inputs, n)
			}
		}
	}
	call := w.payCall(inputs)
	w.forget()
	results := w.results(e)
	for _, result := range results {
		if n, ok := result.(*node); ok {
			n.args = []*node{call}
		}
	}
	return results
}

func (w *walker) payCall(inputs []*node) *node {
	call := w.add(node{operation: operation{kind: pipeline.Call}, args: inputs})
	w.keep(call, used)
	w.callers = append(w.callers, w.region)
	return call
}

// expose forgets the locals that a callee can reach through v, since it may change them.
func (w *walker) expose(v value, seen []*object) {
	w.keep(v, used)
	place, ok := v.(ref)
	if !ok || !place.object.inRegisters() || slices.Contains(seen, place.object) {
		return
	}
	leaves := slices.Clone(w.state.contents(place.object))
	for i, leaf := range leaves {
		w.expose(leaf, append(seen, place.object))
		leaves[i] = w.blur(leaf)
	}
	w.state.set(place.object, 0, leaves...)
}

// blur hides what is known of the numbers in v.
func (w *walker) blur(v value) value {
	switch v := v.(type) {
	case *node:
		blurred := w.unknown(v.real, v)
		blurred.owner, w.callbacks[blurred] = v.owner, w.callbacks[v]
		return blurred
	case tuple:
		leaves := make(tuple, len(v))
		for i, leaf := range v {
			leaves[i] = w.blur(leaf)
		}
		return leaves
	}
	return v
}

// paysForHead reports whether the current block pays for the straight-line code of
// a callee, which has markers only in its arms and its plain loops.
func (w *walker) paysForHead(callee ast.Node) bool {
	return w.paying() && !w.holdsRunLoop(callee) && len(w.ownMarkers(bodyOf(callee), false)) == 0
}

// paying reports whether the current block is known by now to be paid for.
func (w *walker) paying() bool {
	return w.region.streams() || slices.ContainsFunc(w.markers, func(m marker) bool { return m.region == w.region })
}

// callInPlace walks a function that holds markers at its call, for the sake of what it
// captures or of its head. The price of those markers must suit any arguments.
func (w *walker) callInPlace(f *function, args []value) (results []value) {
	definition := w.definition(f)
	for i, v := range parameters(w.signature(definition)) {
		if isFunction(v.Type()) {
			w.handOver(args[i], v.Type(), plainLoop)
			args[i] = w.anyCallback()
		}
		args[i] = w.blur(args[i])
	}
	w.payCall(nil)
	call := func() { results = w.inline(definition, w.frameFor(f), args) }
	if w.paysForHead(definition) {
		call()
	} else {
		w.inside(&region{pos: definition.Pos()}, call)
	}
	return results
}

// anyCallback is an unknown function that may be called, since its maker has priced it.
func (w *walker) anyCallback() *node {
	n := w.unknown(false)
	w.callbacks[n] = true
	return n
}

// handOver walks a function that is passed to code which may call it any number of times.
func (w *walker) handOver(v value, t types.Type, as shape) {
	signature, ok := t.Underlying().(*types.Signature)
	if named := namedOf(t); !ok || v == value(ref{}) || named != nil && isAPI(named.Obj().Pkg()) {
		return
	}
	f, _ := v.(*function)
	if f == nil || w.definition(f) == nil {
		if n, _ := v.(*node); !w.callbacks[n] && !takesCore(signature) && (f == nil || !isAPI(f.declared.Pkg())) {
			w.refuse(w.pos, opaqueCall("the function that is passed here"))
		}
		return
	}
	definition := w.definition(f)
	if f.captured == nil && w.holdsMarker(definition) {
		w.callees = append(w.callees, definition)
		if f.receiver != nil {
			w.notePass(parameter{variable: f.declared.Signature().Recv()}, f.receiver)
			w.expose(f.receiver, nil)
		}
		return
	}
	if slices.Contains(w.active, definition) {
		return
	}
	w.repeat(region{shape: as, pos: definition.Pos(), counted: as == plainLoop}, nil, func(*scope) {
		w.keep(tuple(w.inline(definition, w.frameFor(f), w.callbackArguments(f, signature))), used)
	})
}

// argument is an unknown value that the API, or a caller that prices it, provides.
func (w *walker) argument(t types.Type) value {
	if isFunction(t) {
		return w.anyCallback()
	}
	return w.anything(t)
}

// callbackArguments are unknown, but a lone integer is taken for a loop's index.
func (w *walker) callbackArguments(f *function, signature *types.Signature) []value {
	var args []value
	if f.receiver != nil {
		args = append(args, f.receiver)
	}
	for v := range signature.Params().Variables() {
		if signature.Params().Len() == 1 && w.class(v.Type()) == wholeLeaf {
			return append(args, w.counter())
		}
		args = append(args, w.argument(v.Type()))
	}
	return args
}
