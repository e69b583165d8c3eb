package shape

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Schema returns the JSON Schema of t. Only recursive types go into $defs, since
// some model APIs refuse references.
//
// An output schema has the shape alone. A constraint there would make clients
// refuse the result of a call that has already run.
func Schema(t *Type, direction Direction) *jsontree.Value {
	w := newSchemaWriter(direction)
	schema := w.inline(t.Deref(), Rules{})
	if (t.Kind == Pointer || t.Kind == Null) && !w.input {
		schema = jsonschema.Nullable(schema, jsonschema.GoPointer)
	}
	return w.withDefs(schema)
}

// FieldSchema returns the JSON Schema of an input's field, as one that stands alone.
func FieldSchema(f *Field) *jsontree.Value {
	w := newSchemaWriter(Input)
	return w.withDefs(w.annotate(w.inline(f.Type.Deref(), f.Rules), f))
}

type schemaWriter struct {
	input bool
	defs  *jsontree.Value
	names map[any]string
}

func newSchemaWriter(direction Direction) schemaWriter {
	return schemaWriter{input: direction.fromModel(), defs: jsontree.NewObject(), names: map[any]string{}}
}

func (w schemaWriter) withDefs(schema *jsontree.Value) *jsontree.Value {
	if len(w.defs.Members) > 0 {
		schema.Set("$defs", w.defs)
	}
	return schema
}

func typed(name string) *jsontree.Value {
	return jsontree.NewObject().Set("type", jsontree.NewString(name))
}

// schema returns the schema of t, or a reference to it if t is recursive.
func (w schemaWriter) schema(t *Type, r Rules) *jsontree.Value {
	if !t.Recursive {
		return w.inline(t, r)
	}
	name, known := w.names[t.Go.ID()]
	if !known {
		_, base := t.Go.Name()
		base, _, _ = strings.Cut(cmp.Or(base, "Value"), "[")
		name = base
		for i := 2; w.defs.Get(name) != nil; i++ {
			name = base + strconv.Itoa(i)
		}
		w.names[t.Go.ID()] = name
		w.defs.Set(name, jsontree.NewObject()) // reserves the name while the type is written
		w.defs.Set(name, w.inline(t, Rules{}))
	}
	return jsontree.NewObject().Set("$ref", jsontree.NewString("#/$defs/"+name))
}

var quotedPatterns = map[Kind]string{
	Bool: `^(true|false)$`, Int: `^-?[0-9]+$`, Uint: `^[0-9]+$`, String: `^".*"$`,
	Float: `^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$`, Number: `^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$`,
}

// inline writes out the schema of t, with the constraints of a field's rules.
func (w schemaWriter) inline(t *Type, r Rules) *jsontree.Value {
	var s *jsontree.Value
	isNullable := t.Nullable || r.Nullable
	if t.Kind == Pointer || t.Kind == Null {
		s = w.schema(t.Elem, r)
		isNullable = true
	} else {
		s = w.constrained(t, r)
	}
	if !isNullable || r.NotNull {
		return s
	}
	return jsonschema.Nullable(s, jsonschema.GoPointer)
}

func (w schemaWriter) constrained(t *Type, r Rules) *jsontree.Value {
	s := w.base(t, r)
	if !w.input {
		return s
	}
	if allowed := r.Allowed(t); allowed != nil {
		s.Delete("pattern", "minimum", "maximum")
		s.Set("enum", jsontree.NewArray(allowed...).Clone())
	}
	if t.EnumNames != nil && r.Enum == nil && !r.AnyValue && !r.Quoted {
		s.Set("description", jsontree.NewString(describeEnum(t)))
	}
	if r.Format != "" {
		s.Set("format", jsontree.NewString(r.Format))
	}
	if r.Pattern != "" {
		s.Set("pattern", jsontree.NewString(r.Pattern))
	}
	if note := describeEncoded(t, r); note != "" {
		return s.Set("description", jsontree.NewString(note))
	}
	keywords := boundKeywords[s.Get("type").Str()]
	if r.Above {
		keywords.min = "exclusiveMinimum"
	}
	if r.Below {
		keywords.max = "exclusiveMaximum"
	}
	if r.Min != "" {
		s.Set(keywords.min, jsontree.NewNumber(r.Min))
	}
	if r.Max != "" {
		s.Set(keywords.max, jsontree.NewNumber(r.Max))
	}
	return s
}

var boundKeywords = map[string]struct{ min, max string }{
	"integer": {"minimum", "maximum"},
	"number":  {"minimum", "maximum"},
	"string":  {"minLength", "maxLength"},
	"array":   {"minItems", "maxItems"},
	"object":  {"minProperties", "maxProperties"},
}

// describeEnum says what the numbers of an enum stand for.
func describeEnum(t *Type) string {
	var meanings []string
	for i, name := range t.EnumNames {
		meanings = append(meanings, t.Enum[i].Text+" = "+name)
	}
	return strings.Join(meanings, ", ") + "."
}

