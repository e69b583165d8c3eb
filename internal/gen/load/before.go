package load

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/naming"
)

// subject is what a tool's before returns.
type subject struct {
	types.Type
	written, stored *shape.Type
}

// before reads //helve:before, with the directives that depend on it. It returns nil if there
// is no before, and reports false if there is one that cannot be used.
func (r *reader) before(f function, t *model.Tool) (_ *subject, ok bool) {
	a, stated := r.single(f.annotations, "before")
	if !stated {
		for _, a := range slices.Concat(f.annotations.named("preview"), f.annotations.named("watch")) {
			r.mistake(a.pos, "//helve:%s needs a read of what the tool changes; add //helve:before Name", a.name)
		}
		return nil, true
	}
	name, pos, ok := r.functionName(a)
	if !ok {
		return nil, false
	}
	read, object := r.companion(f, name, pos)
	if read == nil {
		return nil, false
	}
	if object == f.object {
		r.mistake(pos, "%s cannot be its own before; name a function that only reads what it changes", name)
		return nil, false
	}
	t.Before = &model.Before{Func: *read, Name: naming.Fit(t.Definition.Name+"_before", naming.MaxLength)}
	data := readParams(object.Signature(), &t.Before.Func)
	taken := r.passByName(f, t, data, "the before "+name, pos)
	for _, p := range data {
		t.Before.Arguments = append(t.Before.Arguments, taken[p.Var]...)
	}
	if own := r.toolOf(object); own != nil {
		t.Before.Name = own.Definition.Name
		r.checkReadTool(own, data, taken, pos)
	}
	s := r.subject(object, t.Before, pos)
	if s == nil {
		return nil, false
	}
	t.Before.Watch = r.watch(f.annotations, func(path string, pos token.Pos) { r.checkWatched(s, path, pos) })
	if a, ok := r.single(f.annotations, "preview"); ok {
		t.Before.Preview = r.preview(f, a, t, s)
	}
	return s, true
}

// functionName reads a directive that names one function.
func (r *reader) functionName(a annotation) (name string, pos token.Pos, ok bool) {
	if len(a.tokens) != 1 || a.tokens[0].Kind != directive.Flag {
		r.mistake(a.pos, "//helve:%s takes the name of one function or method; write //helve:%[1]s Name", a.name)
		return "", token.NoPos, false
	}
	return a.tokens[0].Key, a.at(a.tokens[0]), true
}

// subject reads what a before returns, or reports why that cannot be stored.
func (r *reader) subject(object *types.Func, before *model.Before, pos token.Pos) *subject {
	value, ok := r.readResults(object, &before.Func)
	if !ok || value == nil || types.Identical(value.Type(), types.NewStruct(nil, nil)) {
		r.mistake(pos, "the before %s must return what it has read; return T or (T, error)", object.Name())
		return nil
	}
	if r.isDynamic(value) || !r.nameable(value.Type()) {
		r.mistake(pos, "the before %s returns %s, which cannot be stored and read back; return a struct that this package can name", object.Name(), r.show(value.Type()))
		return nil
	}
	// No one can make a query that sqlc has written return helve.ErrNotFound.
	mayBeQuery := !r.isEditable(object.Pos()) && r.dependencies()["database/sql"]
	before.Func.NoRows = mayBeQuery && before.Func.Err
	before.Type = r.goType(value.Type())
	value = types.NewVar(pos, nil, "", value.Type())
	before.Written = r.shape(shape.Output, value)
	before.Stored = r.shape(shape.Stored, value)
	return &subject{Type: value.Type(), written: before.Written, stored: before.Stored}
}

// checkReadTool checks a before that is a tool too. Rules for that tool apply to the read,
// so they must find its arguments under the names that they know.
func (r *reader) checkReadTool(own *model.Tool, data []parameter, taken map[*types.Var][]string, pos token.Pos) {
	if risk := own.Definition.Risk; risk != helve.Unrated && !risk.IsRead() {
		r.mistake(pos, "%s is a tool rated %s, and a before runs without approval; name a function that only reads, or rate this one risk=R1", own.Func.Name, risk)
		return
	}
	for _, p := range data {
		for _, name := range taken[p.Var] {
			if !slices.ContainsFunc(own.Args.Fields, func(f *shape.Field) bool { return f.Name == name }) {
				r.mistake(pos, "the tool %s has no argument named %q, so its rules would not see what this read is given; name the argument alike in both tools, with name= or a json tag", own.Definition.Name, name)
			}
		}
	}
}

