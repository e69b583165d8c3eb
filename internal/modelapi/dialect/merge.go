package dialect

import (
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// merge makes s ask for all that part does too. What the two cannot say as one
// schema stays in an allOf.
func merge(s, part *schema) {
	rest, conditional := jsontree.NewObject(), s.Get("if") != nil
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
					merge(both, p.Value)
				} else {
					mine.Members = append(mine.Members, p)
				}
			}
		case m.Key == "items":
			merge(mine, m.Value)
		case m.Key == "required":
			mine.Items = append(mine.Items, slices.DeleteFunc(m.Value.Items, among(mine))...)
		case m.Key == "allOf":
			mine.Items = append(mine.Items, m.Value.Items...)
		case m.Key == "enum" && slices.ContainsFunc(mine.Items, among(m.Value)):
			allowed := among(m.Value)
			mine.Items = slices.DeleteFunc(mine.Items, func(v *jsontree.Value) bool { return !allowed(v) })
		case m.Key == "type" && len(commonTypes(mine.Strings(), m.Value.Strings())) > 0:
			setTypes(s, commonTypes(mine.Strings(), m.Value.Strings()))
		case (IsConstraint(m.Key) || m.Key == "$ref") && mine.String() != m.Value.String():
			rest.Set(m.Key, m.Value)
		}
	}
	if len(rest.Members) > 0 {
		s.Set("allOf", jsontree.NewArray(append(s.Get("allOf").List(), rest)...))
	}
}

// among returns a test for whether a value is in a list.
func among(list *jsontree.Value) func(*jsontree.Value) bool {
	texts := map[string]bool{}
	for _, item := range list.List() {
		texts[item.String()] = true
	}
	return func(v *jsontree.Value) bool { return texts[v.String()] }
}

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

func setTypes(s *schema, types []string) {
	if s.Set("type", jsontree.NewStrings(types...)); len(types) == 1 {
		s.Set("type", jsontree.NewString(types[0]))
	}
}

func hasType(s *schema, name string) bool { return slices.Contains(s.Get("type").Strings(), name) }
