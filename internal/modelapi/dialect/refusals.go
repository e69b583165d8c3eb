package dialect

import (
	"fmt"
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Refusals says why some API would refuse an input schema that was not rewritten.
func Refusals(root *jsontree.Value) (reasons []string) {
	refuse := func(format string, args ...any) {
		if reason := fmt.Sprintf(format, args...); !slices.Contains(reasons, reason) && len(reasons) < 10 {
			reasons = append(reasons, reason)
		}
	}
	if root.Get("type").Str() != "object" {
		refuse(`every API refuses a root without "type": "object"`)
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "const", "not"} {
		if root.Get(keyword) != nil {
			refuse("OpenAI refuses %s at the root", keyword)
		}
	}
	jsonschema.Walk(root, func(s *schema) {
		if jsonschema.HasType(s, "array") && s.Get("items") == nil {
			refuse("OpenAI refuses an array without items")
		}
		for _, p := range s.Get("properties").Fields() {
			switch {
			case !anthropicNames.MatchString(p.Key):
				refuse("Anthropic and Gemini refuse the property name %q", p.Key)
			case !geminiNames.MatchString(p.Key):
				refuse("Gemini refuses the property name %q", p.Key)
			case p.Value.Is(jsontree.Bool):
				refuse("MCP clients refuse %s as the schema of %q", p.Value, p.Key)
			}
		}
	})
	if jsonschema.IsRecursive(root) {
		refuse("Anthropic's strict mode refuses recursion, and Gemini takes little of it")
	}
	return reasons
}
