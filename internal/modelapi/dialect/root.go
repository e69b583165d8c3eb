package dialect

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// Portable returns an input schema in the form that every client takes: a plain
// object with properties, no boolean in place of a property's schema, and no
// reference but a recursive one. It accepts at least what the original does.
func Portable(input json.RawMessage) json.RawMessage { return portable(input, true).Append(nil) }

func portable(input json.RawMessage, keepRefs bool) *schema {
	root, err := jsontree.Parse(string(input))
	if err != nil {
		root = jsontree.NewObject() // a registry holds no such schema
	}
	// The clone shares no value between two places, so that each can be rewritten.
	root = inline(root, keepRefs).Clone()
	Flatten(root)
	moveToWords(root, only("enum", "const", "not", "allOf", "$ref"))
	root.Delete("type")
	root.Members = slices.Insert(root.Members, 0, jsontree.Member{Key: "type", Value: jsontree.NewString("object")})
	if root.Get("properties") == nil {
		root.Set("properties", jsontree.NewObject())
		root.Set("additionalProperties", cmp.Or(root.Get("additionalProperties"), jsontree.NewBool(true)))
	}
	return root
}

// Flatten replaces a choice between objects by one object that has the
// properties of them all, and says in words which go together.
func Flatten(s *jsontree.Value) {
	for _, part := range s.Get("allOf").List() {
		if part.Get("anyOf") != nil || part.Get("oneOf") != nil {
			Flatten(part)
			merge(s, part)
			part.Members = nil
		}
	}
	for _, choice := range []struct{ keyword, words string }{{"anyOf", "at least one"}, {"oneOf", "exactly one"}} {
		branches := s.Get(choice.keyword).List()
		if branches == nil {
			continue
		}
		s.Delete(choice.keyword)
		branches = slices.DeleteFunc(branches, func(b *schema) bool { return b.Get("type") != nil && !hasType(b, "object") })
		var forms []string
		for _, branch := range branches {
			Flatten(branch)
			forms = append(forms, form(branch))
		}
		merge(s, union(branches, s.Get("properties")))
		if len(forms) > 1 {
			describe(s, "The arguments must fit "+choice.words+" of: "+strings.Join(forms, "; ")+".")
		}
	}
}

// union returns an object that accepts what any of the branches does, and
// leaves alone the properties that are declared already.
func union(branches []*schema, declared *jsontree.Value) *schema {
	var names []string
	choices, needed, closed := map[string][]*schema{}, map[string]int{}, true
	for _, branch := range branches {
		closed = closed && branch.Get("additionalProperties").IsFalse()
		for _, name := range branch.Get("required").Strings() {
			needed[name]++
		}
		for _, p := range branch.Get("properties").Fields() {
			if choices[p.Key] == nil && declared.Get(p.Key) == nil {
				names = append(names, p.Key)
			}
			if !among(jsontree.NewArray(choices[p.Key]...))(p.Value) {
				choices[p.Key] = append(choices[p.Key], p.Value)
			}
		}
	}
	properties, required := jsontree.NewObject(), jsontree.NewArray()
	for _, name := range names {
		properties.Members = append(properties.Members, jsontree.Member{Key: name, Value: anyOf(choices[name]...)})
		if needed[name] == len(branches) {
			required.Items = append(required.Items, jsontree.NewString(name))
		}
	}
	out := jsontree.NewObject()
	if len(names) > 0 {
		out.Set("properties", properties)
	}
	if len(required.Items) > 0 {
		out.Set("required", required)
	}
	if closed {
		out.Set("additionalProperties", jsontree.NewBool(false))
	}
	return out
}

// form sums up one branch, as in {kind="card", number, note?}.
func form(branch *schema) string {
	required := branch.Get("required").Strings()
	parts := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return branch.At("properties", name) != nil })
	for _, p := range branch.Get("properties").Fields() {
		part := p.Key
		if !slices.Contains(required, p.Key) {
			part += "?"
		}
		if value := cmp.Or(p.Value.Get("const"), p.Value.Get("enum")); value != nil {
			part += "=" + value.String()
		}
		parts = append(parts, part)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func anyOf(branches ...*schema) *schema {
	if len(branches) == 1 {
		return branches[0]
	}
	return jsontree.NewObject().Set("anyOf", jsontree.NewArray(branches...))
}
