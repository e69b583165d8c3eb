// Package schemas finds its way around JSON Schema documents, telling keywords
// from the property names and values that look like them.
package schemas

import "github.com/helve/helve/internal/jsontree"

// Children calls replace for each schema directly inside s, and puts what it
// returns in that schema's place.
func Children(s *jsontree.Value, replace func(keyword string, child *jsontree.Value) *jsontree.Value) {
	for i, m := range s.Fields() {
		switch m.Key {
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			for j, entry := range m.Value.Members {
				if !entry.Value.Is(jsontree.Array) {
					m.Value.Members[j].Value = replace(m.Key, entry.Value)
				}
			}
		case "allOf", "anyOf", "oneOf", "prefixItems", "items", "additionalItems", "unevaluatedItems", "contains",
			"additionalProperties", "unevaluatedProperties", "propertyNames", "not", "if", "then", "else", "contentSchema":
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
