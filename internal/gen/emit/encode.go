package emit

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/helve/helve/internal/gen/model"
	"github.com/helve/helve/internal/gotypes/shape"
	"github.com/helve/helve/internal/jsontree"
)

func (fn *function) encoder(name string, t *shape.Type, typeExpr string) {
	fn.line("\nfunc %s(w *%s.Writer, v *%s) {", name, fn.codec, typeExpr)
	if t.Recursive && t.Kind != shape.Message {
		fn.line("if !w.Enter() {\nreturn\n}\ndefer w.Leave()")
	}
	fn.encodeInPlace(t, false, at("v"))
	fn.line("}")
}

func (fn *function) encode(t *shape.Type, quoted bool, p place) {
	if hasHelper(t) {
		fn.line("%s(w, %s)", fn.helper(encoding, t, "", ""), p.address())
	} else {
		fn.encodeInPlace(t, quoted, p)
	}
}

func (fn *function) encodeInPlace(t *shape.Type, quoted bool, p place) {
	switch {
	case t.Kind == shape.Pointer:
		fn.line("if %s == nil {\nw.Null()\n} else {", p.value)
		fn.encode(t.Elem, quoted, target(t, p))
		fn.line("}")
	case t.Kind == shape.Struct:
		fn.line("w.Byte('{')")
		fn.encodeFields(t, p)
		fn.line("w.Byte('}')")
	case t.Kind == shape.Null:
		fn.line("if !%s {\nw.Null()\n} else {", p.field("Valid").value)
		fn.encode(t.Elem, quoted, valueOfNull(t, p))
		fn.line("}")
	case t.Kind == shape.Choice:
		fn.needsVersion2 = true
		fn.encodeChoice(t, p)
	case t.Kind == shape.Message:
		fn.encodeMessage(p)
	case t.Kind == shape.RowsAffected:
		fn.needsVersion2 = true
		fn.line("w.RowsAffected(%s)", p.value)
	case t.Kind == shape.Slice, t.Kind == shape.Array:
		i, release := fn.local("i")
		defer release()
		if isBare(t.Elem) {
			fn.line("w.Byte('[')\nfor range %s {\nw.Comma()", p.value)
		} else {
			fn.line("w.Byte('[')\nfor %s := range %s {\nw.Comma()", i, p.value)
		}
		fn.encode(t.Elem, false, place{value: p.operand() + "[" + i + "]"})
		fn.line("}\nw.Byte(']')")
	case t.Kind == shape.Map:
		m, release := fn.local("m")
		defer release()
		members := map[shape.Kind]string{
			shape.String: "Members(",
			shape.Int:    "IntMembers(",
			shape.Uint:   "IntMembers(",
			shape.Text:   "TextMembers(w, ",
		}
		fn.line("w.Byte('{')\nfor _, %s := range %s.%s%s) {\nw.Key(%[1]s.Key)", m, fn.codec, members[t.Key.Kind], p.value)
		fn.encode(t.Elem, false, place{value: m + ".Value"})
		fn.line("}\nw.Byte('}')")
	case quoted && t.Kind == shape.String:
		fn.line("w.QuotedString(%s)", converted("string", t, p.value))
	case quoted:
		fn.line("w.Byte('\"')\n%s\nw.Byte('\"')", writeLeaf(t, p))
	default:
		fn.line("%s", writeLeaf(t, p))
	}
}

// isBare reports whether the code that writes a type never reads its value.
func isBare(t *shape.Type) bool {
	return t.Kind == shape.Struct && len(t.Fields) == 0 && !hasHelper(t)
}

// target returns what the pointer at p points to.
func target(pointer *shape.Type, p place) place {
	if _, name := pointer.Go.Name(); name != "" {
		return place{value: "*" + p.value} // a named pointer lacks its target's methods
	}
	return at(p.value)
}

func writeLeaf(t *shape.Type, p place) string {
	switch t.Kind {
	case shape.Bool:
		return "w.Bool(" + converted("bool", t, p.value) + ")"
	case shape.Int:
		return "w.Int(" + converted("int64", t, p.value) + ")"
	case shape.Uint:
		return "w.Uint(" + converted("uint64", t, p.value) + ")"
	case shape.Float:
		return fmt.Sprintf("w.Float(%s, %d)", converted("float64", t, p.value), t.Bits)
	case shape.String:
		return "w.String(" + converted("string", t, p.value) + ")"
	case shape.URL:
		return "w.String(" + p.field("String()").value + ")"
	case shape.Any:
		return "w.Any(" + p.value + ")"
	case shape.Text, shape.JSON:
		return "w." + readers[t.Kind] + "(" + p.address() + ")"
	}
	return "w." + readers[t.Kind] + "(" + p.value + ")"
}

func (fn *function) encodeFields(t *shape.Type, p place) {
	fn.pin(t)
	for _, f := range t.Fields {
		fn.encodeField(f, p)
	}
}

func (fn *function) encodeField(f *shape.Field, p place) {
	var conditions []string
	for i, step := range f.Path {
		if step.Hidden {
			continue
		}
		p = p.field(step.Name)
		if i < len(f.Path)-1 && step.Type.Kind() == reflect.Pointer {
			conditions = append(conditions, p.value+" != nil")
		}
	}
	if f.OmitEmpty && f.Type.Go.Kind() != reflect.Struct {
		conditions = append(conditions, notEmpty(f.Type, p))
	}
	if f.OmitZero {
		conditions = append(conditions, fn.notZero(f.Type, p))
	}
	if conditions != nil {
		fn.line("if %s {", strings.Join(slices.Compact(conditions), " && "))
		defer fn.line("}")
	}
	fn.line("w.Field(%s)", literal(jsontree.Quote(f.Name)+":"))
	if f.Type.Kind == shape.Pointer && (f.OmitEmpty || f.OmitZero) {
		fn.encode(f.Type.Elem, f.Rules.Quoted, target(f.Type, p))
	} else {
		fn.encode(f.Type, f.Rules.Quoted, p)
	}
}

func notEmpty(t *shape.Type, p place) string {
	switch t.Go.Kind() {
	case reflect.Slice, reflect.Map, reflect.Array:
		return "len(" + p.value + ") > 0"
	case reflect.Pointer, reflect.Interface, reflect.Func, reflect.Chan:
		return p.value + " != nil"
	case reflect.String:
		return p.value + ` != ""`
	case reflect.Bool:
		return converted("bool", t, p.value)
	}
	return p.value + " != 0"
}

func (fn *function) notZero(t *shape.Type, p place) string {
	switch kind := t.Go.Kind(); {
	case t.Kind == shape.Pointer && t.Elem.Go.Has(shape.IsZero):
		return p.value + " != nil && !" + target(t, p).field("IsZero()").value
	case t.Go.Has(shape.IsZero):
		return "!" + p.value + ".IsZero()"
	case kind == reflect.Slice, kind == reflect.Map:
		return p.value + " != nil"
	case kind != reflect.Struct && kind != reflect.Array:
		return notEmpty(t, p)
	case t.Go.(model.GoType).Comparable():
		return "!" + fn.codec + ".IsZero(" + p.value + ")"
	}
	return "!" + fn.codec + ".IsZeroValue(" + p.address() + ")"
}
