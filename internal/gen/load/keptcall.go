package load

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// call follows the receiver and the arguments of a call into the function, if that is one of
// the package's. Any other function may fill in what it is given a pointer to.
func (t *tracer) call(call *ast.CallExpr) {
	ast.Inspect(call.Fun, t.visit)
	for _, arg := range call.Args {
		ast.Inspect(arg, t.visit)
	}
	function := t.callee(call)
	var body *ast.BlockStmt
	if function != nil {
		body = t.bodyOf(function)
	}
	isNew := false
	pass := func(value *keptValue, param *types.Var, byPointer bool) {
		switch {
		case value == nil:
		case value.lost != nil:
		case body == nil || param == nil || types.IsInterface(param.Type()):
			t.reloaded = t.reloaded || (byPointer && value.hasParts() && !onlyPrints(function))
		case !t.entered[param]:
			t.entered[param] = true
			t.values[param] = value
			isNew = true
		}
	}
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && function != nil && t.isMethodValue(method) {
		receiver := function.Signature().Recv()
		value := t.valueOf(method)
		if value != nil && value.lost != nil && pointsTo(receiver.Type()) && !pointsTo(value.lost.Type()) {
			t.filled[value.lost] = true // as with a mutex, whose zero value is ready for use
		}
		pass(value, receiver, pointsTo(receiver.Type()))
	}
	for i, arg := range call.Args {
		pass(t.valueOf(arg), t.parameterAt(call, function, i), pointsTo(t.info.TypeOf(arg)))
	}
	if isNew {
		ast.Inspect(body, t.visit)
	}
}

// callee returns the declared function or method that a call names, or nil.
func (t *tracer) callee(call *ast.CallExpr) *types.Func {
	function, ok := typeutil.Callee(t.info, call).(*types.Func)
	if !ok {
		return nil
	}
	return function.Origin()
}

func (t *tracer) isMethodValue(e *ast.SelectorExpr) bool {
	selection := t.info.Selections[e]
	return selection != nil && selection.Kind() == types.MethodVal
}

// parameterAt returns the parameter that holds just the argument at index i, or nil.
func (t *tracer) parameterAt(call *ast.CallExpr, function *types.Func, i int) *types.Var {
	if function == nil {
		return nil
	}
	signature := function.Signature()
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); signature.Recv() != nil && (!ok || !t.isMethodValue(method)) {
		// In T.Method(value), the receiver comes first.
		if i == 0 {
			return signature.Recv()
		}
		i--
	}
	last := signature.Params().Len() - 1
	if i > last || (i == last && signature.Variadic() && !call.Ellipsis.IsValid()) {
		return nil
	}
	return signature.Params().At(i)
}

// onlyPrints reports whether a function is known to leave its arguments as they are.
func onlyPrints(function *types.Func) bool {
	return function != nil && function.Pkg() != nil && slices.Contains([]string{"fmt", "log", "log/slog"}, function.Pkg().Path())
}

func pointsTo(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}
