package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/helve/helve/internal/gotypes/shape"
)

// keptValue is a value that was stored as JSON and read back, or a part of one.
// A nil *keptValue stands for any other value.
type keptValue struct {
	t *shape.Type
	// embedded leads from t to a struct that is embedded in it, by the indexes of fields.
	embedded []int
	// lost is set instead of those, for a field that is not stored and for all that is in it.
	lost *types.Var
}

// valueOf returns the part of the stored value that an expression names, or nil.
// For a method, that is its receiver.
func (t *tracer) valueOf(e ast.Expr) *keptValue {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if object := t.info.ObjectOf(e); object != nil {
			return t.values[object]
		}
	case *ast.StarExpr:
		return t.valueOf(e.X)
	case *ast.SliceExpr:
		return t.valueOf(e.X)
	case *ast.IndexExpr:
		return t.valueOf(e.X).item()
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return t.valueOf(e.X)
		}
	case *ast.SelectorExpr:
		if selection := t.info.Selections[e]; selection != nil {
			return t.valueOf(e.X).selected(selection)
		}
	}
	return nil
}

// selected returns the field that a selection names, or the receiver of its method.
func (v *keptValue) selected(selection *types.Selection) *keptValue {
	path := selection.Index()
	if selection.Kind() != types.FieldVal {
		path = path[:len(path)-1]
	}
	holder := selection.Recv()
	for _, i := range path {
		if pointer, ok := holder.Underlying().(*types.Pointer); ok {
			holder = pointer.Elem()
		}
		fields, ok := holder.Underlying().(*types.Struct)
		if !ok {
			return nil
		}
		v = v.field(i, fields.Field(i))
		holder = fields.Field(i).Type()
	}
	return v
}

// field returns the field of a struct at an index. It returns nil for a type that has its own
// unmarshaler, which may fill in any field.
func (v *keptValue) field(index int, field *types.Var) *keptValue {
	if v == nil || v.lost != nil {
		return v
	}
	whole := v.t
	for whole.Kind == shape.Pointer {
		whole = whole.Elem
	}
	if whole.Kind != shape.Struct {
		return nil
	}
	path := append(slices.Clone(v.embedded), index)
	for _, f := range whole.Fields {
		isAt := func(step shape.GoField, i int) bool { return step.Index == i }
		switch {
		case len(f.Path) < len(path) || !slices.EqualFunc(f.Path[:len(path)], path, isAt):
		case len(f.Path) == len(path):
			return &keptValue{t: f.Type}
		default:
			return &keptValue{t: whole, embedded: path}
		}
	}
	return &keptValue{lost: field.Origin()}
}

// item returns an item of a slice, an array or a map.
func (v *keptValue) item() *keptValue {
	if v == nil || v.lost != nil {
		return v
	}
	if elem := v.t.Deref().Elem; elem != nil {
		return &keptValue{t: elem}
	}
	return nil
}

// hasParts reports whether the value is a struct or a container, and so can have lost fields.
func (v *keptValue) hasParts() bool {
	t := v.t.Deref()
	return t.Kind == shape.Struct || t.Elem != nil
}
