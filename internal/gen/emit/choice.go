package emit

import (
	"strconv"

	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

func (fn *function) decodeChoice(t *shape.Type, p place) {
	chosen, release := fn.local("chosen")
	defer release()
	if fn.job == restoring {
		fn.line("if r.Null() {\nreturn\n}")
	}
	fn.line("switch r.Tag(%q) {", t.Tag)
	for _, v := range t.Variants {
		fn.line("case %s:\nvar %s %s", strconv.Quote(v.Name), chosen, fn.typeExpr(v.Go))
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
		typeExpr := fn.typeExpr(v.Go)
		if !v.NeedsPointer {
			fn.line("case %s:\n%s(w, new(%s(&%s)))", typeExpr, fn.helper(encoding, t, "", ""), fn.typeExpr(t.Go), chosen)
		}
		fn.line("case *%s:\nif %s == nil {\nw.Null()\nreturn\n}", typeExpr, chosen)
		fn.line("w.Byte('{')\nw.Field(%s)", literal(jsontree.Quote(t.Tag)+":"+jsontree.Quote(v.Name)))
		fn.encodeFields(v.Type, at(chosen))
		fn.line("w.Byte('}')")
	}
	fn.line("default:\nw.UnknownType()\n}")
}
