package arguments

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// mend returns v with the repairs that c calls for. It never changes v itself,
// and returns v when there is nothing to mend.
func (r *reading) mend(v *jsontree.Value, c conjunction, path []string) *jsontree.Value {
	if len(c) == 0 {
		return v
	}
	types := c.types()
	if types&typeOf(v) == 0 {
		converted := r.convert(v, types, path)
		if converted == nil {
			return v
		}
		v = converted
	}
	c, open := c.narrow(v)
	switch v.Kind {
	case jsontree.Number:
		if digits, whole := jsontree.Whole(v.Text); whole && digits != v.Text && types&fractionType == 0 {
			r.repaired(path, "wrote a whole number as an integer")
			v = jsontree.NewNumber(digits)
		}
	case jsontree.String:
		v = r.mendCase(v, c, path)
	case jsontree.Array:
		v = mapItems(v, func(i int, item *jsontree.Value) *jsontree.Value {
			return r.mend(item, c.item(i), append(path, strconv.Itoa(i)))
		})
	case jsontree.Object:
		v = r.mendObject(v, c, path)
	}
	for _, branches := range open {
		v = r.mendUnion(v, branches, path)
	}
	return v
}

// convert returns v as one of the wanted types, or nil unless there is exactly
// one way to read it so.
func (r *reading) convert(v *jsontree.Value, want typeSet, path []string) *jsontree.Value {
	if r.options.NoRepairs || !v.IsScalar() {
		return nil
	}
	if v.Is(jsontree.String) {
		text := strings.TrimSpace(v.Text)
		if want&(arrayType|objectType) != 0 && (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") && want&objectType != 0) {
			// Text that opens like JSON and does not parse may be cut off, so
			// it is never taken for a lone item.
			return r.convertText(text, want, path)
		}
		if text == "" || text == "null" {
			return nil
		}
	}
	var converted *jsontree.Value
	var repair string
	switch {
	case v.Is(jsontree.String) && jsontree.IsNumber(v.Text):
		converted, repair = jsontree.NewNumber(v.Text), "read a number out of a string"
	case v.Is(jsontree.String) && (v.Text == "true" || v.Text == "false"):
		converted, repair = jsontree.NewBool(v.Text == "true"), "read a boolean out of a string"
	case v.Is(jsontree.Number) && jsontree.IsIntegerLiteral(v.Text):
		converted, repair = jsontree.NewString(v.Text), "wrote an integer as a string"
	}
	asScalar := converted != nil && want&typeOf(converted) != 0
	asItem := want&arrayType != 0 && len(path) < r.options.MaxDepth
	if asScalar == asItem {
		return nil
	}
	if asItem {
		converted, repair = jsontree.NewArray(v), "put a lone value in an array"
	}
	r.repaired(path, repair)
	return converted
}

func (r *reading) convertText(text string, want typeSet, path []string) *jsontree.Value {
	before := r.notes
	v, err := r.parse(text, path)
	if err != nil || want&typeOf(v) == 0 {
		r.notes = before
		return nil
	}
	r.repaired(path, "read JSON out of a string")
	return v
}

// mendCase returns the one enum member that differs from v only in letter case.
func (r *reading) mendCase(v *jsontree.Value, c conjunction, path []string) *jsontree.Value {
	if r.options.NoRepairs {
		return v
	}
	for _, n := range c {
		var matches []string
		for _, value := range allowedValues(n.Schema) {
			if member, ok := value.(string); ok && strings.EqualFold(member, v.Text) {
				matches = append(matches, member)
			}
		}
		if len(matches) == 1 && matches[0] != v.Text {
			r.repaired(path, "changed the letter case to match an allowed value")
			return jsontree.NewString(matches[0])
		}
	}
	return v
}

func (r *reading) mendObject(v *jsontree.Value, c conjunction, path []string) *jsontree.Value {
	possible := c.possible()
	names := possible.names()
	return mapMembers(v, func(key string, value *jsontree.Value) *jsontree.Value {
		path, inner := append(path, key), c.member(key)
		if !possible.declares(key) {
			// A backend that matches keys loosely would read this one as the
			// declared one, after a rule had checked the other.
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, key) }) {
				r.problem(path, unknownField(key, names, true))
			}
		}
		for _, n := range c {
			if n.PropertyNames != nil && n.PropertyNames.Validate(key) != nil {
				r.problem(path, "this key is not allowed: expected "+expectation(n.PropertyNames))
			}
		}
		if value.Is(jsontree.Null) && !r.options.NoRepairs && inner.types()&nullType == 0 && c.declares(key) && !c.requires(key) {
			r.repaired(path, "read null as absent")
			return nil
		}
		return r.mend(value, inner, path)
	})
}

// mapItems returns the array with each item replaced, or v if none changed.
func mapItems(v *jsontree.Value, f func(int, *jsontree.Value) *jsontree.Value) *jsontree.Value {
	out := v
	for i, item := range v.Items {
		if changed := f(i, item); changed != item {
			if out == v {
				out = jsontree.NewArray(slices.Clone(v.Items)...)
			}
			out.Items[i] = changed
		}
	}
	return out
}

// mapMembers is mapItems for an object. A nil replacement drops the member.
func mapMembers(v *jsontree.Value, f func(string, *jsontree.Value) *jsontree.Value) *jsontree.Value {
	out := v
	for i, m := range v.Members {
		changed := f(m.Key, m.Value)
		if changed != m.Value && out == v {
			out = &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(v.Members[:i])}
		}
		if out != v && changed != nil {
			out.Members = append(out.Members, jsontree.Member{Key: m.Key, Value: changed})
		}
	}
	return out
}
