package gocost

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swrun/swrun/internal/model/pipeline"
)

func (w *walker) call(e *ast.CallExpr) []value {
	switch callee := w.info.Types[e.Fun]; {
	case callee.IsType():
		return []value{w.conversion(e.Args[0], callee.Type)}
	case w.isBuiltin(e):
		return w.builtin(e)
	case w.isPrinting(e):
		w.ignore(e.Args)
		w.notePrinting(e)
		return w.results(e)
	}
	signature, ok := w.underlying(w.typeOf(e.Fun)).(*types.Signature)
	if !ok {
		w.refuse(e.Pos(), foreignCall(types.ExprString(e.Fun)))
		return nil
	}
	callee := w.eval(e.Fun)
	args := w.arguments(e, signature)
	w.pos = e.Pos()
	return w.apply(e, callee, signature, args)
}

// arguments evaluates one value for each parameter.
func (w *walker) arguments(e *ast.CallExpr, signature *types.Signature) []value {
	args := w.list(e.Args, 0)
	if !signature.Variadic() || e.Ellipsis.IsValid() {
		return args
	}
	last := signature.Params().Len() - 1
	of := signature.Params().At(last).Type().(*types.Slice).Elem()
	var leaves []value
	for _, arg := range args[last:] {
		leaves = append(leaves, w.flatten(arg, of)...)
	}
	rest := w.allocate(e.Rparen, leaves)
	rest.length = w.integer(int64(len(args) - last))
	return append(args[:last], rest)
}

func (w *walker) apply(e *ast.CallExpr, callee value, signature *types.Signature, args []value) []value {
	f, _ := callee.(*function)
	switch {
	case f == nil:
	case w.definition(f) != nil:
		return w.callSource(e, f, args)
	case isAPI(f.declared.Pkg()):
		return w.callAPI(e, f, signature, args)
	case isNumerical(f.declared.Pkg()):
		return w.callNumerical(f.declared, args)
	}
	if n, _ := callee.(*node); takesCore(signature) || w.callbacks[n] && !w.region.streams() {
		return w.callMetered(e, variablesOf(signature.Params()), args)
	}
	if methods := w.implementations(f); len(methods) > 0 && !w.region.streams() {
		return w.callAny(e, methods, f.receiver, args)
	}
	w.refuse(e.Pos(), opaqueCall(types.ExprString(e.Fun)))
	return w.results(e)
}

// results are the unknown results of a call.
func (w *walker) results(e *ast.CallExpr) []value {
	several, ok := w.typeOf(e).(*types.Tuple)
	if !ok {
		return []value{w.anything(w.typeOf(e))}
	}
	var values []value
	for result := range several.Variables() {
		values = append(values, w.anything(result.Type()))
	}
	return values
}

func (w *walker) callNumerical(f *types.Func, args []value) []value {
	numbers := make([]*node, len(args))
	for i, arg := range args {
		numbers[i] = w.scalar(arg)
	}
	var results []value
	for result := range f.Signature().Results().Variables() {
		switch isReal := w.class(result.Type()) == realLeaf; {
		case len(results) > 0:
			results = append(results, w.derive("second result", isReal, w.scalar(results[0])))
		case f.Pkg().Name() == "math":
			results = append(results, w.libm(f.Name(), isReal, numbers))
		default:
			results = append(results, w.compute(pipeline.Int, f.Name(), false, numbers...))
		}
	}
	return results
}

// callSource inlines a function of the source, unless it is metered by itself.
func (w *walker) callSource(e *ast.CallExpr, f *function, args []value) []value {
	definition := w.definition(f)
	if f.receiver != nil {
		args = slices.Insert(args, 0, f.receiver)
	}
	recursive := slices.Contains(w.active, definition)
	switch marked := w.holdsMarker(definition); {
	case marked && !recursive && (f.captured != nil || w.paysForHead(definition)):
		return w.callInPlace(f, args)
	case marked:
		if f.captured == nil {
			w.callees = append(w.callees, definition)
		}
		return w.callMetered(e, parameters(w.signature(definition)), args)
	case recursive && slices.ContainsFunc(w.active[slices.Index(w.active, definition):], w.createsTasks):
		return w.callMetered(e, parameters(w.signature(definition)), args)
	case recursive:
		w.refuse(e.Pos(), recursion)
		return w.results(e)
	}
	results := w.inline(definition, w.frameFor(f), args)
	w.pos = e.Pos()
	return results
}

// callAny prices a call through an interface as an if among the methods that it may reach.
func (w *walker) callAny(e *ast.CallExpr, methods []*types.Func, receiver value, args []value) []value {
	of := w.pointer(receiver).object
	w.expose(receiver, nil)
	for _, method := range methods {
		self := w.foreign(method.Signature().Recv().Type(), func(int) owner { return of.owner })
		w.fork(w.unknown(false), course{pos: e.Pos(), walk: func() {
			w.keep(tuple(w.callSource(e, &function{declared: method, receiver: self}, slices.Clone(args))), used)
		}}, w.block(nil))
	}
	w.payCall(nil)
	return w.results(e)
}

func (w *walker) frameFor(f *function) *frame {
	callee := &frame{outer: f.captured}
	if f.instance.Len() > 0 {
		signature := f.declared.Signature()
		typeParameters := signature.TypeParams()
		if signature.Recv() != nil {
			typeParameters = signature.RecvTypeParams()
		}
		callee.typeArguments = map[*types.TypeParam]types.Type{}
		for i := range typeParameters.Len() {
			callee.typeArguments[typeParameters.At(i)] = w.underlying(f.instance.At(i))
		}
	}
	return callee
}

// inline walks the body of a function in the given frame, and returns its results.
func (w *walker) inline(definition ast.Node, callee *frame, args []value) []value {
	signature, caller, entry := w.signature(definition), w.frame, w.state
	callee.variables, callee.results = map[*types.Var]ref{}, variablesOf(signature.Results())
	callee.returns = &scope{catches: token.RETURN}
	w.frame, w.active = callee, append(w.active, definition)
	for i, v := range parameters(signature) {
		w.declare(v, args[i])
	}
	for _, v := range callee.results {
		w.declare(v, w.zero(v.Type()))
	}
	w.within(callee.returns, func() { w.statements(bodyOf(definition).List) })
	if w.state == nil { // it always panics
		w.state = entry
	}
	var results []value
	for _, v := range callee.results {
		results = append(results, w.read(callee.variables[v], v.Type()))
		if v.Name() == "" { // nothing else can reach it
			delete(w.state.registers, callee.variables[v].object)
		}
	}
	w.frame, w.active = caller, w.active[:len(w.active)-1]
	return results
}
