package jsonschema

import (
	"cmp"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// CloseObjects makes each object that lists properties take no others, unless it
// says so. An object whose properties are spread over several schemas stays open,
// since each would refuse those of the others.
func CloseObjects(s *jsontree.Value) {
	own := s.Get("properties")
	partners := append(slices.Concat(Branches(s), s.Get("allOf").List()), s.Get("then"), s.Get("else"))
	spread := s.Get("$ref") != nil
	for _, partner := range partners {
		Walk(partner, func(inner *jsontree.Value) {
			spread = spread || inner.Get("$ref") != nil ||
				slices.ContainsFunc(inner.Get("properties").Fields(), func(p jsontree.Member) bool { return own.Get(p.Key) == nil })
		})
	}
	unlisted := slices.ContainsFunc(s.Get("required").Strings(), func(name string) bool { return own.Get(name) == nil })
	if len(own.Fields()) > 0 && !spread && !unlisted && cmp.Or(s.Get("additionalProperties"), s.Get("unevaluatedProperties")) == nil {
		s.Set("additionalProperties", jsontree.NewBool(false))
	}
	// A branch can be closed only if no schema beside it could add properties.
	alone := own == nil && s.Get("allOf") == nil && (s.Get("anyOf") == nil || s.Get("oneOf") == nil)
	Children(s, func(keyword string, child *jsontree.Value) *jsontree.Value {
		switch keyword {
		case "properties", "additionalProperties", "patternProperties", "items", "prefixItems":
			CloseObjects(child)
		case "anyOf", "oneOf":
			if alone {
				CloseObjects(child)
			}
		}
		return child
	})
}

// CloseDefinitions is [CloseObjects] for the $defs of a schema. A definition itself stays
// open if some schema refers to it and adds properties, which it would otherwise refuse.
func CloseDefinitions(root *jsontree.Value) {
	defs := root.Get("$defs")
	extended := map[*jsontree.Value]bool{}
	Walk(root, func(s *jsontree.Value) {
		parts := append(slices.Concat(s.Get("allOf").List(), Branches(s)), s)
		for _, part := range parts {
			if part.Get("$ref") == nil {
				continue
			}
			def := defs.Get(RefName(part))
			isAdded := func(p jsontree.Member) bool { return def.At("properties", p.Key) == nil }
			extended[def] = extended[def] || slices.ContainsFunc(s.Get("properties").Fields(), isAdded)
		}
	})
	for _, def := range defs.Fields() {
		wasOpen := def.Value.Get("additionalProperties") == nil
		CloseObjects(def.Value)
		if wasOpen && extended[def.Value] {
			def.Value.Delete("additionalProperties")
		}
	}
}
