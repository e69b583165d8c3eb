package load

import (
	"go/ast"
	"go/token"
	"go/types"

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
	case old == nil && value != nil && value.embedded == nil && !isField:
		t.writeBack(value, value.t.Deref().Go.(goType).t, target.Pos())
	}
}

// writeBack notes a struct that is put whole into a map, a slice or a pointer, lost fields and
// all. A result's unexported fields are let pass, since they often hold only a cache.
func (t *tracer) writeBack(value *keptValue, of types.Type, pos token.Pos) {
	fields, ok := of.Underlying().(*types.Struct)
	if !ok {
		return
	}
	for i := range fields.NumFields() {
		field := fields.Field(i)
		part := value.field(i, field)
		pkgPath, _ := typeName(field.Type())
		switch {
		case part == nil, pkgPath == "sync", field.Name() == "_":
		case part.lost == nil:
			t.writeBack(part, field.Type(), pos)
		case field.Exported(), t.isBefore && field.Pkg() == t.pkg.Types:
			t.noteLost(field, pos)
		}
	}
}
