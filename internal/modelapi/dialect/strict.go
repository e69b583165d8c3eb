package dialect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// isMap reports whether an object says that it takes keys which it does not list.
func isMap(s *schema) bool {
	extra := s.Get("additionalProperties")
	return extra != nil && !extra.IsFalse() || s.Get("patternProperties") != nil
}

// close forbids the properties that s does not list, as strict modes demand. It
// refuses a schema whose meaning that would change.
func (r *rewriter) close(s *schema, path string) {
	if cmp.Or(s.Get("type"), s.Get("anyOf"), s.Get("$ref")) == nil {
		r.refuse(path, "takes any JSON value")
	}
	if !jsonschema.HasType(s, "object") {
		return
	}
	properties := cmp.Or(s.Get("properties"), jsontree.NewObject())
	unlisted := func(name string) bool { return properties.Get(name) == nil }
	switch {
	case isMap(s), path != "" && len(properties.Members) == 0 && s.Get("additionalProperties") == nil:
		r.refuse(path, "is a map, with keys that are not listed")
	case slices.ContainsFunc(s.Get("required").Strings(), unlisted):
		r.refuse(path, "requires a property that it does not list")
	}
	s.Set("properties", properties).Set("additionalProperties", jsontree.NewBool(false))
}

// nullsForAbsent makes every property of s required, if the dialect demands it,
// and returns those that must now take null.
func (r *rewriter) nullsForAbsent(s *schema, path string) map[*schema]bool {
	if !r.allRequired || !jsonschema.HasType(s, "object") {
		return nil
	}
	required := jsonschema.Among(s.Get("required"))
	all := jsontree.NewArray()
	optional, absent := map[*schema]bool{}, map[string]bool{}
	for _, p := range s.Get("properties").Fields() {
		all.Items = append(all.Items, jsontree.NewString(p.Key))
		if required(jsontree.NewString(p.Key)) {
			continue
		}
		fallback := p.Value.Get("default")
		hasDefault := fallback != nil && !fallback.Is(jsontree.Null)
		if jsonschema.TakesNull(p.Value) && (r.keepNulls || hasDefault) {
			r.refuse(path+jsontree.Pointer(p.Key), "can be null or absent, and the two differ")
		}
		optional[p.Value] = true
		absent[p.Key] = true
	}
	if len(absent) > 0 {
		r.absent[s] = absent
	}
	s.Set("required", all)
	return optional
}

// openAILimit checks the size limits of OpenAI's strict mode.
func openAILimit(root *schema) error {
	var properties, enumValues, characters, longestEnum int
	jsonschema.Walk(root, func(s *schema) {
		properties += len(s.Get("properties").Fields())
		for _, m := range slices.Concat(s.Get("properties").Fields(), s.Get("$defs").Fields()) {
			characters += utf8.RuneCountInString(m.Key)
		}
		size := 0
		values := s.Get("enum").List()
		for _, v := range values {
			size += utf8.RuneCountInString(v.Text)
		}
		if len(values) > 250 {
			longestEnum = max(longestEnum, size)
		}
		enumValues += len(values)
		characters += size + utf8.RuneCountInString(s.Get("const").Str())
	})
	return cmp.Or(
		within(properties, 5000, "properties"),
		within(levels(root), 10, "levels of nesting"),
		within(enumValues, 1000, "enum values"),
		within(characters, 120_000, "characters of names and values"),
		within(longestEnum, 15_000, "characters in one enum"))
}

func within(n, limit int, what string) error {
	if n > limit {
		return fmt.Errorf("it has %d %s, and strict mode takes %d", n, what, limit)
	}
	return nil
}

// levels returns how deeply objects and arrays nest in s.
func levels(s *schema) (deepest int) {
	jsonschema.Children(s, func(_ string, child *schema) *schema {
		deepest = max(deepest, levels(child))
		return child
	})
	if jsonschema.HasType(s, "object") || jsonschema.HasType(s, "array") {
		deepest++
	}
	return deepest
}

func anthropicLimit(root *schema) error {
	if root.Get("$defs") != nil {
		return errors.New("it is recursive, or too large to write out")
	}
	return nil
}

// Budget counts what Anthropic limits over all the strict tools of one request.
type Budget struct{ tools, optional, unions int }

// Spend counts one more strict tool, or says why the request has no room for it.
func (b *Budget) Spend(s *Schema) error {
	next := *b
	next.tools++
	jsonschema.Walk(s.root, func(s *schema) {
		next.optional += len(s.Get("properties").Fields()) - len(s.Get("required").List())
		if s.Get("anyOf") != nil || s.Get("type").Is(jsontree.Array) {
			next.unions++
		}
	})
	for _, limit := range []struct {
		n, most int
		what    string
	}{
		{next.tools, 20, "strict tools"},
		{next.optional, 24, "optional parameters in strict tools"},
		{next.unions, 16, "unions in strict tools"},
	} {
		if limit.n > limit.most {
			return fmt.Errorf("a request takes %d %s, and this tool would make it %d", limit.most, limit.what, limit.n)
		}
	}
	*b = next
	return nil
}
