package emit

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/gotypes/shape"
)

func (fn *function) decoder(name string, t *shape.Type, typeExpr string) {
	fn.line("\nfunc %s(r *%s.Reader, v *%s) {", name, fn.codec, typeExpr)
	fn.decodeInPlace(t, shape.Rules{}, at("v"))
	fn.line("}")
}

func (fn *function) decode(t *shape.Type, rules shape.Rules, p place) {
	if hasHelper(t) {
		fn.line("%s(r, %s)", fn.helper(fn.job, t, "", ""), p.address())
	} else {
		fn.decodeInPlace(t, rules, p)
	}
}

func (fn *function) decodeInPlace(t *shape.Type, rules shape.Rules, p place) {
	switch t.Kind {
	case shape.Pointer:
		target, release := fn.local("p")
		defer release()
		fn.line("if !r.Null() {\n%s := %s.New(%s)", target, fn.codec, p.address())
		fn.decode(t.Elem, rules, at(target))
		fn.line("}")
		if rules.NotNull {
			fn.line("r.Check(%s != nil)", p.value)
		}
	case shape.Null:
		if !rules.NotNull {
			fn.line("if !r.Null() {")
			defer fn.line("}")
		}
		fn.line("%s = true", p.field("Valid").value)
		fn.decode(t.Elem, rules, valueOfNull(t, p))
	case shape.Struct:
		fn.decodeTagged(t, "", p)
	case shape.Choice:
		fn.needsVersion2 = true
		fn.decodeChoice(t, p)
	case shape.Message:
		fn.decodeMessage(t, p)
	case shape.Slice:
		item, release := fn.local("item")
		defer release()
		fn.line("%s.MakeSlice(%s)", fn.codec, p.address())
		fn.line("for more := r.Array(); more; more = r.NextItem() {\n%s := %s.Append(r, %s)", item, fn.codec, p.address())
		fn.decode(t.Elem, rules.Item(), at(item))
		fn.line("}")
		fn.checkCount(rules, p)
	case shape.Array:
		fn.decodeArray(t, rules, p)
	case shape.Map:
		fn.decodeMap(t, rules, p)
	default:
		fn.decodeLeaf(t, rules, p)
	}
}

// valueOfNull returns where a value such as a sql.NullString keeps what is not null.
func valueOfNull(t *shape.Type, p place) place {
	if t.Inner == "" {
		return p
	}
	return p.field(t.Inner)
}

// decodeTagged reads a struct. Unless tag is "", its object also has that member of a choice.
func (fn *function) decodeTagged(t *shape.Type, tag string, p place) {
	fn.pin(t)
	seen, release := fn.local("seen")
	defer release()
	if len(t.Fields) == 0 && tag == "" {
		fn.line("_ = %s\nfor more := r.Object(); more; more = r.NextField() {\nr.Key()\nr.Unknown()\n}", p.address())
		return
	}
	count := len(t.Fields)
	if tag != "" {
		count++
	}
	fn.line("var %s [%d]bool", seen, count)
	fn.line("for more := r.Object(); more; more = r.NextField() {\nswitch r.Key() {")
	if tag != "" {
		fn.line("case %q:\nr.Once(&%s[%d])\nr.SkipTag()", tag, seen, len(t.Fields))
	}
	var required []string
	for i, f := range t.Fields {
		fn.line("case %s:\nr.Once(&%s[%d])", strconv.Quote(f.Name), seen, i)
		fn.decode(f.Type, f.Rules, fn.fieldToFill(p, f))
		if f.Required {
			required = append(required, fmt.Sprintf("%s[%d]", seen, i))
		}
	}
	fn.line("default:\nr.Unknown()\n}\n}")
	if fn.job == restoring {
		return
	}
	if required != nil {
		fn.line("r.Check(%s)", strings.Join(required, " && "))
	}
	for i, f := range t.Fields {
		if f.Default != nil {
			fn.line("if !%s[%d] {", seen, i)
			fn.setDefault(f, fn.fieldToFill(p, f))
			fn.line("}")
		}
	}
}

// fieldToFill returns a field of the struct at p, making embedded pointers on the way.
func (fn *function) fieldToFill(p place, f *shape.Field) place {
	for i, step := range f.Path {
		if step.Hidden {
			continue
		}
		p = p.field(step.Name)
		if i < len(f.Path)-1 && step.Type.Kind() == reflect.Pointer {
			p = at(fn.codec + ".New(" + p.address() + ")")
		}
	}
	return p
}

// setDefault assigns a default that is a Go constant, and leaves any other to the careful path.
func (fn *function) setDefault(f *shape.Field, p place) {
	t := f.Type
	for ; t.Kind == shape.Pointer; t = t.Elem {
		p = at(fn.codec + ".New(" + p.address() + ")")
	}
	if value, ok := fn.constant(t, f.Default.Text); ok && !f.Rules.Quoted {
		fn.line("%s = %s", p.value, value)
	} else {
		fn.line("r.GiveUp()")
	}
}

func (fn *function) decodeArray(t *shape.Type, rules shape.Rules, p place) {
	n, release := fn.local("n")
	defer release()
	fn.line("%s := 0\nfor more := r.Array(); more; more = r.NextItem() {\nif %[1]s < %d {", n, t.Len)
	fn.decode(t.Elem, rules.Item(), place{value: p.operand() + "[" + n + "]"})
	fn.line("} else {\nr.Unknown()\n}\n%s++\n}\nr.Check(%[1]s == %d)", n, t.Len)
}

func (fn *function) decodeMap(t *shape.Type, rules shape.Rules, p place) {
	name, releaseName := fn.local("name")
	key, releaseKey := fn.local("key")
	value, releaseValue := fn.local("value")
	defer releaseName()
	defer releaseKey()
	defer releaseValue()
	fn.line("%s.MakeMap(%s)", fn.codec, p.address())
	fn.line("for more := r.Object(); more; more = r.NextField() {")
	fn.line("%s := r.Key()\n%s, %s := %s.Entry(%s)", name, key, value, fn.codec, p.value)
	fn.decode(t.Elem, rules.Item(), place{value: value})
	// The key is decoded after the value, so that a problem with the key is reported at
	// this entry.
	switch t.Key.Kind {
	case shape.String:
		fn.line("%s.StringKey(%s, &%s)", fn.codec, name, key)
		fn.checkEnum(t.Key, t.Key.Enum, key)
	case shape.Text:
		fn.line("%s.TextKey(r, %s, &%s)", fn.codec, name, key)
	default:
		fn.line("%s.Within(r, %s, &%s, %s)", fn.codec, name, key, fn.reader(t.Key))
	}
	fn.line("%s.Put(r, %s, %s, %s)\n}", fn.codec, p.value, key, value)
	fn.checkCount(rules, p)
}

func (fn *function) checkCount(rules shape.Rules, p place) {
	var conditions []string
	if rules.Min != "" {
		conditions = append(conditions, fmt.Sprintf("len(%s) >= %s", p.value, rules.Min))
	}
	if rules.Max != "" {
		conditions = append(conditions, fmt.Sprintf("len(%s) <= %s", p.value, rules.Max))
	}
	if conditions != nil {
		fn.line("r.Check(%s)", strings.Join(conditions, " && "))
	}
}
