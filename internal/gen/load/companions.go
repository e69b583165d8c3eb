package load

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/suggest"
)

// companion finds the converter or undo that a directive on f names: a method of
// f's receiver, a function of the package, or one of a package that the file imports.
func (r *reader) companion(f function, name string, pos token.Pos) (*model.Func, *types.Signature) {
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
		return found, function.Signature()
	}
	return nil, nil
}

// converter reads the function that convert= names, and returns it with its result.
func (r *reader) converter(f function, s settings, result types.Type) (*model.Func, *types.Var) {
	convert, signature := r.companion(f, s.convert, s.convertPos)
	if convert == nil {
		return nil, nil
	}
	data := readParams(signature, convert)
	shown, ok := readResults(signature, convert)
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

// undo reads the function that //helve:undo names.
func (r *reader) undo(f function, a annotation, t *model.Tool, result *types.Var) {
	if len(a.tokens) != 1 || a.tokens[0].Kind != directive.Flag {
		r.mistake(a.pos, "//helve:undo takes the name of one function or method; write //helve:undo Name")
		return
	}
	name := a.tokens[0].Key
	pos := a.at(a.tokens[0])
	if t.Stream {
		r.mistake(pos, "a stream has no one result to undo; return a slice, or remove the undo")
		return
	}
	undo, signature := r.companion(f, name, pos)
	if undo == nil {
		return
	}
	data := readParams(signature, undo)
	_, ok := readResults(signature, undo)
	var want []string
	if undo.Value && !undo.Err {
		ok = false
	}
	// If the tool has a result, it must be the undo's first parameter that is not injected.
	if result != nil {
		want = append(want, r.show(result.Type()))
		ok = ok && len(data) > 0 && data[0].accepts(result.Type())
		if ok {
			data[0].passed.Source = model.FromResult
			data = data[1:]
		}
	}
	var args []parameter
	for i, passed := range t.Func.Params {
		if passed.Source != model.FromContext && passed.Source != model.FromPrincipal {
			args = append(args, parameter{f.object.Signature().Params().At(i), &passed})
			want = append(want, r.show(args[len(args)-1].Type()))
		}
	}
	if !ok || !passArguments(args, data) {
		r.mistake(pos, "the undo %s has the wrong signature; make it func(%s) error, where the context and the tool's arguments may be left out",
			name, strings.Join(append([]string{"context.Context"}, want...), ", "))
		return
	}
	t.Undo = undo
	if result != nil {
		t.Encoded = r.shape(shape.Output, result)
		t.Stored = r.shape(shape.Stored, result)
	}
}

// passArguments matches an undo's remaining parameters with the tool's: by name
// where all the names are the tool's, and otherwise all of them in order.
func passArguments(args, wanted []parameter) bool {
	named := func(name string) int {
		return slices.IndexFunc(args, func(arg parameter) bool { return arg.Name() == name && name != "" && name != "_" })
	}
	byName := !slices.ContainsFunc(wanted, func(p parameter) bool { return named(p.Name()) < 0 })
	if !byName && len(wanted) != len(args) {
		return false
	}
	for i, p := range wanted {
		if byName {
			i = named(p.Name())
		}
		if !types.AssignableTo(args[i].Type(), p.Type()) {
			return false
		}
		p.passed.Source = args[i].passed.Source
		p.passed.Field = args[i].passed.Field
	}
	return true
}
