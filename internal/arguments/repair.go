package arguments

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// repair returns v with the repairs that its schemas call for. It never changes v itself,
// and returns v when there is nothing to repair.
func (r *reading) repair(v *jsontree.Value, schemas jsonschema.Set, path []string) *jsontree.Value {
	if len(schemas) == 0 {
		return v
	}
	types := schemas.Types()
	if types&jsonschema.TypeOf(v) == 0 {
		converted := r.convert(v, types, path)
		if converted == nil {
			return v
		}
		v = converted
	}
	unconditional := schemas
	schemas, undecided := schemas.Narrow(v)
	switch v.Kind {
	case jsontree.Number:
		if digits, whole := jsontree.Whole(v.Text); whole && digits != v.Text && types&jsonschema.FractionType == 0 {
			r.noteRepair(path, "wrote a whole number as an integer")
			v = jsontree.NewNumber(digits)
		}
	case jsontree.String:
		v = r.repairCase(v, schemas, path)
	case jsontree.Array:
		v = mapItems(v, func(i int, item *jsontree.Value) *jsontree.Value {
			return r.repair(item, schemas.Item(i), append(path, strconv.Itoa(i)))
		})
	case jsontree.Object:
		v = r.repairObject(v, unconditional, schemas, path)
	}
	for _, branches := range undecided {
		v = r.repairUnion(v, branches, path)
	}
	return v
}

// convert returns v as one of the wanted types, or nil unless there is exactly
// one way to read it so.
func (r *reading) convert(v *jsontree.Value, want jsonschema.Types, path []string) *jsontree.Value {
	if r.options.NoRepairs || !v.IsScalar() {
		return nil
	}
	if v.Is(jsontree.String) {
		text := strings.TrimSpace(v.Text)
		if want&(jsonschema.ArrayType|jsonschema.ObjectType) != 0 && (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") && want&jsonschema.ObjectType != 0) {
			// Text that opens like JSON and does not parse may be cut off, so
			// it is never taken for a lone item.
			return r.convertText(text, want, path)
		}
		if text == "" || text == "null" {
			return nil
		}
	}
	var converted *jsontree.Value
	var what string
	switch {
	case v.Is(jsontree.String) && jsontree.IsNumber(v.Text):
		converted, what = jsontree.NewNumber(v.Text), "read a number out of a string"
	case v.Is(jsontree.String) && (v.Text == "true" || v.Text == "false"):
		converted, what = jsontree.NewBool(v.Text == "true"), "read a boolean out of a string"
	case v.Is(jsontree.Number) && jsontree.IsIntegerLiteral(v.Text):
		converted, what = jsontree.NewString(v.Text), "wrote an integer as a string"
	}
	asScalar := converted != nil && want&jsonschema.TypeOf(converted) != 0
	asItem := want&jsonschema.ArrayType != 0 && len(path) < r.options.MaxDepth
	if asScalar == asItem {
		return nil
	}
	if asItem {
		converted, what = jsontree.NewArray(v), "put a lone value in an array"
	}
	r.noteRepair(path, what)
	return converted
}

func (r *reading) convertText(text string, want jsonschema.Types, path []string) *jsontree.Value {
	before := r.notes
	v, err := r.parse(text, path)
	if err != nil || want&jsonschema.TypeOf(v) == 0 {
		r.notes = before
		return nil
	}
	r.noteRepair(path, "read JSON out of a string")
	return v
}

// repairCase returns the one enum member that differs from v only in letter case.
func (r *reading) repairCase(v *jsontree.Value, schemas jsonschema.Set, path []string) *jsontree.Value {
	if r.options.NoRepairs {
		return v
	}
	for _, n := range schemas {
		var matches []string
		for _, value := range jsonschema.AllowedValues(n.Schema) {
			if member, ok := value.(string); ok && strings.EqualFold(member, v.Text) {
				matches = append(matches, member)
			}
		}
		if len(matches) == 1 && matches[0] != v.Text {
			r.noteRepair(path, "changed the letter case to match an allowed value")
			return jsontree.NewString(matches[0])
		}
	}
	return v
}

// repairObject is given v's schemas both before and after they were narrowed to it.
func (r *reading) repairObject(v *jsontree.Value, unconditional, schemas jsonschema.Set, path []string) *jsontree.Value {
	// A null must not make itself required, as it would by counting as part of an optional body.
	var withoutNulls jsonschema.Set
	isRequired := func(key string) bool {
		if !schemas.Requires(key) {
			return false
		}
		if withoutNulls == nil {
			withoutNulls, _ = unconditional.Narrow(mapMembers(v, dropNull))
		}
		return withoutNulls.Requires(key)
	}
	possible := schemas.Possible()
	names := possible.Names()
	return mapMembers(v, func(key string, value *jsontree.Value) *jsontree.Value {
		path := append(path, key)
		inner := schemas.Member(key)
		if !possible.Declares(key) {
			// A backend that matches keys loosely would read this one as the
			// declared one, after a rule had checked the other.
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, key) }) {
				r.noteProblem(path, unknownField(key, names, true))
			}
		}
		for _, n := range schemas {
			if n.PropertyNames != nil && n.PropertyNames.Validate(key) != nil {
				r.noteProblem(path, "this key is not allowed: expected "+expectation(n.PropertyNames))
			}
		}
		if value.Is(jsontree.Null) && !r.options.NoRepairs && inner.Types()&jsonschema.NullType == 0 && schemas.Declares(key) && !isRequired(key) {
			r.noteRepair(path, "read null as absent")
			return nil
		}
		return r.repair(value, inner, path)
	})
}

func dropNull(_ string, value *jsontree.Value) *jsontree.Value {
	if value.Is(jsontree.Null) {
		return nil
	}
	return value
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
