package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// checkKept reports each field that a function reads of a stored value, and that was lost when
// the value was stored as JSON. The function would get its zero value.
//
// It follows the parameter through variables and into the package's other functions. Where it
// cannot tell, it says nothing, since correct code must not fail to generate.
func (r *reader) checkKept(function *types.Func, param *types.Var, stored *shape.Type, source model.Source) {
	t := &tracer{
		reader:   r,
		info:     r.pkg.TypesInfo,
		isBefore: source == model.FromBefore,
		values:   map[types.Object]*keptValue{param: {t: stored}},
		filled:   map[*types.Var]bool{},
		entered:  map[*types.Var]bool{},
	}
	if body := r.bodyOf(function); body != nil {
		ast.Inspect(body, t.visit)
	}
	what := "the tool's result"
	fix := "read the earlier value with //helve:before, into a field that JSON keeps, and have the undo take that"
	if t.isBefore {
		what = "what the before returns"
		fix = "have the before return a type whose JSON has this field, and tag it `helve:\"secret\"` if people must not see it"
	}
	for _, use := range t.lost {
		if !t.filled[use.field] {
			r.mistake(use.pos, "%s would get a zero %s here, since only the JSON of %s is stored; %s", function.Name(), use.field.Name(), what, fix)
		}
	}
}

// bodyOf returns the body of one of the package's functions, or nil.
func (r *reader) bodyOf(function *types.Func) *ast.BlockStmt {
	decl, ok := enclosing[*ast.FuncDecl](r.source, function.Pos())
	if !ok || function.Pkg() != r.pkg.Types {
		return nil
	}
	return decl.Body
}

// tracer follows a stored value through code, in the order of the source.
type tracer struct {
	*reader
	info     *types.Info
	isBefore bool

	values  map[types.Object]*keptValue // the variables that hold the value, or a part of it
	entered map[*types.Var]bool         // the parameters through which it has been followed
	lost    []lostUse
	filled  map[*types.Var]bool // the lost fields that the code sets itself, or can do without
	// reloaded says that the value may have been filled in from elsewhere by now.
	reloaded bool
}

// lostUse is a place where code reads a field that is not stored.
type lostUse struct {
	field *types.Var
	pos   token.Pos
}

func (t *tracer) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if v := t.valueOf(node); v != nil && v.lost != nil {
			t.noteLost(v.lost, node.Sel.Pos())
			return false
		}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			t.fill(node.X)
		}
	case *ast.BinaryExpr:
		t.allowNilCheck(node)
	case *ast.AssignStmt:
		t.assignAll(node.Lhs, node.Rhs, node.Tok == token.ASSIGN || node.Tok == token.DEFINE)
		return false
	case *ast.ValueSpec:
		var names []ast.Expr
		for _, name := range node.Names {
			names = append(names, name)
		}
		t.assignAll(names, node.Values, true)
		return false
	case *ast.RangeStmt:
		if name, ok := node.Value.(*ast.Ident); ok {
			t.values[t.info.ObjectOf(name)] = t.valueOf(node.X).item()
		}
	case *ast.CallExpr:
		t.call(node)
		return false
	}
	return true
}

func (t *tracer) noteLost(field *types.Var, pos token.Pos) {
	if !t.reloaded {
		t.lost = append(t.lost, lostUse{field, pos})
	}
}

// allowNilCheck lets code use an unexported field of a result if it tests that for nil. Such a
// field often holds a cache or a connection, which the code can do without.
func (t *tracer) allowNilCheck(test *ast.BinaryExpr) {
	v := t.valueOf(test.X)
	if v != nil && v.lost != nil && !v.lost.Exported() && !t.isBefore && t.info.Types[test.Y].IsNil() {
		t.filled[v.lost] = true
	}
}

// fill notes that code sets what an expression names, if that is a lost field.
func (t *tracer) fill(target ast.Expr) {
	if v := t.valueOf(target); v != nil && v.lost != nil {
		t.filled[v.lost] = true
	}
}

// assignAll follows an assignment. One that does not replace, such as +=, reads its target.
func (t *tracer) assignAll(targets, sources []ast.Expr, replaces bool) {
	values := make([]*keptValue, len(targets))
	for i, source := range sources {
		ast.Inspect(source, t.visit)
		if i < len(values) {
			values[i] = t.valueOf(source)
		}
	}
	for i, target := range targets {
		if replaces {
			t.assign(ast.Unparen(target), values[i])
		}
		ast.Inspect(target, t.visit)
	}
}

func (t *tracer) assign(target ast.Expr, value *keptValue) {
	if value != nil && value.lost != nil {
		value = nil // reported where it was read
	}
	if name, ok := target.(*ast.Ident); ok {
		t.values[t.info.ObjectOf(name)] = value
		return
	}
	old := t.valueOf(target)
	_, isField := target.(*ast.SelectorExpr)
	switch {
	case old != nil && old.lost != nil:
		t.filled[old.lost] = true
	case old != nil && value == nil && old.hasParts():
		t.reloaded = true
	case old == nil && value != nil && !isField:
		t.writeBack(value, target.Pos())
	}
}

// writeBack notes a struct that is put whole into a map, a slice or a pointer, lost fields and
// all. A result's unexported fields are let pass, since they often hold only a cache.
func (t *tracer) writeBack(value *keptValue, pos token.Pos) {
	whole := value.t.Deref()
	if whole.Kind != shape.Struct || value.embedded != nil {
		return
	}
	fields := whole.Go.(goType).t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		field := fields.Field(i)
		pkgPath, _ := typeName(field.Type())
		matters := field.Exported() || (t.isBefore && field.Pkg() == t.pkg.Types && field.Name() != "_")
		if matters && pkgPath != "sync" && value.field(i, field).lost != nil {
			t.noteLost(field, pos)
		}
	}
}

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
