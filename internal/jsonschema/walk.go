package jsonschema

import (
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// namesSchemas reports whether a keyword's value maps names to schemas.
func namesSchemas(keyword string) bool {
	switch keyword {
	case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
		return true
	}
	return false
}

// holdsSchemas reports whether a keyword's value is a schema or a list of them.
func holdsSchemas(keyword string) bool {
	switch keyword {
	case "allOf", "anyOf", "oneOf", "prefixItems", "items", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames", "not", "if", "then", "else", "contentSchema":
		return true
	}
	return false
}

// combinesSchemas reports whether a keyword lists schemas for the same value as its owner.
func combinesSchemas(keyword string) bool {
	return keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf"
}

// Branches returns the branches of a schema's anyOf and oneOf.
func Branches(s *jsontree.Value) []*jsontree.Value {
	return slices.Concat(s.Get("anyOf").List(), s.Get("oneOf").List())
}

// Detached returns a keyword whose list or map can be changed without changing m's.
// The schemas in it are still the same ones.
func Detached(m jsontree.Member) jsontree.Member {
	if m.Value.Is(jsontree.Array) || namesSchemas(m.Key) {
		value := *m.Value
		value.Items, value.Members = slices.Clone(value.Items), slices.Clone(value.Members)
		m.Value = &value
	}
	return m
}

// Children calls replace for each schema directly inside s, and puts what it
// returns in that schema's place.
func Children(s *jsontree.Value, replace func(keyword string, child *jsontree.Value) *jsontree.Value) {
	for i, m := range s.Fields() {
		switch {
		case namesSchemas(m.Key):
			for j, entry := range m.Value.Members {
				if !entry.Value.Is(jsontree.Array) {
					m.Value.Members[j].Value = replace(m.Key, entry.Value)
				}
			}
		case holdsSchemas(m.Key):
			for j, item := range m.Value.Items {
				m.Value.Items[j] = replace(m.Key, item)
			}
			if !m.Value.Is(jsontree.Array) {
				s.Members[i].Value = replace(m.Key, m.Value)
			}
		}
	}
}

// Walk calls visit for s and then for every schema object inside it. It does
// not follow references.
func Walk(s *jsontree.Value, visit func(*jsontree.Value)) {
	if !s.Is(jsontree.Object) {
		return
	}
	visit(s)
	Children(s, func(_ string, child *jsontree.Value) *jsontree.Value {
		Walk(child, visit)
		return child
	})
}
