package shape

import (
	"cmp"
	"maps"
	"reflect"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// FormTag returns the key of the tag that names a field outside JSON, as gin,
// echo, gorilla/schema and swag spell it.
func FormTag(f GoField) string {
	for _, key := range []string{"form", "query", "schema", "uri", "param", "header"} {
		if f.Tag.Get(key) != "" {
			return key
		}
	}
	return "json"
}

// tag returns the tag that gives a field its name and options.
func (b *Builder) tag(f GoField) string {
	switch {
	case b.direction.IsRequest() && strings.EqualFold(f.Tag.Get("swaggerignore"), "true"):
		return "-"
	case b.direction.IsRequest() && strings.EqualFold(f.Tag.Get("readonly"), "true"):
		return "-" // it is only in responses
	case b.direction == Form:
		return f.Tag.Get(FormTag(f))
	}
	return cmp.Or(b.urlTag(f), f.Tag.Get("json"))
}

func isDuration(g GoType) bool { return wellKnown[fullName(g)] == Duration }

// requestType returns the type for g if a service decodes it differently from Helve, or
// else nil.
func (b *Builder) requestType(g GoType, at GoField) *Type {
	stated := func(schema *jsontree.Value) *Type { return &Type{Kind: JSON, Go: g, Stated: schema} }
	described := func(name, text string) *jsontree.Value {
		return typed(name).Set("description", jsontree.NewString(text))
	}
	switch layout := at.Tag.Get("time_format"); {
	case b.direction == Body && isDuration(g):
		return &Type{Kind: Int, Bits: 64, Go: g, Stated: described("integer", "A duration in nanoseconds.")}
	case b.direction != Form:
	case g.Kind() == reflect.Pointer && g.Elem().Kind() != reflect.Pointer:
		return b.build(g.Elem(), at) // a form has no null
	case fullName(g) == [2]string{"mime/multipart", "FileHeader"}:
		return stated(typed("string").Set("format", jsontree.NewString("binary")))
	case layout == "" || wellKnown[fullName(g)] != Time:
	case layout == "2006-01-02":
		return stated(typed("string").Set("format", jsontree.NewString("date")))
	case strings.HasPrefix(strings.ToLower(layout), "unix"):
		return stated(described("integer", "Unix time in "+strings.ToLower(layout[len("unix"):])+"seconds."))
	default:
		return stated(described("string", "A time written like "+layout+"."))
	}
	return nil
}

// constrainRequest gives a field the rules of Helve's own constraints, then of
// swag's tags, then of the validator's. The first to state a rule wins.
func (b *Builder) constrainRequest(f *Field, own Constraints) error {
	at := f.Path[len(f.Path)-1]
	c := b.documented(f.Type.Deref(), at)
	if own.has("required") || f.Secret {
		delete(c, "default")
	}
	maps.Copy(c, own)
	marked := isMarkedRequired(f.Path, own)
	f.Required = marked || (f.Required && b.direction == Body && !c.has("default"))
	if marked {
		f.Type = f.Type.Deref()
	}
	err := b.constrain(f, c)
	for _, rules := range validations(at) {
		f.Rules.validate(f.Type, rules, at.Type.Kind() == reflect.Pointer)
	}
	return err
}

// documented returns what the tags that swag reads, and gin's default=, say of a field.
func (b *Builder) documented(t *Type, at GoField) Constraints {
	c := Constraints{}
	leaf := t
	prefix := ""
	if t.Kind == Slice || t.Kind == Array {
		leaf = t.Elem.Deref()
		prefix = "item_"
	}
	set := func(key, value string) {
		if value != "" {
			c[key] = value
		}
	}
	name := strings.TrimPrefix(at.Tag.Get("swaggertype"), "primitive,")
	if leaf.Kind == JSON {
		if leaf != t {
			name = strings.TrimPrefix(name, "array,")
		}
		name, _, _ = strings.Cut(name, ",")
		set("type", name)
	}
	if leaf.isContainer() || leaf.Kind == Struct || leaf.Kind == Any || leaf.Kind == Raw {
		return c
	}
	set("enum", commaList(at.Tag.Get("enums")))
	switch leaf.Kind {
	case Int, Uint, Float:
		set(prefix+"min", at.Tag.Get("minimum"))
		set(prefix+"max", at.Tag.Get("maximum"))
	case String, Text:
		set(prefix+"min", cmp.Or(at.Tag.Get("minLength"), at.Tag.Get("minlength")))
		set(prefix+"max", cmp.Or(at.Tag.Get("maxLength"), at.Tag.Get("maxlength")))
		// Keep only formats that can be validated. Others, such as password, are display hints.
		if format := at.Tag.Get("format"); jsonschema.FormatExample(format) != "" {
			c["format"] = format
		}
	}
	text := at.Tag.Get("default")
	_, options := splitTag(b.tag(at))
	for _, option := range options {
		if value, ok := strings.CutPrefix(option, "default="); ok && b.direction == Form {
			text = value
			if leaf != t {
				text = strings.ReplaceAll(value, ";", ",")
			}
		}
	}
	if leaf != t && !strings.HasPrefix(text, "[") {
		text = commaList(text)
	}
	set("default", text)
	return c
}

// commaList rewrites a, "b" as a constraint spells a list.
func commaList(text string) string {
	if text == "" {
		return ""
	}
	parts := strings.Split(text, ",")
	for i, part := range parts {
		parts[i] = strings.Trim(strings.TrimSpace(part), `"`)
	}
	if strings.ContainsAny(text, "|[") {
		return jsontree.NewStrings(parts...).String()
	}
	return strings.Join(parts, "|")
}
