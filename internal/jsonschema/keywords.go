package jsonschema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// TagKeyword names the property whose value tells the branches of an anyOf apart. Package
// openapi writes it for package endpoint, which removes it, so no tool's schema has it.
const TagKeyword = "x-helve-tag"

// IsConstraint reports whether a keyword can make a value invalid.
func IsConstraint(keyword string) bool {
	switch keyword {
	case "type", "enum", "const", "anyOf", "oneOf", "allOf", "not", "if", "then", "else",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", "format", "contentEncoding", "contentMediaType",
		"items", "prefixItems", "unevaluatedItems", "contains", "minContains", "maxContains",
		"minItems", "maxItems", "uniqueItems",
		"properties", "required", "additionalProperties", "unevaluatedProperties", "patternProperties",
		"propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas", "dependencies":
		return true
	}
	return false
}

// HasType reports whether the "type" keyword of s names the given type.
func HasType(s *jsontree.Value, name string) bool {
	return slices.Contains(s.Get("type").Strings(), name)
}

// SetTypes sets the "type" keyword: to a string for one type, and to a list for several.
func SetTypes(s *jsontree.Value, types []string) {
	if len(types) == 1 {
		s.Set("type", jsontree.NewString(types[0]))
	} else {
		s.Set("type", jsontree.NewStrings(types...))
	}
}

// TypeName returns the name that JSON Schema has for a kind of value.
func TypeName(kind jsontree.Kind) string {
	switch kind {
	case jsontree.Bool:
		return "boolean"
	case jsontree.Number:
		return "number"
	case jsontree.String:
		return "string"
	case jsontree.Array:
		return "array"
	case jsontree.Object:
		return "object"
	default:
		return "null"
	}
}

// AnyOf returns a schema that accepts what any of the branches does. A lone branch
// is returned as it is.
func AnyOf(branches ...*jsontree.Value) *jsontree.Value {
	if len(branches) == 1 {
		return branches[0]
	}
	return jsontree.NewObject().Set("anyOf", jsontree.NewArray(branches...))
}

// Describe adds a note to the end of a schema's description.
func Describe(s *jsontree.Value, note string) {
	description := strings.TrimSpace(s.Get("description").Str() + " " + note)
	s.Set("description", jsontree.NewString(description))
}

// Among returns a test for whether a value is in a list, such as an enum. Values
// are compared by their text.
func Among(list *jsontree.Value) func(*jsontree.Value) bool {
	texts := map[string]bool{}
	for _, item := range list.List() {
		texts[item.String()] = true
	}
	return func(v *jsontree.Value) bool { return texts[v.String()] }
}

// DropRepeatedValues leaves each value of a schema's enum in it once.
func DropRepeatedValues(s *jsontree.Value) {
	if enum := s.Get("enum"); enum != nil {
		enum.Items = DistinctValues(s)
	}
}

// DistinctValues returns the values of a schema's enum, each once.
func DistinctValues(s *jsontree.Value) []*jsontree.Value {
	values := s.Get("enum").List()
	if len(values) < 2 {
		return values
	}
	type identity struct {
		kind jsontree.Kind
		text string
	}
	seen := make(map[identity]bool, len(values))
	return slices.DeleteFunc(slices.Clone(values), func(v *jsontree.Value) bool {
		id := identity{v.Kind, v.Text}
		if v.Is(jsontree.Number) {
			id.text = jsontree.Rat(v.Text).RatString() // 1.0 is 1
		} else if !v.IsScalar() {
			id.text = string(v.AppendSorted(nil))
		}
		again := seen[id]
		seen[id] = true
		return again
	})
}

var notPlain = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// PlainName returns a short identifier that looks like name. It has only ASCII letters,
// digits and underscores, and starts with a letter, so it needs no escaping in a $ref.
func PlainName(name string) string {
	name = strings.Trim(notPlain.ReplaceAllString(name, "_"), "_")
	if name == "" || name[0] <= '9' {
		name = "p" + name
	}
	return name[:min(len(name), 55)]
}
