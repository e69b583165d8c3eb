package endpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// adopt prepares the schema of a parameter or body to be embedded in the tool's. Its
// references are written out, and recursive definitions move to the tool's $defs.
func (b *binding) adopt(text json.RawMessage) (*jsontree.Value, error) {
	schema := jsonschema.Inline(text).Clone()
	if schema == nil {
		return nil, errors.New("its schema is not JSON")
	}
	own := schema.Get("$defs")
	if own == nil {
		return schema, nil
	}
	suffix := "_" + strconv.Itoa(len(b.arguments))
	jsonschema.Walk(schema, func(s *jsontree.Value) {
		if ref := s.Get("$ref"); ref != nil {
			ref.Text += suffix
		}
	})
	schema.Delete("$defs")
	defs := cmp.Or(b.schema.Get("$defs"), jsontree.NewObject())
	for _, def := range own.Members {
		closeObjects(def.Value)
		defs.Members = append(defs.Members, jsontree.Member{Key: def.Key + suffix, Value: def.Value})
	}
	b.schema.Set("$defs", defs)
	return schema, nil
}

func branches(s *jsontree.Value) []*jsontree.Value {
	return slices.Concat(s.Get("anyOf").List(), s.Get("oneOf").List())
}

// isObject reports whether s accepts only objects, and perhaps null.
func isObject(s *jsontree.Value) bool {
	if types := s.Get("type"); types != nil {
		notNull := slices.DeleteFunc(types.Strings(), func(t string) bool { return t == "null" })
		return slices.Equal(notNull, []string{"object"})
	}
	choices := slices.DeleteFunc(branches(s), func(b *jsontree.Value) bool { return b.Get("type").Str() == "null" })
	if s.Get("properties") != nil {
		return true
	}
	return len(choices) > 0 && !slices.ContainsFunc(choices, func(b *jsontree.Value) bool { return !isObject(b) })
}

// closeObjects makes each object that lists properties take no others, unless it
// says so. An object whose properties are spread over several schemas stays open,
// since each would refuse those of the others.
func closeObjects(s *jsontree.Value) {
	own := s.Get("properties")
	partners := append(slices.Concat(branches(s), s.Get("allOf").List()), s.Get("then"), s.Get("else"))
	spread := s.Get("$ref") != nil
	for _, partner := range partners {
		jsonschema.Walk(partner, func(inner *jsontree.Value) {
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
	jsonschema.Children(s, func(keyword string, child *jsontree.Value) *jsontree.Value {
		switch keyword {
		case "properties", "additionalProperties", "patternProperties", "items", "prefixItems":
			closeObjects(child)
		case "anyOf", "oneOf":
			if alone {
				closeObjects(child)
			}
		}
		return child
	})
}
