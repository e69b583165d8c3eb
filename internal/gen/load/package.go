package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
)

// The functions that generated code declares.
const (
	toolsEntry     = "HelveTools"
	endpointsEntry = "HelveEndpoints"
)

// function is a function or method with its directives.
type function struct {
	object *types.Func
	// selector is what code writes to call it, after any receiver.
	selector    string
	doc         *ast.CommentGroup
	pos         token.Pos    // of its name
	receiver    *types.Named // nil for a function
	annotations annotations
	// isPromoted says that a //helve:method names it.
	isPromoted bool
}

// read finds the package's tools: those of a variant, unless that is the zero one.
func (r *reader) read(files toolFiles, v variant) *model.Package {
	pkg := &model.Package{Name: r.pkg.Name, Path: r.pkg.PkgPath, Dir: r.pkg.Dir, Declared: r.pkg.Types.Scope().Names()}
	pkg.File = v.file
	pkg.Constraint = v.constraint
	pkg.Excluded = files.excluded(r.pkg)
	functions, toolTypes := r.declarations()
	sets := map[*types.Named]*model.Set{}
	names := map[string]token.Pos{}
	controllers := controllers(functions)
	var sources []token.Pos
	for _, f := range functions {
		inherited, ok := r.selected(f, toolTypes, controllers[f.receiver])
		if !ok {
			continue
		}
		set := sets[f.receiver]
		if set == nil {
			set = newSet(f.receiver)
			sets[f.receiver] = set
			pkg.Sets = append(pkg.Sets, set)
		}
		r.noteMethod(f.object)
		set.Pointer = set.Pointer || f.isPromoted && holdsStruct(f.receiver)
		name := r.add(set, f, inherited)
		pos := f.pos
		if first, taken := names[name]; taken {
			r.mistake(pos, "duplicate tool name %q, which the tool at %s has too; give one of them another with name=", name, r.brief(first))
		} else {
			names[name] = pos
		}
		sources = append(sources, pos)
	}
	r.checkRouteBefores(pkg.Sets)
	pkg.Used = r.usedDeclarations()
	pkg.Warnings = append(r.warnings(), r.resultWarnings...)
	for t, defaults := range toolTypes {
		switch {
		case sets[t] != nil, pkg.Excluded:
		case controllers[t]:
			r.mistake(defaults.pos, "%s has no exported handler with a route that is not skipped, so it has no tools; give one //helve:route or @Router, or remove the directive", t.Obj().Name())
		default:
			r.mistake(defaults.pos, "%s declares no exported method that is not skipped, so it has no tools; add one, or remove the directive", t.Obj().Name())
		}
	}
	if v.file == "" {
		pkg.File = model.FileName
		pkg.Constraint = r.sharedConstraint(sources)
	} else {
		pkg.Excluded = false // another variant has those tools
	}
	return pkg
}

// add reads a function into its set, and returns the name of its tool.
func (r *reader) add(set *model.Set, f function, inherited settings) string {
	if !f.isPromoted && (f.hasRoute() || f.isHandler()) {
		r.reserve(f.receiver, endpointsEntry)
		op := r.operation(f, inherited)
		set.Endpoints = append(set.Endpoints, op)
		return op.Definition.Name
	}
	r.reserve(f.receiver, toolsEntry)
	tool := r.tool(f, inherited)
	set.Tools = append(set.Tools, tool)
	return tool.Definition.Name
}

// declarations lists the package's functions in source order, and the types
// whose methods are all tools.
func (r *reader) declarations() ([]function, map[*types.Named]settings) {
	var functions []function
	var aboutTypes annotations
	toolTypes := map[*types.Named]settings{}
	for _, file := range r.pkg.Syntax {
		unclaimed := r.annotations(file)
		for _, group := range file.Comments {
			for _, a := range unclaimed[group] {
				if a.isAboutTypes() {
					aboutTypes = append(aboutTypes, a)
				}
			}
			unclaimed[group] = slices.DeleteFunc(unclaimed[group], annotation.holdsForPackage)
		}
		claim := func(doc *ast.CommentGroup) annotations {
			list := unclaimed[doc]
			delete(unclaimed, doc)
			return list
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				functions = append(functions, r.declared(decl, claim(decl.Doc))...)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok {
						list := claim(spec.Doc)
						if len(decl.Specs) == 1 {
							list = append(list, claim(decl.Doc)...)
						}
						functions = append(functions, r.toolType(spec, list, toolTypes)...)
					}
				}
			}
		}
		for _, list := range unclaimed {
			if len(list) > 0 {
				r.mistake(list[0].pos, "//helve:%s belongs to nothing; put it in the doc comment of a function, method or type, with no blank line before the declaration", list[0].name)
			}
		}
	}
	r.readTypeDirectives(aboutTypes)
	r.readChoices(aboutTypes)
	return functions, toolTypes
}

// declared returns the function of a declaration, unless that does not compile.
func (r *reader) declared(decl *ast.FuncDecl, list annotations) []function {
	object, ok := r.pkg.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok {
		return nil
	}
	for _, a := range list {
		if a.name == "method" || a.isAboutTypes() {
			r.mistake(a.pos, "//helve:%s is about a type; move it there", a.name)
		}
	}
	return []function{{object: object, selector: object.Name(), doc: decl.Doc, pos: decl.Name.Pos(), receiver: receiverOf(object), annotations: list}}
}

