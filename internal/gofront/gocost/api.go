package gocost

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// module is the import path under which the API's packages lie.
const module = "github.com/swrun/swrun/"

func isAPI(p *types.Package) bool { return p != nil && strings.HasPrefix(p.Path(), module) }

func isNumerical(p *types.Package) bool {
	return p != nil && (p.Path() == "math" || p.Path() == "math/bits")
}

// apiName returns a name such as "mem.Loop" for a type of the API or a pointer to one.
func apiName(t types.Type) string {
	if named := namedOf(t); named != nil && isAPI(named.Obj().Pkg()) {
		return named.Obj().Pkg().Name() + "." + named.Obj().Name()
	}
	return ""
}

// methodName returns a name such as "mem.Loop.Run" for a method of the API.
func methodName(o types.Object) string {
	if f, ok := o.(*types.Func); ok && isAPI(f.Pkg()) && f.Signature().Recv() != nil {
		return apiName(f.Signature().Recv().Type()) + "." + f.Name()
	}
	return ""
}

func takesCore(signature *types.Signature) bool {
	return slices.ContainsFunc(variablesOf(signature.Params()), func(v *types.Var) bool {
		switch apiName(v.Type()) {
		case "gomp.Thread", "athread.CPE", "mem.Core", "mem.Runner":
			return true
		}
		return false
	})
}

// markerNamed returns the name of o if it is a marker.
func markerNamed(o types.Object) string {
	switch methodName(o) {
	case "mem.Loop.Run", "mem.Loop.SIMD", "mem.Core.Count", "mem.Runner.Count", "mem.Array.Get", "mem.Array.Set":
		return o.Name()
	}
	return ""
}

// createsTasks reports whether a function does, and so has the runtime charge for each call of it.
func (s *survey) createsTasks(definition ast.Node) bool {
	for n := range ast.Preorder(definition) {
		name, ok := n.(*ast.Ident)
		if ok && slices.Contains([]string{"gomp.Thread.Task", "gomp.Thread.TaskLoop"}, methodName(s.info.Uses[name])) {
			return true
		}
	}
	return false
}

func isLoopMarker(name string) bool { return name == "Run" || name == "SIMD" }

// callAPI costs nothing here: the runtime charges for what it does.
func (w *walker) callAPI(e *ast.CallExpr, f *function, signature *types.Signature, args []value) []value {
	name := f.declared.Name()
	if marker := markerNamed(f.declared); marker != "" {
		return w.mark(e, marker, f.receiver, signature, args)
	}
	switch name {
	case "ID", "Threads", "Team", "Teams", "Row", "Column", "Group", "Groups", "Rank", "Ranks",
		"Lanes", "Started", "Len":
		if len(args) == 0 && w.class(w.typeOf(e)) == wholeLeaf {
			return []value{w.derive(name, false, w.scalar(f.receiver))}
		}
	}
	w.callers = append(w.callers, w.region)
	w.keep(tuple(args), used)
	_, lends := w.underlying(w.typeOf(e)).(*types.Slice)
	if lends && len(args) > 1 && strings.HasPrefix(methodName(f.declared), "mem.Array.") {
		slice := w.elementOf(f.receiver, args[1])
		slice.readOnly = strings.HasPrefix(name, "Read")
		if strings.HasSuffix(name, "N") {
			slice.length = w.scalar(args[2])
		}
		return []value{slice}
	}
	as := callback
	if name == "For" || name == "Distribute" {
		as = plainLoop
	}
	for i, arg := range args {
		w.handOver(arg, signature.Params().At(i).Type(), as)
	}
	w.forget()
	if isFunction(w.typeOf(e)) {
		return []value{w.anyCallback()}
	}
	return w.results(e)
}

func (w *walker) mark(e *ast.CallExpr, name string, receiver value, signature *types.Signature, args []value) []value {
	switch {
	case w.markerName(e) == "" || receiver == nil:
		w.refuse(e.Pos(), indirectMarker(name))
		return w.results(e)
	case isLoopMarker(name):
		w.refuse(e.Pos(), strayRun(name))
		return w.results(e)
	}
	w.markers = append(w.markers, marker{call: e, name: name, region: w.region})
	switch name {
	case "Get":
		v := w.read(w.elementOf(receiver, args[1]), w.typeOf(e))
		w.keep(v, leftOver)
		return []value{v}
	case "Set":
		w.write(w.elementOf(receiver, args[1]), signature.Params().At(2).Type(), args[2])
	}
	return nil
}

// elementOf is a place in an Array. All that one Array lends is one object, so
// that a recurrence is seen even when it passes from one slice to another.
func (w *walker) elementOf(array, index value) ref {
	handle := w.pointer(array)
	if w.lent[handle.object] == nil {
		w.lent[handle.object] = w.newObject(owner{})
	}
	return ref{object: w.lent[handle.object], at: w.plus(handle.at, 1, w.scalar(index)), element: true}
}
