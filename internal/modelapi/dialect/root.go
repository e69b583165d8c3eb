package dialect

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Portable returns an input schema in the form that every client takes: a plain
// object with properties, no boolean in place of a property's schema, and no
// reference unless it is recursive or tangled. It accepts at least what the original does.
func Portable(input json.RawMessage) json.RawMessage { return portable(input, true).Append(nil) }

func portable(input json.RawMessage, keepRefs bool) *schema {
	inline := jsonschema.Unroll
	if keepRefs {
		inline = jsonschema.Compact
	}
	// The clone shares no value between two places, so that each can be rewritten.
	root := inline(input).Clone()
	if root == nil {
		root = jsontree.NewObject() // a registry holds no such schema
	}
	jsonschema.Flatten(root)
	moveToDescription(root, only("enum", "const", "not", "allOf", "$ref"))
	root.Delete("type")
	root.Members = slices.Insert(root.Members, 0, jsontree.Member{Key: "type", Value: jsontree.NewString("object")})
	if root.Get("properties") == nil {
		root.Set("properties", jsontree.NewObject())
		root.Set("additionalProperties", cmp.Or(root.Get("additionalProperties"), jsontree.NewBool(true)))
	}
	return root
}

// makeExplicit fills in what is empty. OpenAI requires the root's properties, and
// Eino writes an empty schema as true, which APIs refuse.
func makeExplicit(root *schema) {
	if root.Get("properties") == nil {
		root.Set("properties", jsontree.NewObject())
	}
	jsonschema.Walk(root, func(s *schema) {
		if s.Is(jsontree.Object) && len(s.Members) == 0 {
			jsonschema.Describe(s, "Any value.")
		}
	})
}
