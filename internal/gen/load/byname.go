package load

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// passByName gives each parameter the tool's argument of its name, or the struct that has them
// all. It returns the names, as a model writes them, of the arguments that each one gets.
func (r *reader) passByName(f function, t *model.Tool, data []parameter, who string, pos token.Pos) map[*types.Var][]string {
	var names []string
	for _, field := range t.Args.Fields {
		names = append(names, field.Name)
	}
	taken := map[*types.Var][]string{}
	for _, p := range data {
		field := findArgument(t, p.Name())
		source, isWhole := wholeArguments(t, p)
		switch {
		case isWhole:
			p.passed.Source = source
			taken[p.Var] = names
		case field == nil && len(names) == 0:
			r.mistake(pos, "%s takes %q, but %s has no arguments; remove the parameter", who, p.Name(), f.object.Name())
		case field == nil:
			r.mistake(pos, "%s takes %q, which is no argument of %s%s", who, p.Name(), f.object.Name(), advice(p.Name(), names))
		case !types.AssignableTo(goField(field).Type.(goType).t, p.Type()):
			r.mistake(pos, "%s takes %s as %s, but that argument of %s is %s; give the two one type", who, p.Name(), r.show(p.Type()), f.object.Name(), goField(field).Type)
		case goField(field).Hidden:
			r.mistake(pos, "%s takes %s, which is no plain field of its message; take the whole %s", who, p.Name(), t.Args.Go)
		case slices.ContainsFunc(field.Path[:len(field.Path)-1], isPointer):
			r.mistake(pos, "%s takes %s, which lies behind an embedded pointer that may be nil; take the whole %s", who, p.Name(), t.Args.Go)
		default:
			p.passed.Field = selector(field)
			taken[p.Var] = []string{field.Name}
		}
	}
	return taken
}

// wholeArguments reports whether p takes the struct of a tool's arguments, or a pointer to it.
func wholeArguments(t *model.Tool, p parameter) (model.Source, bool) {
	whole, ok := t.Args.Go.(goType)
	if !ok {
		return 0, false
	}
	if types.Identical(p.Type(), types.NewPointer(whole.t)) {
		return model.FromArgsPointer, true
	}
	return model.FromArgs, types.Identical(p.Type(), whole.t)
}

// findArgument returns the argument that a parameter's name stands for, or nil. The name is
// the argument's Go name or JSON name, or the Go name in another case, as id is for ID.
func findArgument(t *model.Tool, name string) *shape.Field {
	for _, matches := range []func(*shape.Field) bool{
		func(f *shape.Field) bool { return goField(f).Name == name },
		func(f *shape.Field) bool { return f.Name == name },
		func(f *shape.Field) bool { return strings.EqualFold(goField(f).Name, name) },
	} {
		if i := slices.IndexFunc(t.Args.Fields, matches); i >= 0 {
			return t.Args.Fields[i]
		}
	}
	return nil
}

func goField(f *shape.Field) shape.GoField { return f.Path[len(f.Path)-1] }

func isPointer(f shape.GoField) bool {
	_, ok := f.Type.(goType).t.Underlying().(*types.Pointer)
	return ok
}

// selector returns what follows the dot in code that selects a field.
func selector(f *shape.Field) string {
	var names []string
	for _, step := range f.Path {
		if !step.Hidden {
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}

// hasParameter reports whether f has a parameter of that name.
func (f function) hasParameter(name string) bool {
	params := slices.Collect(f.object.Signature().Params().Variables())
	return name != "" && name != "_" && slices.ContainsFunc(params, func(v *types.Var) bool { return v.Name() == name })
}
