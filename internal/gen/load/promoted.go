package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/directive"
	"github.com/helve/helve/internal/suggest"
)

// splitAtMethods returns the directives of a type itself, and those of each //helve:method:
// the line and all that follow it, up to the next.
func splitAtMethods(list annotations) (own annotations, methods []annotations) {
	for _, a := range list {
		switch {
		case a.name == "method":
			methods = append(methods, annotations{a})
		case len(methods) == 0, a.name == "tool":
			own = append(own, a)
		default:
			methods[len(methods)-1] = append(methods[len(methods)-1], a)
		}
	}
	return own, methods
}

// promoted reads a //helve:method of a type, and returns it as a function with a //helve:tool.
func (r *reader) promoted(receiver *types.Named, list annotations) (function, bool) {
	a := list[0]
	if len(a.tokens) == 0 || a.tokens[0].Kind != directive.Flag {
		r.mistake(a.pos, `//helve:method starts with a method's name; write //helve:method List "Lists them." risk=R1`)
		return function{}, false
	}
	f := function{receiver: receiver, pos: a.at(a.tokens[0]), selector: a.tokens[0].Key, isPromoted: true}
	if f.object = r.selectMethod(receiver, f.selector, f.pos); f.object == nil {
		return function{}, false
	}
	f.doc = r.methodDoc(f.object)
	tool := a
	tool.name = "tool"
	tool.tokens = slices.Clone(a.tokens[1:])
	for i, t := range tool.tokens {
		if t.Kind == directive.Text {
			tool.tokens[i].Kind = directive.Option
			tool.tokens[i].Key = "description"
		}
	}
	f.annotations = append(annotations{tool}, list[1:]...)
	return f, true
}

// selectMethod follows a selector such as List or Issues.List from a type, or reports why it cannot.
func (r *reader) selectMethod(t types.Type, selector string, pos token.Pos) *types.Func {
	name, rest, isField := strings.Cut(selector, ".")
	r.goType(t).note()
	object, index, _ := types.LookupFieldOrMethod(t, true, r.pkg.Types, name)
	method, isMethod := object.(*types.Func)
	switch {
	case object == nil && index != nil:
		r.mistake(pos, "several fields of %s have %s; say which, as in Field.%[2]s", r.show(t), name)
	case object == nil:
		r.mistake(pos, "%s has no method %s%s", r.show(t), name, suggest.Hint(name, methodNames(t)))
	case isField && !isMethod:
		return r.selectMethod(object.Type(), rest, pos)
	case isField || !isMethod:
		r.mistake(pos, "%s is not a method; name one, as in List or Issues.List", selector)
	default:
		r.noteMethod(method)
		return method
	}
	return nil
}

func methodNames(t types.Type) (names []string) {
	if _, isPointer := t.(*types.Pointer); !isPointer && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		names = append(names, method.Obj().Name())
	}
	return names
}

// methodDoc returns the comment of a method of a struct or of an interface, or nil.
func (r *reader) methodDoc(method *types.Func) *ast.CommentGroup {
	if decl, ok := enclosing[*ast.FuncDecl](r.source, method.Pos()); ok {
		return decl.Doc
	}
	if field, ok := enclosing[*ast.Field](r.source, method.Pos()); ok {
		return field.Doc
	}
	return nil
}
