package load

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/suggest"
)

// companion finds the function that a directive on f names: a method of
// f's receiver, a function of the package, or one of a package that the file imports.
func (r *reader) companion(f function, name string, pos token.Pos) (*model.Func, *types.Func) {
	scope := r.pkg.Types.Scope()
	found := &model.Func{Name: name}
	object := scope.Lookup(name)
	known := slices.DeleteFunc(scope.Names(), func(name string) bool {
		_, isFunc := scope.Lookup(name).(*types.Func)
		return !isFunc
	})
	if qualifier, member, ok := strings.Cut(name, "."); ok {
		fileScope := r.pkg.TypesInfo.Scopes[r.fileAt(pos).syntax]
		imported, ok := fileScope.Lookup(qualifier).(*types.PkgName)
		if !ok && f.isPromoted {
			method := r.selectMethod(f.receiver, name, pos)
			if method == nil {
				return nil, nil
			}
			return &model.Func{Name: name, Method: true, IsPromoted: true}, method
		}
		if ok && token.IsExported(member) {
			pkg := imported.Imported()
			object = pkg.Scope().Lookup(member)
			found = &model.Func{Name: member, Package: model.Import{Path: pkg.Path(), Name: pkg.Name()}}
		}
	} else if f.receiver != nil {
		for m := range f.receiver.Methods() {
			known = append(known, m.Name())
		}
		member, _, _ := types.LookupFieldOrMethod(f.receiver, true, r.pkg.Types, name)
		if method, ok := member.(*types.Func); ok {
			object = method
			found.Method = true
		}
	}
	function, ok := object.(*types.Func)
	switch {
	case !ok:
		hint := suggest.Hint(name, known)
		if hint == "" {
			hint = "; name a function of this package, or a method of the tool's own type"
		}
		r.mistake(pos, "there is no function or method %s%s", name, hint)
	case function.Signature().TypeParams().Len() > 0:
		r.mistake(pos, "%s has type parameters; name a function that calls it with concrete types", name)
	default:
		r.noteMethod(function)
		return found, function
	}
	return nil, nil
}

// converter reads the function that convert= names, and returns it with its result.
func (r *reader) converter(f function, s settings, result types.Type) (*model.Func, *types.Var) {
	convert, object := r.companion(f, s.convert, s.convertPos)
	if convert == nil {
		return nil, nil
	}
	data := readParams(object.Signature(), convert)
	shown, ok := r.readResults(object, convert)
	if !ok || shown == nil || len(data) != 1 || !data[0].accepts(result) {
		r.mistake(s.convertPos, "the converter %s has the wrong signature; make it func(%s) T or func(context.Context, %[2]s) (T, error)", s.convert, r.show(result))
		return nil, nil
	}
	data[0].passed.Source = model.FromResult
	return convert, shown
}

func (p parameter) accepts(t types.Type) bool {
	return !p.passed.Variadic && types.AssignableTo(t, p.Type())
}
