package dialect

import (
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// moveToDescription removes the keywords for which refused is true. Those that tell a model
// what to send go into the description.
func moveToDescription(s *schema, refused func(keyword string, value *jsontree.Value) bool) {
	var words []string
	s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool {
		if !refused(m.Key, m.Value) {
			return false
		}
		if jsonschema.IsConstraint(m.Key) || m.Key == "default" || m.Key == "examples" || m.Key == "deprecated" {
			text := m.Value.String()
			if m.Key == "pattern" || m.Key == "format" {
				text = m.Value.Str()
			}
			words = append(words, m.Key+": "+text)
		}
		return true
	})
	if len(words) > 0 {
		jsonschema.Describe(s, "("+strings.Join(words, ", ")+")")
	}
}

func only(keywords ...string) func(string, *jsontree.Value) bool {
	return func(keyword string, _ *jsontree.Value) bool { return slices.Contains(keywords, keyword) }
}
