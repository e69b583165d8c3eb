package jsonschema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// Flatten replaces a choice between objects by one object that has the
// properties of them all, and says in words which go together.
func Flatten(s *jsontree.Value) {
	for _, part := range s.Get("allOf").List() {
		if part.Get("anyOf") != nil || part.Get("oneOf") != nil {
			Flatten(part)
			Merge(s, part)
			part.Members = nil
		}
	}
	choices := []struct{ keyword, words string }{{"anyOf", "at least one"}, {"oneOf", "exactly one"}}
	for _, choice := range choices {
		branches := s.Get(choice.keyword).List()
		if branches == nil {
			continue
		}
		s.Delete(choice.keyword)
		branches = slices.DeleteFunc(branches, func(b *jsontree.Value) bool {
			return b.Get("type") != nil && !HasType(b, "object")
		})
		var summaries []string
		for _, branch := range branches {
			Flatten(branch)
			summaries = append(summaries, summarize(branch))
		}
		Merge(s, union(branches, s.Get("properties")))
		if len(summaries) > 1 {
			Describe(s, "The arguments must fit "+choice.words+" of: "+strings.Join(summaries, "; ")+".")
		}
	}
}

// union returns an object that accepts what any of the branches does, and
// leaves alone the properties that are declared already.
func union(branches []*jsontree.Value, declared *jsontree.Value) *jsontree.Value {
	var names []string
	choices := map[string][]*jsontree.Value{} // the distinct schemas of each property
	needed := map[string]int{}                // how many branches require each property
	closed := true
	for _, branch := range branches {
		closed = closed && branch.Get("additionalProperties").IsFalse()
		for _, name := range branch.Get("required").Strings() {
			needed[name]++
		}
		for _, p := range branch.Get("properties").Fields() {
			if choices[p.Key] == nil && declared.Get(p.Key) == nil {
				names = append(names, p.Key)
			}
			if !Among(jsontree.NewArray(choices[p.Key]...))(p.Value) {
				choices[p.Key] = append(choices[p.Key], p.Value)
			}
		}
	}
	properties, required := jsontree.NewObject(), jsontree.NewArray()
	for _, name := range names {
		properties.Members = append(properties.Members, jsontree.Member{Key: name, Value: AnyOf(choices[name]...)})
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

// summarize describes one branch, as in {kind="card", number, note?}.
func summarize(branch *jsontree.Value) string {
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
