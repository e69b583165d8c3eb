package dialect

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Aliased returns the [Portable] schema, with an alias for each property name that Claude's
// API refuses. MCP clients pass names on as they are, and one such name fails every request.
func Aliased(input json.RawMessage) *Schema {
	s := &Schema{root: portable(input, true)}
	s.applicable = sync.OnceValue(s.compile)
	s.aliases = rename(s.root, anthropicNames)
	return s
}

// standsFor matches the end of the description that rename gives a property.
var standsFor = regexp.MustCompile(`\s*\(stands for ("(?:[^"\\]|\\.)*")\)$`)

// RemoveAliases gives the properties of a schema that was shown their own names back.
func RemoveAliases(root *jsontree.Value) {
	names := map[string]string{}
	jsonschema.Walk(root, func(s *schema) {
		for i, p := range s.Get("properties").Fields() {
			description := p.Value.Get("description").Str()
			match := standsFor.FindStringSubmatch(description)
			if match == nil {
				continue
			}
			name, _ := jsontree.Parse(match[1])
			if strings.HasPrefix(p.Key, jsonschema.PlainName(name.Str())) {
				names[p.Key] = name.Str()
				s.Get("properties").Members[i].Key = name.Str()
				p.Value.Set("description", jsontree.NewString(strings.TrimSuffix(description, match[0])))
				if description == match[0] {
					p.Value.Delete("description")
				}
			}
		}
	})
	renameRequired(root, names)
}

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
	renameRequired(root, aliases)
	return aliases
}

// withAliases gives the properties of root the aliases that were chosen already.
func withAliases(root *schema, aliases map[string]string) *schema {
	jsonschema.Walk(root, func(s *schema) {
		for i, p := range s.Get("properties").Fields() {
			if alias := aliases[p.Key]; alias != "" {
				s.Get("properties").Members[i].Key = alias
			}
		}
	})
	renameRequired(root, aliases)
	return root
}

func renameRequired(root *schema, newNames map[string]string) {
	jsonschema.Walk(root, func(s *schema) {
		for _, name := range s.Get("required").List() {
			if newName, isRenamed := newNames[name.Text]; isRenamed {
				name.Text = newName
			}
		}
	})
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
