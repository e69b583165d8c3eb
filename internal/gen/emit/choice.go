package emit

import (
	"regexp"
	"strconv"

	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

// choiceVariable matches the variables that are in scope where a choice's helper names a type.
var choiceVariable = regexp.MustCompile(`\b(r|w|v|chosen)\b`)

// unshadowed returns the expression for a type inside a choice's helper. That is an alias if
// a variable there would hide the name of the type, or of its package.
func (f *file) unshadowed(g shape.GoType) string {
	typeExpr := f.typeExpr(g)
	if !choiceVariable.MatchString(typeExpr) {
		return typeExpr
	}
	if f.aliases[typeExpr] == "" {
		name := f.name("helveType" + identifier(typeExpr))
		f.aliases[typeExpr] = name
		f.pending = append(f.pending, func(b *block) { b.line("\ntype %s = %s", name, typeExpr) })
	}
	return f.aliases[typeExpr]
}

func (fn *function) decodeChoice(t *shape.Type, p place) {
	chosen, release := fn.local("chosen")
	defer release()
	if fn.job == restoring {
		fn.line("if r.Null() {\nreturn\n}")
	}
	fn.line("switch r.Tag(%q) {", t.Tag)
	for _, v := range t.Variants {
		fn.line("case %s:\nvar %s %s", strconv.Quote(v.Name), chosen, fn.unshadowed(v.Go))
		fn.decodeTagged(v.Type, t.Tag, place{value: chosen})
		if v.NeedsPointer {
			fn.line("%s = &%s", p.value, chosen)
		} else {
			fn.line("%s = %s", p.value, chosen)
		}
	}
	fn.line("default:\nr.UnknownTag()\n}")
}

func (fn *function) encodeChoice(t *shape.Type, p place) {
	chosen, release := fn.local("chosen")
	defer release()
	fn.line("switch %s := %s.(type) {\ncase nil:\nw.Null()", chosen, p.operand())
	for _, v := range t.Variants {
		typeExpr := fn.unshadowed(v.Go)
		if !v.NeedsPointer {
			fn.line("case %s:\n%s(w, new(%s(&%s)))", typeExpr, fn.helper(encoding, t, "", ""), fn.unshadowed(t.Go), chosen)
		}
		fn.line("case *%s:\nif %s == nil {\nw.Null()\nreturn\n}", typeExpr, chosen)
		fn.line("w.Byte('{')\nw.Field(%s)", literal(jsontree.Quote(t.Tag)+":"+jsontree.Quote(v.Name)))
		fn.encodeFields(v.Type, at(chosen))
		fn.line("w.Byte('}')")
	}
	fn.line("default:\nw.UnknownType()\n}")
}
