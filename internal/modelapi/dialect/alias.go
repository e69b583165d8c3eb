package dialect

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// rename gives an alias to each property whose name is not allowed, and returns the aliases.
func rename(root *schema, allowed *regexp.Regexp) map[string]string {
	if allowed == nil {
		return nil
	}
	aliases, taken := map[string]string{}, map[string]bool{}
	jsonschema.Walk(root, func(s *schema) {
		for _, p := range s.Get("properties").Fields() {
			taken[strings.ToLower(p.Key)] = true
		}
	})
	jsonschema.Walk(root, func(s *schema) {
		for i, p := range s.Get("properties").Fields() {
			if allowed.MatchString(p.Key) {
				continue
			}
			if aliases[p.Key] == "" {
				alias := jsonschema.PlainName(p.Key)
				if taken[strings.ToLower(alias)] {
					alias += fmt.Sprintf("_%.4x", sha256.Sum256([]byte(p.Key)))
				}
				aliases[p.Key] = alias
				taken[strings.ToLower(alias)] = true
			}
			s.Get("properties").Members[i].Key = aliases[p.Key]
			jsonschema.Describe(p.Value, "(stands for "+jsontree.Quote(p.Key)+")")
		}
	})
	jsonschema.Walk(root, func(s *schema) {
		for _, name := range s.Get("required").List() {
			if alias := aliases[name.Text]; alias != "" {
				name.Text = alias
			}
		}
	})
	return aliases
}

// ShownPath returns a JSON Pointer into the tool's arguments with the names that the model knows.
func (s *Schema) ShownPath(pointer string) string {
	path := jsontree.SplitPointer(pointer)
	for i, name := range path {
		if alias := s.aliases[name]; alias != "" {
			path[i] = alias
		}
	}
	return jsontree.Pointer(path...)
}
