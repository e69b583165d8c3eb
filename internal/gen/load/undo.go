package load

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// undo reads the function that //helve:undo names. The result and the subject may be nil.
func (r *reader) undo(f function, a annotation, t *model.Tool, result *types.Var, s *subject) {
	name, pos, ok := r.functionName(a)
	if !ok {
		return
	}
	if t.Stream {
		r.mistake(pos, "a stream has no one result to undo; return a slice, or remove the undo")
		return
	}
	undo, object := r.companion(f, name, pos)
	if undo == nil {
		return
	}
	var args []parameter
	for i, passed := range t.Func.Params {
		if passed.Source != model.FromContext && passed.Source != model.FromPrincipal {
			v := f.object.Signature().Params().At(i)
			if passed.InRequest {
				v = types.NewVar(v.Pos(), nil, v.Name(), insideConnect(v.Type(), "Request"))
			}
			args = append(args, parameter{v, &passed})
		}
	}
	all := readParams(object.Signature(), undo)
	data := all
	if s != nil {
		i, ok := r.findBefore(f, data, args, result, s, name, pos)
		if !ok {
			return
		}
		if i >= 0 {
			r.passBefore(data[i], s, "the undo "+name, pos)
			data = slices.Delete(slices.Clone(data), i, i+1)
		}
	}

	_, ok = r.readResults(object, undo)
	if undo.Value && !undo.Err {
		ok = false
	}
	// If the tool has a result, it is the undo's first parameter that is not injected. Only an
	// undo that takes the before can do without it.
	restores := undo.Takes(model.FromBefore)
	if result != nil {
		isFirst := len(data) > 0 && data[0].accepts(result.Type())
		if isFirst && restores && f.hasParameter(data[0].Name()) && passArguments(args, data) {
			isFirst = false
		}
		if isFirst {
			data[0].passed.Source = model.FromResult
			data = data[1:]
		}
		ok = ok && (isFirst || restores)
	}
	if !ok || !passArguments(args, data) {
		r.wrongUndo(name, pos, all, args, result, s)
		return
	}
	t.Undo = undo
	if result != nil {
		t.Encoded = r.shape(shape.Output, result)
		t.Stored = r.shape(shape.Stored, result)
	}
	for _, p := range all {
		switch p.passed.Source {
		case model.FromResult:
			r.checkKept(object, p.Var, t.Stored, model.FromResult)
		case model.FromBefore:
			r.checkKept(object, p.Var, s.stored, model.FromBefore)
		}
	}
}

// findBefore returns the index of the undo's parameter that takes what the before has read, or
// -1. That is the one named before, or else the one whose type can mean nothing else.
func (r *reader) findBefore(f function, data, args []parameter, result *types.Var, s *subject, name string, pos token.Pos) (index int, ok bool) {
	if i := slices.IndexFunc(data, isNamedBefore); i >= 0 {
		if slices.ContainsFunc(args, isNamedBefore) {
			r.mistake(pos, "in the undo %s, before could be the argument or what the before has read; rename the parameter of %s, and keep its argument's name with name=before", name, f.object.Name())
			return -1, false
		}
		return i, true
	}
	for i, p := range data {
		mayBeResult := result != nil && i == 0 && p.accepts(result.Type())
		mayBeArgument := slices.ContainsFunc(args, func(arg parameter) bool { return p.accepts(arg.Type()) })
		switch {
		case !p.accepts(s.Type), p.Name() == "_", mayBeResult && p.Name() == "result":
		case mayBeResult:
			r.mistake(pos, "the undo %s takes %s, which both %s and its before return; name the parameter before for the earlier value, or result for the tool's", name, r.show(p.Type()), f.object.Name())
			return -1, false
		case f.hasParameter(p.Name()):
		case mayBeArgument:
			r.mistake(pos, "the undo %s takes %s, which could be an argument of %s or what its before returns; name the parameter before, or like the argument", name, r.show(p.Type()), f.object.Name())
			return -1, false
		default:
			return i, true
		}
	}
	return -1, true
}

// wrongUndo reports an undo whose signature does not fit, with one that does.
func (r *reader) wrongUndo(name string, pos token.Pos, data, args []parameter, result *types.Var, s *subject) {
	if s == nil && slices.ContainsFunc(data, isNamedBefore) {
		r.mistake(pos, "the undo %s takes before, but the tool reads nothing before it runs; add //helve:before Name", name)
		return
	}
	want := []string{"context.Context"}
	if result != nil {
		want = append(want, r.show(result.Type()))
	}
	for _, arg := range args {
		want = append(want, r.show(arg.Type()))
	}
	more := ""
	if s != nil {
		more = "; for the earlier value, add the parameter before " + r.show(s.Type)
	}
	r.mistake(pos, "the undo %s has the wrong signature; make it func(%s) error, where the context and the tool's arguments may be left out%s",
		name, strings.Join(want, ", "), more)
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
