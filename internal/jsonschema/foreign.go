package jsonschema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// Repair makes one schema object from another program compile. It drops each keyword
// whose value is of the wrong kind, and moves a pattern that Go cannot run into the
// description. The program behind the tool still enforces what it meant.
func Repair(s *jsontree.Value) {
	for i, m := range s.Members {
		s.Members[i].Value = normalizeBound(m.Key, m.Value)
	}
	upgradeExclusiveBound(s, "minimum", "exclusiveMinimum")
	upgradeExclusiveBound(s, "maximum", "exclusiveMaximum")
	pattern := s.Get("pattern").Str()
	s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool { return !isValidKeyword(m.Key, m.Value) })
	if pattern != "" && s.Get("pattern") == nil {
		Describe(s, "(pattern: "+pattern+")")
	}
	for _, keyword := range []string{"required", "type"} {
		if list := s.Get(keyword); list.Is(jsontree.Array) {
			seen := map[string]bool{}
			list.Items = slices.DeleteFunc(list.Items, func(v *jsontree.Value) bool {
				again := seen[v.Text]
				seen[v.Text] = true
				return again || !v.Is(jsontree.String)
			})
		}
	}
}

// upgradeExclusiveBound rewrites draft 4's {"minimum":1,"exclusiveMinimum":true} as {"exclusiveMinimum":1}.
func upgradeExclusiveBound(s *jsontree.Value, bound, exclusive string) {
	if s.Get(exclusive).IsTrue() && s.Get(bound) != nil {
		s.Set(exclusive, s.Get(bound))
		s.Delete(bound)
	}
}

var numeric = regexp.MustCompile(`^(min|max|exclusiveM|multipleOf)`)

// normalizeBound reads a bound that is written as "1" or 1.0.
func normalizeBound(keyword string, v *jsontree.Value) *jsontree.Value {
	if !numeric.MatchString(keyword) {
		return v
	}
	number, err := jsontree.Parse(v.Text)
	if err != nil || !number.Is(jsontree.Number) {
		return v
	}
	if digits, whole := jsontree.Whole(number.Text); whole && len(digits) < 20 {
		return jsontree.NewNumber(digits)
	}
	return number
}

var typeNames = strings.Fields("null boolean integer number string array object")

// isValidKeyword reports whether v is a value that the keyword can have.
func isValidKeyword(keyword string, v *jsontree.Value) bool {
	compiles := func(pattern string) bool {
		_, err := regexp.Compile(pattern)
		return err == nil
	}
	switch keyword {
	case "title", "description", "format", "contentMediaType", "contentEncoding":
		return v.Is(jsontree.String)
	case "pattern":
		return v.Is(jsontree.String) && compiles(v.Text)
	case "type":
		return v.Strings() != nil && !slices.ContainsFunc(v.Strings(), func(t string) bool { return !slices.Contains(typeNames, t) })
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return v.Is(jsontree.Number)
	case "multipleOf":
		return v.Is(jsontree.Number) && jsontree.Rat(v.Text).Sign() > 0
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains":
		return v.Is(jsontree.Number) && jsontree.IsIntegerLiteral(v.Text) && v.Text[0] != '-' && len(v.Text) < 19
	case "uniqueItems", "readOnly", "writeOnly", "deprecated":
		return v.Is(jsontree.Bool)
	case "required", "enum", "examples", "allOf", "anyOf", "oneOf", "prefixItems":
		return len(v.Items) > 0
	case "properties", "dependentRequired", "dependentSchemas":
		return v.Is(jsontree.Object)
	case "patternProperties":
		return v.Is(jsontree.Object) && !slices.ContainsFunc(v.Members, func(m jsontree.Member) bool { return !compiles(m.Key) })
	case "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames":
		return v.Is(jsontree.Object) || v.Is(jsontree.Bool)
	}
	return true
}
