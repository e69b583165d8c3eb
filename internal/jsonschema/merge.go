package jsonschema

import (
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// Merge adds the constraints of part to s. Keywords that cannot be combined into one
// schema go into an allOf. It takes over part's values, so part must not be used again.
func Merge(s, part *jsontree.Value) {
	rest := jsontree.NewObject()
	conditional := s.Get("if") != nil
	for _, m := range part.Fields() {
		mine := s.Get(m.Key)
		switch {
		case conditional && (m.Key == "if" || m.Key == "then" || m.Key == "else"):
			rest.Set(m.Key, m.Value)
		case mine == nil:
			s.Set(m.Key, m.Value)
		case m.Key == "properties":
			for _, p := range m.Value.Members {
				if both := mine.Get(p.Key); both != nil {
					Merge(both, p.Value)
				} else {
					mine.Members = append(mine.Members, p)
				}
			}
		case m.Key == "items":
			Merge(mine, m.Value)
		case m.Key == "required":
			mine.Items = append(mine.Items, slices.DeleteFunc(m.Value.Items, Among(mine))...)
		case m.Key == "allOf":
			mine.Items = append(mine.Items, m.Value.Items...)
		case m.Key == "enum" && slices.ContainsFunc(mine.Items, Among(m.Value)):
			allowed := Among(m.Value)
			mine.Items = slices.DeleteFunc(mine.Items, func(v *jsontree.Value) bool { return !allowed(v) })
		case m.Key == "type" && len(commonTypes(mine.Strings(), m.Value.Strings())) > 0:
			SetTypes(s, commonTypes(mine.Strings(), m.Value.Strings()))
		case (IsConstraint(m.Key) || m.Key == "$ref") && mine.String() != m.Value.String():
			rest.Set(m.Key, m.Value)
		}
	}
	if len(rest.Members) > 0 {
		s.Set("allOf", jsontree.NewArray(append(s.Get("allOf").List(), rest)...))
	}
}

// commonTypes returns the types that both lists allow. A number may be an integer.
func commonTypes(a, b []string) (common []string) {
	allows := func(types []string, t string) bool {
		return slices.Contains(types, t) || t == "integer" && slices.Contains(types, "number")
	}
	for _, t := range slices.Concat(a, b) {
		if allows(a, t) && allows(b, t) && !slices.Contains(common, t) {
			common = append(common, t)
		}
	}
	return common
}
