package dialect

import (
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

var constraints = set(`type enum const anyOf oneOf allOf not if then else
	minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
	minLength maxLength pattern format contentEncoding contentMediaType
	items prefixItems unevaluatedItems contains minContains maxContains minItems maxItems uniqueItems
	properties required additionalProperties unevaluatedProperties patternProperties propertyNames
	minProperties maxProperties dependentRequired dependentSchemas dependencies`)

// IsConstraint reports whether a keyword can make a value invalid.
func IsConstraint(keyword string) bool { return constraints[keyword] }

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// moveToWords takes out the keywords that refused picks. Those that tell a model
// what to send go into the description.
func moveToWords(s *schema, refused func(keyword string, value *jsontree.Value) bool) {
	var words []string
	s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool {
		if !refused(m.Key, m.Value) {
			return false
		}
		if IsConstraint(m.Key) || m.Key == "default" || m.Key == "examples" || m.Key == "deprecated" {
			text := m.Value.String()
			if m.Key == "pattern" || m.Key == "format" {
				text = m.Value.Str()
			}
			words = append(words, m.Key+": "+text)
		}
		return true
	})
	if len(words) > 0 {
		describe(s, "("+strings.Join(words, ", ")+")")
	}
}

func only(keywords ...string) func(string, *jsontree.Value) bool {
	return func(keyword string, _ *jsontree.Value) bool { return slices.Contains(keywords, keyword) }
}

func describe(s *schema, note string) {
	s.Set("description", jsontree.NewString(strings.TrimSpace(s.Get("description").Str()+" "+note)))
}
