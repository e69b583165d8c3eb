package load

import (
	"cmp"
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
	t := &model.Tool{Definition: r.definition(f, s.def, name), Func: model.Func{Name: name, Method: f.receiver != nil}}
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
func (r *reader) definition(f function, def helve.Definition, identifier string) helve.Definition {
	pos := f.decl.Name.Pos()
	if def.Name == "" {
		def.Name = naming.Snake(identifier)
		if err := naming.Check(def.Name); err != nil {
			r.mistake(pos, "%v; set one with name=", err)
		}
	}
	def.Description = cmp.Or(def.Description, description(f.object.Name(), f.decl.Doc))
	if def.Description == "" {
		fix := "write a doc comment that tells a model what it does"
		if !f.annotations.hasTool() {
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
	value, ok := readResults(f.object.Signature(), &t.Func)
	const forms = "return nothing, error, T, (T, error) or iter.Seq2[T, error]"
	switch {
	case !ok:
		r.mistake(f.decl.Type.Results.Pos(), "%s cannot return %s; %s", f.object.Name(), r.show(f.object.Signature().Results()), forms)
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
	t.Out = r.goType(value.Type())
	return value
}

// readResults notes whether a function returns a value and an error, and
// reports whether it returns nothing else.
func readResults(signature *types.Signature, f *model.Func) (value *types.Var, ok bool) {
	results := signature.Results()
	n := results.Len()
	f.Err = n > 0 && isError(results.At(n-1).Type())
	if f.Err {
		n--
	}
	f.Value = n > 0
	if f.Value {
		value = results.At(0)
	}
	return value, n == 0 || (n == 1 && !isError(value.Type()))
}

func isError(t types.Type) bool { return isType(t, "", "error") }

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

// shape returns the JSON shape of a parameter or result.
func (r *reader) shape(direction shape.Direction, v *types.Var) *shape.Type {
	t := r.shapes[direction].Type(shape.GoField{Type: r.goType(v.Type()), Pos: v.Pos()})
	r.checkShape(direction, t, v.Pos())
	return t
}

// checkShape reports the mistakes in a type that has just been built. For code that the
// author cannot change, it reports only the first, at the place where the type is used.
func (r *reader) checkShape(direction shape.Direction, t *shape.Type, use token.Pos) {
	mistakes := r.shapes[direction].Mistakes()
	if !direction.IsRequest() { // no decoder or encoder is generated for a request
		mistakes = append(mistakes, unreachable(t, shape.GoField{Pos: use}, map[*shape.Type]bool{})...)
	}
	reported := false
	for _, m := range mistakes {
		owner := r.fileAt(m.Field.Pos).pkg
		editable := owner == r.pkg || (owner != nil && owner.Module != nil && owner.Module.Main)
		if editable {
			r.mistake(m.Field.Pos, "%s", m.Message)
		} else if !reported {
			r.mistake(use, "this type cannot be used; declare one of your own. Its field %s has this fault: %s", m.Field.Name, m.Message)
			reported = true
		}
	}
}
