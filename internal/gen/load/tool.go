package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/naming"
)

// tool reads one function that is a tool.
func (r *reader) tool(f function, inherited settings) *model.Tool {
	s := r.settings(f.annotations, inherited, false)
	name := f.object.Name()
	t := &model.Tool{Definition: r.definition(f, s, f.selector), Func: model.Func{Name: f.selector, Method: f.receiver != nil, IsPromoted: f.isPromoted}}
	r.current = f
	r.currentName = t.Definition.Name
	defer func() { r.current, r.currentName = function{}, "" }()
	for _, a := range f.annotations.named("body") {
		r.mistake(a.pos, "//helve:body is for HTTP handlers; add //helve:route METHOD /path, or remove it")
	}
	r.arguments(f, t)
	t.Definition.InputSchema = shape.Schema(t.Args, shape.Input).Append(nil)
	result := r.result(f, t)
	shown := result
	switch {
	case s.convert == "":
	case result != nil:
		t.Convert, shown = r.converter(f, s, result.Type())
	case s.convertPos != inherited.convertPos:
		r.mistake(s.convertPos, "%s has no result to convert; remove convert=", name)
	}
	subject, usable := r.before(f, t)
	if undo, ok := r.single(f.annotations, "undo"); ok && usable {
		r.undo(f, undo, t, result, subject)
	}
	if shown != nil && !r.isDynamic(shown) {
		r.output(t, shown)
	}
	return t
}

// definition gives def the name and description that its directives leave out.
func (r *reader) definition(f function, s settings, identifier string) helve.Definition {
	def := s.def
	pos := f.pos
	if def.Name == "" {
		def.Name = s.prefix + naming.Snake(identifier)
		if err := naming.Check(def.Name); err != nil {
			r.mistake(pos, "%v; set one with name=", err)
		}
	}
	def.Description = cmp.Or(def.Description, description(f.object.Name(), f.doc))
	if def.Description == "" {
		fix := "write a doc comment that tells a model what it does"
		if f.isPromoted {
			fix = "say what it does in quotes after its name"
		} else if !f.annotations.hasTool() {
			fix += ", or leave it out with //helve:skip"
		}
		r.mistake(pos, "tool %s has no description; %s", def.Name, fix)
	}
	return def
}

// output records how the value that a model sees is written, and its schema.
func (r *reader) output(t *model.Tool, shown *types.Var) {
	form := r.shape(shape.Output, shown)
	if t.Convert != nil {
		t.Shown = form
	} else if form.Kind != shape.String {
		t.Encoded = form
	}
	if t.Stream {
		form = &shape.Type{Kind: shape.Slice, Elem: form}
	}
	if form.Kind != shape.String {
		t.Definition.OutputSchema = shape.Schema(form, shape.Output).Append(nil)
	}
}

// result reads what a tool returns, and returns its value or a stream's item.
func (r *reader) result(f function, t *model.Tool) *types.Var {
	value, ok := r.readResults(f.object, &t.Func)
	const forms = "return nothing, error, T, (T, error) or iter.Seq2[T, error]"
	switch {
	case !ok:
		r.mistake(r.resultsPos(f), "%s cannot return %s; %s", f.object.Name(), r.show(f.object.Signature().Results()), forms)
		return nil
	case value == nil:
		return nil
	case isType(value.Type(), "iter", "Seq2"):
		args := types.Unalias(value.Type()).(*types.Named).TypeArgs()
		if t.Func.Err || !isError(args.At(1)) {
			r.mistake(value.Pos(), "a stream yields its errors; return iter.Seq2[%s, error] alone", r.show(args.At(0)))
			return nil
		}
		t.Stream = true
		value = types.NewVar(value.Pos(), nil, "", args.At(0))
	case types.Identical(value.Type(), types.NewStruct(nil, nil)):
		return nil
	}
	r.checkNameable(f, value)
	t.Out = r.goType(value.Type())
	return value
}

// checkNameable reports a parameter or result of a promoted method that generated code cannot declare.
func (r *reader) checkNameable(f function, v *types.Var) {
	if !r.nameable(v.Type()) {
		r.mistake(f.pos, "%s uses %s, which this package cannot name; declare a method with other types that calls it", f.selector, r.show(v.Type()))
	}
}

// resultsPos returns where to report a mistake in a function's results.
func (r *reader) resultsPos(f function) token.Pos {
	if decl, ok := enclosing[*ast.FuncDecl](r.source, f.pos); ok {
		return decl.Type.Results.Pos()
	}
	return f.pos
}

// isDynamic reports whether values of v's type are encoded at run time, with no generated
// encoder.
func (r *reader) isDynamic(v *types.Var) bool {
	t := types.Unalias(v.Type())
	if slice, ok := t.(*types.Slice); ok {
		t = types.Unalias(slice.Elem())
	} else if empty, ok := t.(*types.Interface); ok {
		return empty.Empty()
	}
	if pointer, ok := t.(*types.Pointer); ok && isType(pointer.Elem(), shape.HelvePath, "Content") {
		r.mistake(v.Pos(), "a pointer to helve.Content would be sent as JSON; return helve.Content or []helve.Content")
	}
	return isType(t, shape.HelvePath, "Content")
}