// describeEncoded describes a value that is encoded as a string, such as a duration. No
// keyword can express its form and bounds, so the decoder alone enforces them.
func describeEncoded(t *Type, r Rules) string {
	var words []string
	show := func(bound string) string { return bound }
	switch {
	case t.Kind == Duration:
		words = []string{`A duration such as "90s" or "1h30m".`}
		show = func(bound string) string { return time.Duration(jsontree.Rat(bound).Num().Int64()).String() }
	case t.Kind == Bytes:
		words = []string{"Base64."}
		show = func(bound string) string { return bound + " bytes" }
	case !r.Quoted:
		return ""
	}
	if r.Min != "" {
		words = append(words, fmt.Sprintf("At least %s.", show(r.Min)))
	}
	if r.Max != "" {
		words = append(words, fmt.Sprintf("At most %s.", show(r.Max)))
	}
	return strings.Join(words, " ")
}

// base returns the schema that follows from the type, before any constraints.
func (w schemaWriter) base(t *Type, r Rules) *jsontree.Value {
	if stated := r.stated(t); stated != nil && !r.Quoted {
		return stated.Clone()
	}
	if r.Quoted {
		return typed("string").Set("pattern", jsontree.NewString(quotedPatterns[t.Kind]))
	}
	switch t.Kind {
	case Bool:
		return typed("boolean")
	case Int, Uint:
		return w.integer(t)
	case Float, Number:
		return typed("number")
	case String, Text, Duration:
		return typed("string")
	case Time:
		return typed("string").Set("format", jsontree.NewString("date-time"))
	case Bytes:
		return typed("string").Set("contentEncoding", jsontree.NewString("base64"))
	case Slice:
		return typed("array").Set("items", w.schema(t.Elem, r.Item()))
	case Array:
		return typed("array").Set("items", w.schema(t.Elem, r.Item())).
			Set("minItems", jsontree.NewInt(t.Len)).Set("maxItems", jsontree.NewInt(t.Len))
	case Map:
		s := typed("object").Set("additionalProperties", w.schema(t.Elem, r.Item()))
		if t.Key.Enum != nil {
			s.Set("propertyNames", jsontree.NewObject().Set("enum", jsontree.NewArray(t.Key.Enum...)))
		} else if w.input && (t.Key.Kind == Int || t.Key.Kind == Uint) {
			s.Set("propertyNames", jsontree.NewObject().Set("pattern", jsontree.NewString(quotedPatterns[t.Key.Kind])))
		}
		return s
	case URL:
		if w.input {
			return typed("string").Set("description", jsontree.NewString("A URL."))
		}
		return typed("string")
	case Struct, Message:
		return w.object(t)
	case Choice:
		return w.choice(t)
	}
	return jsontree.NewObject() // any value; some clients refuse the schema true
}

// integer states the range of the narrow types. That of a 64-bit one would be
// noise to a model, so the decoder alone enforces it.
func (w schemaWriter) integer(t *Type) *jsontree.Value {
	s := typed("integer")
	switch {
	case !w.input:
	case t.Kind == Uint && t.Bits == 64:
		s.Set("minimum", jsontree.NewInt(0))
	case t.Kind == Uint:
		s.Set("minimum", jsontree.NewInt(0)).Set("maximum", jsontree.NewNumber(strconv.FormatInt(1<<t.Bits-1, 10)))
	case t.Bits < 64:
		s.Set("minimum", jsontree.NewInt(-1<<(t.Bits-1))).Set("maximum", jsontree.NewInt(1<<(t.Bits-1)-1))
	}
	return s
}

func (w schemaWriter) object(t *Type) *jsontree.Value {
	properties := jsontree.NewObject()
	var required []string
	for _, f := range t.Fields {
		properties.Set(f.Name, w.annotate(w.schema(f.Type, f.Rules), f))
		if f.Required {
			required = append(required, f.Name)
		}
	}
	s := typed("object").Set("properties", properties)
	if required != nil {
		s.Set("required", jsontree.NewStrings(required...))
	}
	if w.input {
		s.Set("additionalProperties", jsontree.NewBool(false))
		addOneofs(s, t)
	}
	return s
}

// annotate adds what a field says beside its type.
func (w schemaWriter) annotate(s *jsontree.Value, f *Field) *jsontree.Value {
	if description := strings.TrimSpace(f.Description + " " + s.Get("description").Str()); description != "" {
		s.Set("description", jsontree.NewString(description))
	}
	if f.Default != nil {
		s.Set("default", f.Default)
	}
	// In an output schema, writeOnly would tell clients that the field is never sent. So a
	// result's secrets are found by their tags, except in a message, where only the schema can say.
	if f.Secret && w.input || f.Redacted {
		s.Set("writeOnly", jsontree.NewBool(true))
	}
	return s
}
