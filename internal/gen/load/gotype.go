package load

import (
	"errors"
	"go/ast"
	"go/constant"
	"go/types"
	"reflect"
	"strings"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// goType adapts a go/types type to shape.GoType and model.GoType.
type goType struct {
	r *reader
	t types.Type // as written, so perhaps an alias
}

var (
	_ model.GoType   = goType{}
	_ shape.Declared = goType{}
)

func (r *reader) goType(t types.Type) goType { return goType{r, t} }

func (g goType) ID() any          { return g.r.intern(g.t) }
func (g goType) String() string   { return g.r.show(g.t) }
func (g goType) Comparable() bool { return types.Comparable(g.t) }
func (g goType) Len() int         { return int(g.t.Underlying().(*types.Array).Len()) }
func (g goType) NumMethods() int  { return g.t.Underlying().(*types.Interface).NumMethods() }

func (g goType) Key() shape.GoType { return g.r.goType(g.t.Underlying().(*types.Map).Key()) }

func (g goType) Elem() shape.GoType {
	return g.r.goType(g.t.Underlying().(interface{ Elem() types.Type }).Elem())
}

func (g goType) Name() (pkgPath, name string) { return typeName(g.t) }

func typeName(t types.Type) (pkgPath, name string) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return "", types.Typ[t.Kind()].Name() // byte is uint8
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil {
			pkgPath = pkg.Path()
		}
		return pkgPath, t.Obj().Name()
	}
	return "", ""
}

func isType(t types.Type, pkgPath, name string) bool {
	p, n := typeName(t)
	return p == pkgPath && n == name
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.Uintptr: reflect.Uintptr,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128, types.UnsafePointer: reflect.UnsafePointer,
}

func (g goType) Kind() reflect.Kind {
	switch t := g.t.Underlying().(type) {
	case *types.Basic:
		return basicKinds[t.Kind()]
	case *types.Struct:
		return reflect.Struct
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Map:
		return reflect.Map
	case *types.Interface:
		return reflect.Interface
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	}
	return reflect.Invalid
}

func (g goType) Fields() []shape.GoField {
	g.note()
	s := g.t.Underlying().(*types.Struct)
	fields := make([]shape.GoField, s.NumFields())
	for i := range fields {
		f := s.Field(i)
		fields[i] = shape.GoField{
			Name: f.Name(), Index: i, Type: g.r.goType(f.Type()), Tag: reflect.StructTag(s.Tag(i)),
			Embedded: f.Embedded(), Exported: f.Exported(), Hidden: !f.Exported() && f.Pkg() != g.r.pkg.Types,
			Doc: g.r.fieldDoc(f), Pos: f.Pos(),
		}
	}
	return fields
}

var signatures = map[shape.Method]string{
	shape.MarshalJSON: "() ([]uint8, error)", shape.UnmarshalJSON: "([]uint8) (error)",
	shape.MarshalText: "() ([]uint8, error)", shape.UnmarshalText: "([]uint8) (error)",
	shape.IsZero: "() (bool)", shape.HelveSchema: "() (string)", shape.Scan: "(any) (error)",
}

func (g goType) method(m shape.Method) *types.Func {
	object, _, _ := types.LookupFieldOrMethod(types.NewPointer(g.t), false, nil, string(m))
	f, _ := object.(*types.Func)
	if f == nil || spell(f.Signature().Params())+" "+spell(f.Signature().Results()) != signatures[m] {
		return nil
	}
	return f
}

// spell writes a list of simple types without their names or aliases.
func spell(list *types.Tuple) string {
	var names []string
	for v := range list.Variables() {
		prefix := ""
		t := v.Type()
		if slice, ok := types.Unalias(t).(*types.Slice); ok {
			prefix = "[]"
			t = slice.Elem()
		}
		pkgPath, name := typeName(t)
		if empty, ok := types.Unalias(t).(*types.Interface); ok && empty.Empty() {
			name = "any"
		}
		names = append(names, prefix+pkgPath+name)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (g goType) Has(m shape.Method) bool {
	g.note()
	return g.method(m) != nil
}

func (g goType) MarshalsAsTime() bool {
	f := g.method(shape.MarshalJSON)
	return f != nil && isType(f.Signature().Recv().Type(), "time", "Time")
}

func (g goType) StatedSchema() (string, error) {
	pos := g.method(shape.HelveSchema).Pos()
	if decl, ok := enclosing[*ast.FuncDecl](g.r.source, pos); ok && decl.Body != nil && len(decl.Body.List) == 1 {
		if ret, ok := decl.Body.List[0].(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
			if v := g.r.fileAt(pos).pkg.TypesInfo.Types[ret.Results[0]].Value; v != nil && v.Kind() == constant.String {
				g.r.noteConstantsIn(ret)
				return constant.StringVal(v), nil
			}
		}
	}
	return "", errors.New("helvegen reads it without running it, so its body must be one return of a constant string")
}

func (g goType) Expr(qualify func(model.Import) string) string {
	return types.TypeString(g.t, func(p *types.Package) string {
		if p == g.r.pkg.Types {
			return ""
		}
		return qualify(model.Import{Path: p.Path(), Name: p.Name()})
	})
}

func (g goType) Nameable() bool { return g.r.nameable(g.t) }

func (r *reader) nameable(t types.Type) bool {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		for arg := range t.TypeArgs().Types() {
			if !r.nameable(arg) {
				return false
			}
		}
		pkg := t.Obj().Pkg()
		return pkg == nil || pkg == r.pkg.Types || t.Obj().Exported() && canImport(r.pkg.PkgPath, pkg.Path())
	case *types.Map:
		return r.nameable(t.Key()) && r.nameable(t.Elem())
	case interface{ Elem() types.Type }:
		return r.nameable(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			if !f.Exported() && f.Pkg() != r.pkg.Types || !r.nameable(f.Type()) {
				return false
			}
		}
	}
	return true
}

// canImport applies the go command's rule for internal packages.
func canImport(from, path string) bool {
	i := strings.LastIndex("/"+path+"/", "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix(from+"/", path[:i])
}