// toolOf returns the definition and arguments of a function that is a tool, or else nil. The
// function may be in any package. Its mistakes are reported when that package is read.
func (r *reader) toolOf(object *types.Func) *model.Tool {
	// A promoted method is a tool of the package that offers it.
	quiet, i := r.findFunction(r.pkg, object)
	if i < 0 {
		quiet, i = r.findFunction(r.packages[object.Pkg()], object)
	}
	if i < 0 {
		return nil
	}
	functions, toolTypes := quiet.functions, quiet.toolTypes
	f := functions[i]
	inherited, ok := quiet.selected(f, toolTypes, controllers(functions)[f.receiver])
	if !ok {
		return nil
	}
	s := quiet.settings(f.annotations, inherited, false)
	t := &model.Tool{Definition: quiet.definition(f, s, f.selector), Func: model.Func{Name: object.Name()}}
	quiet.current = f
	if len(f.annotations.named("undo")) > 0 {
		t.Definition.Risk = t.Definition.Risk.Effective()
	}
	quiet.arguments(f, t)
	return t
}

// declaredIn is the declarations of a package, with a reader whose mistakes no one sees.
type declaredIn struct {
	*reader
	functions []function
	toolTypes map[*types.Named]settings
}

// findFunction returns the place of a function among those of a package, or -1. If a
// //helve:method names it, that counts.
func (r *reader) findFunction(pkg *packages.Package, object *types.Func) (*declaredIn, int) {
	if pkg == nil {
		return nil, -1
	}
	in := r.declaredIn[pkg]
	if in == nil {
		in = &declaredIn{reader: newReader(r.source, pkg)}
		in.functions, in.toolTypes = in.declarations()
		r.declaredIn[pkg] = in
	}
	if i := slices.IndexFunc(in.functions, func(f function) bool { return f.object == object && f.isPromoted }); i >= 0 {
		return in, i
	}
	return in, slices.IndexFunc(in.functions, func(f function) bool { return f.object == object })
}

// preview reads the function that //helve:preview names.
func (r *reader) preview(f function, a annotation, t *model.Tool, s *subject) *model.Func {
	name, pos, ok := r.functionName(a)
	if !ok {
		return nil
	}
	preview, object := r.companion(f, name, pos)
	if preview == nil {
		return nil
	}
	data := readParams(object.Signature(), preview)
	value, ok := r.readResults(object, preview)
	if !ok || value == nil || !isPreview(value.Type()) {
		r.mistake(pos, "the preview %s has the wrong result; return helve.Preview or (helve.Preview, error)", name)
	}
	if preview.Takes(model.FromPrincipal) {
		r.mistake(pos, "the preview %s takes a principal, but it only words what the before has read; give the principal to the before", name)
	}
	i := slices.IndexFunc(data, isNamedBefore)
	if i < 0 {
		i = slices.IndexFunc(data, func(p parameter) bool {
			return p.accepts(s.Type) && !f.hasParameter(p.Name()) && findArgument(t, p.Name()) == nil
		})
	}
	if i >= 0 {
		r.passBefore(data[i], s, "the preview "+name, pos)
		r.checkKept(object, data[i].Var, s.stored, model.FromBefore)
		data = slices.Delete(data, i, i+1)
	}
	r.passByName(f, t, data, "the preview "+name, pos)
	return preview
}

// isPreview reports whether t is helve.Preview, which is an alias.
func isPreview(t types.Type) bool { return isType(t, shape.HelvePath+"/internal/change", "Preview") }

func isNamedBefore(p parameter) bool { return p.Name() == "before" }

// passBefore gives a parameter what the before has read.
func (r *reader) passBefore(p parameter, s *subject, who string, pos token.Pos) {
	if !p.accepts(s.Type) {
		r.mistake(pos, "%s takes %s as %s, but the before returns %s; give the two one type", who, p.Name(), r.show(p.Type()), r.show(s.Type))
	}
	p.passed.Source = model.FromBefore
}
