package lint

import (
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

type schema = jsontree.Value

// input compares two input schemas. A change is breaking if the new one accepts less.
func (d *differ) input(was, is *schema, path string) {
	at := "argument " + path
	if path == "" {
		at = "the arguments"
	}
	for _, keyword := range keys(was, is) {
		a, b := was.Get(keyword), is.Get(keyword)
		if text(a) == text(b) {
			continue
		}
		switch keyword {
		case "properties", "$defs":
			d.properties(a, b, is, path)
		case "required":
			for _, name := range missing(b, a) {
				d.note(true, "argument %s is now required", path+jsontree.Pointer(name.Text))
			}
			for _, name := range missing(a, b) {
				if is.At("properties", name.Text) != nil {
					d.note(false, "argument %s is now optional", path+jsontree.Pointer(name.Text))
				}
			}
		case "description", "title":
			d.note(false, "%s: the %s is changed", at, keyword)
		default:
			switch {
			case (keyword == "items" || keyword == "additionalProperties") && !a.Is(jsontree.Bool) && !b.Is(jsontree.Bool):
				d.input(a, b, path+"/*")
			case keyword == "enum" && a != nil && b != nil:
				d.enum(a, b, at)
			default:
				d.note(narrows(keyword, a, b), "%s: %s was %.200s and is %.200s", at, keyword, text(a), text(b))
			}
		}
	}
}

func (d *differ) properties(was, is, object *schema, path string) {
	for _, name := range keys(was, is) {
		inner := path + jsontree.Pointer(name)
		switch {
		case is.Get(name) == nil:
			d.note(true, "argument %s is removed", inner)
		case was.Get(name) != nil:
			d.input(was.Get(name), is.Get(name), inner)
		case !slices.Contains(object.Get("required").Strings(), name):
			d.note(false, "optional argument %s is added", inner)
		}
	}
}

func (d *differ) enum(was, is *jsontree.Value, at string) {
	if lost := missing(was, is); lost != nil {
		d.note(true, "%s no longer takes %.200s", at, jsontree.NewArray(lost...))
	}
	if gained := missing(is, was); gained != nil {
		d.note(false, "%s now also takes %.200s", at, jsontree.NewArray(gained...))
	}
}

// narrows reports whether the change of a keyword may refuse a value, or change what it means.
func narrows(keyword string, was, is *jsontree.Value) bool {
	switch lower := strings.ToLower(keyword); {
	case keyword == "default":
		return was != nil
	case keyword == "writeOnly":
		return was.IsTrue()
	case !jsonschema.IsConstraint(keyword), is == nil:
		return false
	case keyword == "additionalProperties":
		return !is.IsTrue() && !was.IsFalse()
	case keyword == "uniqueItems":
		return is.IsTrue()
	case was == nil:
		return true
	case keyword == "type":
		return !covers(is, was)
	case keyword == "anyOf", keyword == "oneOf":
		return missing(withoutDescriptions(was), withoutDescriptions(is)) != nil
	case was.Is(jsontree.Number) && is.Is(jsontree.Number) && strings.Contains(lower, "min"):
		return jsontree.Rat(is.Text).Cmp(jsontree.Rat(was.Text)) > 0
	case was.Is(jsontree.Number) && is.Is(jsontree.Number) && strings.Contains(lower, "max"):
		return jsontree.Rat(is.Text).Cmp(jsontree.Rat(was.Text)) < 0
	}
	return true
}

// output compares two output schemas. A change is breaking if the new one promises less,
// or another type.
func (d *differ) output(was, is *schema, path string) {
	at := strings.TrimSpace("the result " + path)
	switch a, b := was.Get("type"), is.Get("type"); {
	case was == nil && is != nil:
		d.note(false, "%s is added", at)
	case was != nil && is == nil:
		d.note(true, "%s is no longer promised", at)
	case a != nil && (b == nil || !covers(a, b)):
		d.note(true, "%s had type %s and has %s", at, text(a), text(b))
	case was != nil:
		for _, keyword := range []string{"properties", "$defs"} {
			for _, name := range keys(was.Get(keyword), is.Get(keyword)) {
				d.output(was.At(keyword, name), is.At(keyword, name), path+jsontree.Pointer(name))
			}
		}
		for _, name := range missing(was.Get("required"), is.Get("required")) {
			if is.At("properties", name.Text) != nil {
				d.note(true, "the result %s may now be absent", path+jsontree.Pointer(name.Text))
			}
		}
		d.output(was.Get("items"), is.Get("items"), path+"/*")
	}
}

// covers reports whether the types in wide include all in narrow.
func covers(wide, narrow *jsontree.Value) bool {
	has := func(t string) bool { return slices.Contains(wide.Strings(), t) }
	return !slices.ContainsFunc(narrow.Strings(), func(t string) bool { return !has(t) && (t != "integer" || !has("number")) })
}

func keys(a, b *jsontree.Value) (all []string) {
	seen := map[string]bool{}
	for _, m := range slices.Concat(a.Fields(), b.Fields()) {
		if !seen[m.Key] {
			all = append(all, m.Key)
			seen[m.Key] = true
		}
	}
	return all
}

// missing returns the items of a that b lacks.
func missing(a, b *jsontree.Value) (items []*jsontree.Value) {
	has := map[string]bool{}
	for _, item := range b.List() {
		has[text(item)] = true
	}
	for _, item := range a.List() {
		if !has[text(item)] {
			items = append(items, item)
		}
	}
	return items
}

func withoutDescriptions(branches *jsontree.Value) *jsontree.Value {
	branches = branches.Clone()
	for _, branch := range branches.Items {
		jsonschema.Walk(branch, func(s *schema) { s.Delete("description", "title") })
	}
	return branches
}

func text(v *jsontree.Value) string {
	if v == nil {
		return "absent"
	}
	return v.Sorted().String()
}