func receiverOf(f *types.Func) *types.Named {
	recv := f.Signature().Recv()
	if recv == nil {
		return nil
	}
	t := types.Unalias(recv.Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, ok := t.(*types.Named)
	if !ok {
		return nil
	}
	return named.Origin()
}

// toolType records a type whose directives make its methods tools. It returns the methods
// that its //helve:method directives name.
func (r *reader) toolType(spec *ast.TypeSpec, list annotations, toolTypes map[*types.Named]settings) (promoted []function) {
	object := r.pkg.TypesInfo.Defs[spec.Name]
	if object == nil {
		return nil
	}
	r.checkTypeDirectives(object.Type(), list)
	own, methods := splitAtMethods(slices.DeleteFunc(list, annotation.isAboutTypes))
	for _, a := range own {
		if a.name != "tool" && a.name != "meta" {
			r.mistake(a.pos, "//helve:%s is about one method; move it there", a.name)
		} else if !own.hasTool() {
			r.mistake(a.pos, "//helve:%s needs a //helve:tool beside it; add one", a.name)
		}
	}
	named, ok := object.Type().(*types.Named)
	switch {
	case !own.hasTool() && methods == nil:
		return nil
	case !ok || types.IsInterface(named):
		r.mistake(spec.Name.Pos(), "an alias or interface cannot be given a HelveTools method; put the directive on the concrete type")
		return nil
	case methods != nil && named.TypeParams().Len() > 0:
		r.mistake(spec.Name.Pos(), "%s has type parameters, so its methods have no one schema; embed it with concrete types in another struct", spec.Name.Name)
		return nil
	case own.hasTool():
		toolTypes[named] = r.settings(own, settings{}, true)
	}
	for _, directives := range methods {
		if f, ok := r.promoted(named, directives); ok {
			promoted = append(promoted, f)
		}
	}
	return promoted
}

// selected reports whether f is a tool, and returns what it inherits from its type.
func (r *reader) selected(f function, toolTypes map[*types.Named]settings, ofController bool) (settings, bool) {
	inherited, ofToolType := toolTypes[f.receiver]
	name := f.object.Name()
	list := f.annotations
	if skip, ok := r.single(list, "skip"); ok {
		switch {
		case list.hasTool(), len(list) > len(list.named("skip")) && !f.hasRoute():
			r.mistake(skip.pos, "//helve:skip contradicts the other directives on %s; keep one or the other", name)
		case len(skip.tokens) > 0:
			r.mistake(skip.at(skip.tokens[0]), "//helve:skip takes nothing; write a reason after // or on another line")
		}
		return settings{}, false
	}
	// A directive on the type makes tools of its exported methods, except Helve's own.
	implied := ofToolType && f.object.Exported() && !slices.Contains([]string{toolsEntry, endpointsEntry, string(shape.HelveSchema)}, name)
	if ofController && !f.isPromoted && !f.hasRoute() && (len(list) == 0 || !f.isHandler()) {
		implied = false
	}
	signature := f.object.Signature()
	switch {
	case !implied && !list.hasTool():
		if len(list) > 0 {
			r.mistake(list[0].pos, "//helve:%s needs a //helve:tool beside it; add one", list[0].name)
		}
	case !f.isPromoted && signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0:
		r.mistake(f.pos, "%s has type parameters, so it has no one schema; annotate a function that calls it with concrete types", name)
	case name == "_" || f.receiver == nil && name == "init":
		r.mistake(f.pos, "%s cannot be called, so it cannot be a tool; rename it", name)
	default:
		return inherited, true
	}
	return settings{}, false
}

func newSet(receiver *types.Named) *model.Set {
	set := &model.Set{}
	if receiver != nil {
		set.Receiver = receiver.Obj().Name()
		// If any method has a pointer receiver, the value must not be copied, so the
		// generated method has one too.
		set.Pointer = slices.ContainsFunc(slices.Collect(receiver.Methods()), func(m *types.Func) bool {
			_, isPointer := types.Unalias(m.Signature().Recv().Type()).(*types.Pointer)
			return isPointer
		})
	}
	return set
}

// holdsStruct reports whether a type has a struct in it by value. A method of that would
// change a copy, if the generated method did not take a pointer.
func holdsStruct(receiver *types.Named) bool {
	fields, _ := receiver.Underlying().(*types.Struct)
	return fields != nil && slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool {
		_, isStruct := f.Type().Underlying().(*types.Struct)
		return isStruct
	})
}

// reserve reports a mistake if the package or the receiver already declares a name that
// generated code needs.
func (r *reader) reserve(receiver *types.Named, name string) {
	taken := r.pkg.Types.Scope().Lookup(name)
	if receiver != nil {
		var path []int
		taken, path, _ = types.LookupFieldOrMethod(receiver, true, r.pkg.Types, name)
		if len(path) > 1 {
			taken = nil // promoted, and so hidden by the generated one
		}
	}
	if taken != nil {
		r.mistake(taken.Pos(), "helvegen declares %s here; rename this one", name)
	}
}
