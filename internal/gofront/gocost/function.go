package gocost

import (
	"go/ast"
	"go/types"
	"slices"
)

// functionNamed evaluates e if it names a function or selects a method.
func (w *walker) functionNamed(e ast.Expr) *function {
	name := nameOf(e)
	declared, ok := w.info.Uses[name].(*types.Func)
	if !ok {
		return nil
	}
	f := &function{declared: declared.Origin(), instance: w.info.Instances[name].TypeArgs}
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if selection := w.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			f.receiver = w.receiver(selector.X, selection)
			if named := namedOf(declared.Signature().Recv().Type()); named != nil {
				f.instance = named.TypeArgs()
			}
		}
	}
	return f
}

// receiver finds a method's receiver through embedded fields, and takes its
// address or follows it as the method needs.
func (w *walker) receiver(e ast.Expr, selection *types.Selection) value {
	path := selection.Index()
	place, t := w.descend(w.locate(e), w.typeOf(e), path[:len(path)-1])
	_, wantsPointer := selection.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
	pointer, isPointer := w.underlying(t).(*types.Pointer)
	switch {
	case wantsPointer && !isPointer:
		return place
	case isPointer && !wantsPointer:
		return w.read(w.pointer(w.read(place, t)), pointer.Elem())
	}
	return w.read(place, t)
}

// definition returns the source of f, or nil if it is in another package or an interface.
func (s *survey) definition(f *function) ast.Node {
	if f.literal != nil {
		return f.literal
	}
	return s.declarations[f.declared]
}

// implementations lists the methods of the source that f may be, if it belongs to an interface.
func (s *survey) implementations(f *function) []*types.Func {
	if f == nil || f.receiver == nil {
		return nil
	}
	wanted, _ := f.declared.Signature().Recv().Type().Underlying().(*types.Interface)
	var methods []*types.Func
	for _, definition := range s.functions {
		declaration, ok := definition.(*ast.FuncDecl)
		if !ok || wanted == nil || declaration.Recv == nil || declaration.Name.Name != f.declared.Name() {
			continue
		}
		method := s.info.Defs[declaration.Name].(*types.Func)
		named := namedOf(method.Signature().Recv().Type())
		if named != nil && types.Implements(types.NewPointer(named), wanted) {
			methods = append(methods, method)
		}
	}
	return methods
}

// nameOf returns the identifier in x, p.x, x[T] and the like.
func nameOf(e ast.Expr) *ast.Ident {
	switch e := e.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.ParenExpr:
		return nameOf(e.X)
	case *ast.IndexExpr:
		return nameOf(e.X)
	case *ast.IndexListExpr:
		return nameOf(e.X)
	}
	return nil
}

// signature is that of an *ast.FuncDecl or *ast.FuncLit.
func (s *survey) signature(definition ast.Node) *types.Signature {
	var e ast.Expr
	switch definition := definition.(type) {
	case *ast.FuncDecl:
		e = definition.Name
	case *ast.FuncLit:
		e = definition
	}
	if signature, ok := s.info.TypeOf(e).(*types.Signature); ok {
		return signature
	}
	return &types.Signature{}
}

func bodyOf(definition ast.Node) *ast.BlockStmt {
	if literal, ok := definition.(*ast.FuncLit); ok {
		return literal.Body
	}
	return definition.(*ast.FuncDecl).Body
}

// parameters lists the receiver, if any, and then the parameters.
func parameters(signature *types.Signature) []*types.Var {
	list := variablesOf(signature.Params())
	if signature.Recv() != nil {
		return slices.Insert(list, 0, signature.Recv())
	}
	return list
}

func variablesOf(list *types.Tuple) []*types.Var { return slices.Collect(list.Variables()) }

func isFunction(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// namedOf returns the named type that t is or points to, or nil.
func namedOf(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}
