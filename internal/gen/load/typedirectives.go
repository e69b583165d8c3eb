package load

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// This file reads the directives that are about types, and not about one tool.

// packageDirectives hold for the whole package, wherever in it they stand.
var packageDirectives = []string{"type", "types", "tags"}

// isAboutTypes reports whether a directive is read here, or when its type is met.
func (a annotation) isAboutTypes() bool {
	return slices.Contains(packageDirectives, a.name) || a.name == "choice" || a.name == "enum"
}

// holdsForPackage reports whether a directive belongs to no one declaration.
func (a annotation) holdsForPackage() bool {
	_, iface := cutInterface(a)
	return slices.Contains(packageDirectives, a.name) || a.name == "choice" && iface != ""
}

// checkTypeDirectives reports a //helve:choice or a //helve:enum that does not fit its type.
func (r *reader) checkTypeDirectives(t types.Type, list annotations) {
	if a, ok := r.single(list, "choice"); ok && !types.IsInterface(t) {
		r.mistake(a.pos, "//helve:choice is for an interface; move it there")
	}
	a, ok := r.single(list, "enum")
	if _, isBasic := t.Underlying().(*types.Basic); ok && !isBasic {
		r.mistake(a.pos, "//helve:enum is for a string or integer type; move it there")
	}
	if ok && (len(a.tokens) != 1 || !slices.Contains([]string{openEnum, closedEnum, exportedEnum}, a.tokens[0].Key)) {
		r.mistake(a.pos, "//helve:enum takes one word: %s, %s or %s", openEnum, closedEnum, exportedEnum)
	}
}

// readTypeDirectives gives the package's builders their options.
func (r *reader) readTypeDirectives(list annotations) {
	options := shape.Options{Stated: map[any]*jsontree.Value{}}
	for _, a := range list {
		switch a.name {
		case "type":
			r.stateSchema(a, options.Stated)
		case "types":
			r.setFlags(a, map[string]*bool{"sql": &options.SQLNulls})
		case "tags":
			r.setFlags(a, map[string]*bool{"validate": &options.ValidateTags, "url": &options.URLTags})
		}
	}
	for _, builder := range r.shapes {
		builder.Options = options
	}
	// No schema of a promoted method's arguments has to stay as it was, so all its tags apply.
	r.promotedInput.Options = options
	r.promotedInput.ValidateTags = true
	r.promotedInput.URLTags = true
}

func (r *reader) setFlags(a annotation, flags map[string]*bool) {
	known := slices.Sorted(maps.Keys(flags))
	if len(a.tokens) == 0 {
		r.mistake(a.pos, "//helve:%s needs a word; write //helve:%[1]s %s", a.name, strings.Join(known, " "))
	}
	for _, t := range a.tokens {
		if flag := flags[t.Key]; flag != nil && t.Kind == directive.Flag {
			*flag = true
		} else {
			r.mistake(a.at(t), "//helve:%s does not take %q%s", a.name, t.Key, advice(t.Key, known))
		}
	}
}

// stateSchema reads //helve:type.
func (r *reader) stateSchema(a annotation, stated map[any]*jsontree.Value) {
	name, text, hasSchema := strings.Cut(a.text, "{")
	if !hasSchema || strings.TrimSpace(name) == "" {
		r.mistake(a.pos, `//helve:type takes a type and its JSON Schema; write //helve:type money.Amount {"type":"string"}`)
		return
	}
	t := r.typeAt(a.argsPos, strings.TrimSpace(name))
	if t == nil {
		return
	}
	g := r.goType(t)
	schema, err := shape.StatedSchema("{" + text)
	switch {
	case !slices.ContainsFunc([]shape.Method{shape.MarshalJSON, shape.UnmarshalJSON, shape.MarshalText, shape.UnmarshalText}, g.Has):
		r.mistake(a.argsPos, "%s has no JSON or text marshaler, so its form follows from its Go type; remove the directive", g)
	case err != nil:
		r.mistake(a.argsPos, "the schema of %s: %v", g, err)
	case stated[g.ID()] != nil:
		r.mistake(a.argsPos, "%s is given a schema twice; keep one", g)
	default:
		stated[g.ID()] = schema
	}
}

// typeDirective returns the directive of some name on a named type's declaration, in any package.
func (g goType) typeDirective(name string) (annotation, bool) {
	for _, doc := range g.docs() {
		if i := slices.IndexFunc(doc.List, func(c *ast.Comment) bool { return isDirective(c, name) }); i >= 0 {
			return g.r.annotation(doc.List[i])
		}
	}
	return annotation{}, false
}

// docs returns the comments above a named type's declaration.
func (g goType) docs() (docs []*ast.CommentGroup) {
	object := g.object()
	if object == nil {
		return nil
	}
	if spec, ok := enclosing[*ast.TypeSpec](g.r.source, object.Pos()); ok && spec.Doc != nil {
		docs = append(docs, spec.Doc)
	}
	if decl, ok := enclosing[*ast.GenDecl](g.r.source, object.Pos()); ok && decl.Doc != nil && len(decl.Specs) == 1 {
		docs = append(docs, decl.Doc)
	}
	return docs
}
