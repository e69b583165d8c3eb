package load

import (
	"cmp"
	"errors"
	"go/token"
	"go/types"
	"slices"

	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// readParams fills f.Params. It sets the source of each injected parameter, and returns
// the others so that the caller can set theirs.
func readParams(signature *types.Signature, f *model.Func) (data []parameter) {
	f.Params = make([]model.Param, signature.Params().Len())
	for i := range f.Params {
		isVariadic := signature.Variadic() && i == len(f.Params)-1
		switch v := signature.Params().At(i); {
		case isType(v.Type(), "context", "Context"):
			f.Params[i].Source = model.FromContext
		case isType(v.Type(), shape.HelvePath, "Principal"):
			f.Params[i].Source = model.FromPrincipal
		case isVariadic && isOptionList(v):
			f.Params = f.Params[:i]
		default:
			f.Params[i] = model.Param{Source: model.FromField, Field: v.Name(), Variadic: isVariadic}
			if message := insideConnect(v.Type(), "Request"); message != nil {
				f.Params[i].InRequest = true
				v = types.NewVar(v.Pos(), nil, v.Name(), message)
			}
			data = append(data, parameter{v, &f.Params[i]})
		}
	}
	return data
}

// parameter is a Go parameter that is not injected: neither a context nor a principal.
type parameter struct {
	*types.Var
	passed *model.Param
}

// arguments reads a tool's parameters.
func (r *reader) arguments(f function, t *model.Tool) {
	data := readParams(f.object.Signature(), &t.Func)
	for _, p := range data {
		r.checkNameable(f, p.Var)
	}
	if len(data) == 1 {
		if whole, source, ok := r.loneStruct(data[0].Var); ok {
			for _, a := range f.annotations.named("param") {
				r.mistake(a.pos, "the arguments of %s are the fields of %s; describe them with doc comments and helve tags, not //helve:param", f.object.Name(), r.show(whole.Type()))
			}
			t.Args = r.shape(shape.Input, whole)
			data[0].passed.Source = source
			if t.Args.Kind == shape.Message {
				// A message must not be copied, so the arguments are a pointer to it.
				t.Args = new(*t.Args)
				t.Args.Go = r.goType(types.NewPointer(whole.Type()))
				data[0].passed.Source = model.FromArgs
			}
			return
		}
	}
	// A lone message that is no object, such as a StringValue, is the whole request.
	isRequest := len(data) == 1 && isMessage(data[0].Type())
	if len(data) == 1 && f.isPromoted && (isRequest || data[0].Name() == "" || data[0].Name() == "_") {
		data[0].Var = types.NewVar(data[0].Pos(), nil, "value", data[0].Type())
		data[0].passed.Field = "value"
	}
	stated := r.paramDirectives(f, data)
	t.Args = &shape.Type{Kind: shape.Struct}
	for i, p := range data {
		if p.Name() == "" || p.Name() == "_" {
			r.unnamedParameter(f, p)
			continue
		}
		d := stated[p.Name()]
		at := shape.GoField{Name: p.Name(), Index: i, Type: r.goType(p.Type()), Pos: cmp.Or(d.pos, p.Pos())}
		if p.passed.Variadic {
			at.Tag = `json:",omitempty"`
		}
		field := r.builder(shape.Input).Field(cmp.Or(d.name, p.Name()), []shape.GoField{at}, d.constraints)
		field.Required = field.Required || isRequest
		field.Rules.NotNull = field.Rules.NotNull || isRequest
		r.checkShape(shape.Input, field.Type, p.Pos())
		if slices.ContainsFunc(t.Args.Fields, func(other *shape.Field) bool { return other.Name == field.Name }) {
			r.mistake(at.Pos, "two arguments are named %q; change a name=", field.Name)
		}
		t.Args.Fields = append(t.Args.Fields, field)
	}
}

func (r *reader) unnamedParameter(f function, p parameter) {
	if f.isPromoted {
		r.mistake(f.pos, "%s does not name its parameters; declare a method that does, and that calls it", f.selector)
	} else {
		r.mistake(p.Pos(), "a parameter's name is its argument's name; give this one a name")
	}
}

// loneStruct reports whether a tool's only parameter gives the top-level properties. A
// struct with its own unmarshaler, such as time.Time, is a single value.
func (r *reader) loneStruct(v *types.Var) (whole *types.Var, source model.Source, ok bool) {
	whole = v
	source = model.FromArgs
	if pointer, isPointer := types.Unalias(v.Type()).(*types.Pointer); isPointer {
		whole = types.NewVar(v.Pos(), nil, v.Name(), pointer.Elem())
		source = model.FromArgsPointer
	}
	g := r.goType(whole.Type())
	return whole, source, r.builder(shape.Input).IsObject(g)
}

// paramDirective is what one //helve:param says.
type paramDirective struct {
	pos         token.Pos
	name        string
	constraints shape.Constraints
}

func (r *reader) paramDirectives(f function, data []parameter) map[string]paramDirective {
	var names []string
	for _, p := range data {
		names = append(names, p.Name())
	}
	stated := map[string]paramDirective{}
	for _, a := range f.annotations.named("param") {
		name, d, ok := r.paramDirective(a)
		_, repeated := stated[name]
		switch {
		case !ok:
		case len(names) == 0:
			r.mistake(d.pos, "%s has no parameter %q, nor any other that a model sets; remove the directive", f.object.Name(), name)
		case !slices.Contains(names, name):
			r.mistake(d.pos, "%s has no parameter %q that a model sets%s", f.object.Name(), name, advice(name, names))
		case repeated:
			r.mistake(d.pos, "the parameter %s has two directives; join them", name)
		default:
			stated[name] = d
		}
	}
	return stated
}

func (r *reader) paramDirective(a annotation) (param string, d paramDirective, ok bool) {
	if len(a.tokens) == 0 || a.tokens[0].Kind != directive.Flag {
		r.mistake(a.pos, `//helve:param starts with a parameter's name; write //helve:param NAME "description"`)
		return "", d, false
	}
	d = paramDirective{pos: a.at(a.tokens[0]), constraints: shape.Constraints{}}
	for _, t := range a.tokens[1:] {
		var err error
		switch {
		case t.Kind == directive.Text:
			err = d.constraints.Set("description", t.Value, true)
		case t.Key != "name":
			err = d.constraints.Set(t.Key, t.Plain(), t.Kind != directive.Flag)
		case t.Plain() == "" || d.name != "":
			err = errors.New("name takes one value; write name=… once")
		default:
			d.name = t.Plain()
		}
		if err != nil {
			r.mistake(a.at(t), "%v", err)
		}
	}
	return a.tokens[0].Key, d, true
}
