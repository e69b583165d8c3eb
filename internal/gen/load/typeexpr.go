package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/helve/helve/internal/suggest"
)

var (
	stringType = types.Typ[types.String]
	anyType    = types.Universe.Lookup("any").Type()
	// fileType stands for multipart.FileHeader, which the package may not import.
	fileType = types.NewNamed(
		types.NewTypeName(token.NoPos, types.NewPackage("mime/multipart", "multipart"), "FileHeader", nil),
		types.NewStruct(nil, nil), nil)
	// schemaTypes are the names that JSON Schema and swag have for types.
	schemaTypes = map[string]types.Type{
		"integer": types.Typ[types.Int], "number": types.Typ[types.Float64], "boolean": types.Typ[types.Bool], "file": fileType,
		"object": types.NewMap(stringType, anyType), "array": types.NewSlice(stringType),
	}
	errNotAType = errors.New("write a Go type, such as Item, []Item, model.Item or Page[Item]")
)

// typeAt returns the type that a comment names, or reports it and returns nil.
func (r *reader) typeAt(pos token.Pos, text string) types.Type {
	t, err := r.parseType(pos, text)
	if named, ok := t.(*types.Named); ok && named.TypeParams().Len() > named.TypeArgs().Len() {
		err = fmt.Errorf("it is generic; give its type arguments, as in %s[Item]", text)
	}
	if err != nil {
		r.mistake(pos, "the type %s cannot be read: %v", text, err)
		return nil
	}
	return t
}

func (r *reader) resolve(pos token.Pos, expr ast.Expr) (types.Type, error) {
	switch e := expr.(type) {
	case *ast.Ident:
		if t := schemaTypes[e.Name]; t != nil {
			return t, nil
		}
		_, object := r.pkg.TypesInfo.Scopes[r.fileAt(pos).syntax].LookupParent(e.Name, token.NoPos)
		return declaredType(cmp.Or(r.localType(pos, "", e.Name), object), e.Name, r.pkg.Types)
	case *ast.CompositeLit:
		return r.composed(pos, e.Type, e.Elts)
	case *ast.SelectorExpr:
		// swag writes a type inside a function as pkg.Function.Type.
		function := strings.TrimPrefix(types.ExprString(e.X), r.pkg.Name+".")
		if local := r.localType(pos, function, e.Sel.Name); local != nil {
			return local.Type(), nil
		}
		if qualifier, ok := e.X.(*ast.Ident); ok {
			return r.qualified(pos, qualifier.Name, e.Sel.Name)
		}
	case *ast.InterfaceType:
		if e.Methods.NumFields() == 0 {
			return anyType, nil
		}
	case *ast.StarExpr:
		elem, err := r.resolve(pos, e.X)
		return types.NewPointer(elem), err
	case *ast.ArrayType:
		if e.Len == nil {
			elem, err := r.resolve(pos, e.Elt)
			return types.NewSlice(elem), err
		}
	case *ast.MapType:
		key, keyErr := r.resolve(pos, e.Key)
		elem, err := r.resolve(pos, e.Value)
		return types.NewMap(key, elem), cmp.Or(keyErr, err)
	case *ast.IndexExpr:
		return r.instance(pos, e.X, e.Index)
	case *ast.IndexListExpr:
		return r.instance(pos, e.X, e.Indices...)
	}
	return nil, errNotAType
}

func (r *reader) instance(pos token.Pos, generic ast.Expr, arguments ...ast.Expr) (types.Type, error) {
	origin, err := r.resolve(pos, generic)
	if err != nil {
		return nil, err
	}
	if g, ok := origin.(interface{ TypeParams() *types.TypeParamList }); !ok || g.TypeParams().Len() != len(arguments) {
		return nil, fmt.Errorf("%s does not have %d type parameters; write it as Go code would", types.ExprString(generic), len(arguments))
	}
	args := make([]types.Type, len(arguments))
	for i, argument := range arguments {
		if args[i], err = r.resolve(pos, argument); err != nil {
			return nil, err
		}
	}
	return types.Instantiate(nil, origin, args, true)
}

// qualified finds pkg.Name as swag does. A comment cannot keep an import in use,
// so the package need not be one that its file imports.
func (r *reader) qualified(pos token.Pos, qualifier, name string) (types.Type, error) {
	if imported, ok := r.pkg.TypesInfo.Scopes[r.fileAt(pos).syntax].Lookup(qualifier).(*types.PkgName); ok {
		return declaredType(imported.Imported().Scope().Lookup(name), name, imported.Imported())
	}
	if own := cmp.Or(r.pkg.Types.Scope().Lookup(name), r.localType(pos, "", name)); qualifier == r.pkg.Name && own != nil {
		return declaredType(own, name, r.pkg.Types)
	}
	var found []*types.Package
	for pkg := range packages.Postorder([]*packages.Package{r.pkg}) {
		if pkg.Name == qualifier && pkg.Types.Scope().Lookup(name) != nil {
			found = append(found, pkg.Types)
		}
	}
	if len(found) != 1 {
		return nil, fmt.Errorf(`%d packages named %s have it, of those that this one depends on; import the right one in this file`, len(found), qualifier)
	}
	return declaredType(found[0].Scope().Lookup(name), name, found[0])
}

func declaredType(object types.Object, name string, pkg *types.Package) (types.Type, error) {
	if t, ok := object.(*types.TypeName); ok {
		return t.Type(), nil
	}
	known := slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool {
		_, isType := pkg.Scope().Lookup(name).(*types.TypeName)
		return !isType
	})
	hint := suggest.Hint(name, append(known, "string", "integer", "number", "boolean"))
	return nil, fmt.Errorf("package %s has no type %s%s", pkg.Name(), name, cmp.Or(hint, "; declare it there"))
}
