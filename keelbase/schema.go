package keelbase

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// typeOf returns one type that a schema takes, a scalar if it can, or "" if it
// takes any. With it comes the schema that holds for values of that type.
func typeOf(s *jsontree.Value) (kind string, chosen *jsontree.Value) {
	for _, name := range s.Get("type").Strings() {
		if slices.Contains(scalarTypes, name) {
			return name, s
		}
		if kind == "" || kind == "null" {
			kind = name
		}
	}
	if kind != "" {
		return kind, s
	}
	for _, value := range slices.Concat(s.Get("enum").List(), []*jsontree.Value{s.Get("const")}) {
		if value != nil && value.Kind != jsontree.Null {
			return jsonschema.TypeName(value.Kind), s
		}
	}
	for _, branch := range slices.Concat(s.Get("anyOf").List(), s.Get("oneOf").List(), s.Get("allOf").List()) {
		name, inner := typeOf(branch)
		better := kind == "" || (!isScalar(kind) && isScalar(name))
		if name != "" && name != "null" && better {
			kind, chosen = name, inner.Clone()
		}
	}
	switch {
	case kind != "":
		for _, m := range s.Fields() {
			if m.Key != "anyOf" && m.Key != "oneOf" {
				chosen.Set(m.Key, m.Value)
			}
		}
		// Other branches may take more values of the same type.
		others := cmp.Or(s.Get("anyOf"), s.Get("oneOf")).List()
		if len(others) > 2 || (len(others) == 2 && !slices.ContainsFunc(others, isNull)) {
			return kind, s
		}
		return kind, chosen
	case s.Get("items") != nil:
		return "array", s
	case s.Get("properties") != nil, s.Get("$ref") != nil: // only what is recursive is still a reference
		return "object", s
	}
	return "", s
}

func isNull(s *jsontree.Value) bool { return s.Get("type").Str() == "null" }

func isScalar(kind string) bool { return kind == "" || slices.Contains(scalarTypes, kind) }

func exportedType(kind string) string { return cmp.Or(kind, "string") }

func needsSeveral(list *jsontree.Value) bool {
	least := list.Get("minItems")
	return least.Is(jsontree.Number) && jsontree.Rat(least.Text).Cmp(big.NewRat(1, 1)) > 0
}

// limits puts a schema's constraints and default in words, since the format has no place for them.
func limits(s *jsontree.Value) string {
	var words []string
	for _, m := range s.Fields() {
		switch {
		case m.Key == "type", m.Key == "items", m.Key == "default" && s.Get("writeOnly").IsTrue():
		case m.Key == "pattern", m.Key == "format":
			words = append(words, m.Key+": "+m.Value.Str())
		case m.Key == "default", jsonschema.IsConstraint(m.Key):
			words = append(words, m.Key+": "+m.Value.String())
		}
	}
	if words == nil {
		return ""
	}
	return "(" + strings.Join(words, ", ") + ")"
}

func asJSONText(s *jsontree.Value) string {
	s = s.Clone()
	s.Delete("description")
	jsonschema.Walk(s, func(inner *jsontree.Value) { inner.Delete("$ref") }) // there is nowhere for it to lead
	return "JSON text with the schema " + s.String()
}

func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
