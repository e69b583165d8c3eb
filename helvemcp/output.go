package helvemcp

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// output makes an object of a tool's result and of its schema alike. Revisions
// before 2026-07-28 allow nothing else, and some clients drop the whole list over
// one schema that is not an object's.
type output struct {
	schema *jsontree.Value // nil if the tool has none
	types  []string
}

func parseOutput(raw json.RawMessage) output {
	if len(raw) == 0 {
		return output{}
	}
	schema, err := jsontree.Parse(string(raw))
	if err != nil {
		return output{}
	}
	schema = asObject(schema)
	return output{schema, slices.Sorted(slices.Values(schema.Get("type").Strings()))}
}

func (o output) isObject() bool { return slices.Equal(o.types, []string{"object"}) }

// isNullableObject reports whether {} can stand for null once nothing is required.
func (o output) isNullableObject() bool {
	mayRefuseEmpty := []string{"$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "not", "if", "enum", "const", "minProperties"}
	return slices.Equal(o.types, []string{"null", "object"}) &&
		!slices.ContainsFunc(mayRefuseEmpty, func(keyword string) bool { return o.schema.Get(keyword) != nil })
}

// advertised returns the schema of what structured returns, or nil if there is none.
func (o output) advertised() *jsontree.Value {
	schema := o.schema.Clone()
	switch {
	case schema == nil:
		return nil
	case o.isNullableObject():
		// Inside the value, null stays null.
		repoint(schema, func(s *jsontree.Value, ref string) {
			if ref == "#" && s.Get("anyOf") == nil {
				s.Delete("$ref")
				s.Set("anyOf", jsontree.MustParse(`[{"$ref":"#"},{"type":"null"}]`))
			}
		})
		schema.Delete("required")
	case !o.isObject():
		schema = wrapped(schema)
	}
	jsonschema.Walk(schema, func(s *jsontree.Value) {
		properties := s.Get("properties").Fields()
		for i := range properties {
			properties[i].Value = asObject(properties[i].Value)
		}
	})
	return schema.Set("type", jsontree.NewString("object"))
}

// structured returns a result's structuredContent, or nil if it has none. A plugin may have
// given that beside its content.
func (o output) structured(result helve.Result, beside *jsontree.Value) json.RawMessage {
	value := result.JSON()
	if beside != nil && result.Failure == nil {
		value = beside.Append(nil)
	}
	if value == nil && result.Failure == nil && slices.Contains(o.types, "string") {
		plain, _ := result.SplitNotes()
		value = jsontree.AppendString(nil, plain.Text())
	}
	isObject := bytes.HasPrefix(value, []byte("{"))
	switch {
	case value == nil:
		return nil
	case o.isObject() || o.isNullableObject():
		if !isObject {
			return json.RawMessage("{}")
		}
		return value
	case o.schema == nil && isObject:
		return value
	}
	return slices.Concat([]byte(`{"result":`), value, []byte("}"))
}

// wrapped returns the schema of {"result":…}.
func wrapped(schema *jsontree.Value) *jsontree.Value {
	root := jsontree.NewObject()
	if dialect := schema.Get("$schema"); dialect != nil {
		root.Set("$schema", dialect)
	}
	root.Set("type", jsontree.NewString("object"))
	root.Set("properties", jsontree.NewObject().Set("result", schema))
	root.Set("required", jsontree.NewStrings("result"))
	if schema.Get("$id") != nil {
		return root // its references start from itself wherever it is
	}
	repoint(schema, func(s *jsontree.Value, ref string) {
		if !strings.HasPrefix(ref, "#/$defs/") && !strings.HasPrefix(ref, "#/definitions/") {
			s.Set("$ref", jsontree.NewString("#/properties/result"+ref[1:]))
		}
	})
	// Many clients look for definitions only at the root.
	for _, keyword := range []string{"$defs", "definitions"} {
		if definitions := schema.Get(keyword); definitions != nil {
			root.Set(keyword, definitions)
		}
	}
	schema.Delete("$schema", "$defs", "definitions")
	return root
}

// repoint calls change once for each schema whose $ref is a pointer from s's root.
func repoint(s *jsontree.Value, change func(s *jsontree.Value, ref string)) {
	jsonschema.Children(s, func(_ string, child *jsontree.Value) *jsontree.Value {
		if child.Get("$id") == nil {
			repoint(child, change)
		}
		return child
	})
	if ref := s.Get("$ref").Str(); ref == "#" || strings.HasPrefix(ref, "#/") {
		change(s, ref)
	}
}

// asObject spells out a boolean schema, which some clients refuse.
func asObject(schema *jsontree.Value) *jsontree.Value {
	switch {
	case schema.Is(jsontree.Object):
		return schema
	case schema.IsFalse():
		return jsontree.NewObject().Set("not", jsontree.NewObject())
	}
	return jsontree.NewObject()
}
