package dialect

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// Restore turns arguments that were written for the shown schema into the
// tool's own. It also returns the paths of integers that an SDK may have
// rounded, with which the call must not run. Text that is not JSON is left for
// the registry to mend or refuse.
func (s *Schema) Restore(args json.RawMessage) (_ json.RawMessage, rounded []string) {
	if len(s.aliases)+len(s.absent) == 0 && !s.floats {
		return args, nil
	}
	value, err := jsontree.Parse(string(args))
	if err != nil {
		return args, nil
	}
	r := restorer{Schema: s, names: map[string]string{}, exact: !s.floats}
	for name, alias := range s.aliases {
		r.names[alias] = name
	}
	r.restore(value, []*schema{s.root}, nil)
	return value.Append(nil), r.rounded
}

type restorer struct {
	*Schema
	names   map[string]string // by alias
	exact   bool              // the numbers at hand have all their digits
	rounded []string
}

// restore changes v, to which any of the candidates may apply.
func (r *restorer) restore(v *jsontree.Value, candidates []*schema, path []string) {
	candidates = r.expand(candidates)
	allows := func(name string) bool {
		return slices.ContainsFunc(candidates, func(s *schema) bool { return hasType(s, name) })
	}
	switch v.Kind {
	case jsontree.Number:
		if f, _ := strconv.ParseFloat(v.Text, 64); !r.exact && math.Abs(f) >= 1<<53 && !allows("number") {
			r.rounded = append(r.rounded, jsontree.Pointer(path...))
		}
	case jsontree.String:
		// The registry reads JSON out of a string, so its keys need their names too.
		if len(r.aliases) == 0 || allows("string") || !allows("object") && !allows("array") {
			return
		}
		if inner, err := jsontree.Parse(v.Text); err == nil && !inner.IsScalar() {
			(&restorer{Schema: r.Schema, names: r.names, exact: true}).restore(inner, candidates, path)
			v.Text = inner.String()
		}
	case jsontree.Array:
		for i, item := range v.Items {
			var inner []*schema
			for _, s := range candidates {
				inner = append(inner, s.At("prefixItems", strconv.Itoa(i)), s.Get("items"))
			}
			r.restore(item, inner, append(path, strconv.Itoa(i)))
		}
	case jsontree.Object:
		r.restoreObject(v, candidates, path)
	}
}

func (r *restorer) restoreObject(v *jsontree.Value, candidates []*schema, path []string) {
	kept := v.Members[:0]
	for _, m := range v.Members {
		var declared, others []*schema
		absent := true
		for _, s := range candidates {
			if property := s.At("properties", m.Key); property != nil {
				declared, absent = append(declared, property), absent && r.absent[s][m.Key]
			}
			others = append(others, s.Get("additionalProperties"))
		}
		switch {
		case declared == nil:
			r.restore(m.Value, others, append(path, m.Key))
		case absent && m.Value.Is(jsontree.Null):
			continue
		default:
			r.restore(m.Value, declared, append(path, m.Key))
			if name, aliased := r.names[m.Key]; aliased {
				m.Key = name
			}
		}
		kept = append(kept, m)
	}
	v.Members = kept
}

// expand adds the schemas that apply in the same place as the given ones.
func (r *restorer) expand(candidates []*schema) (all []*schema) {
	for len(candidates) > 0 {
		s := candidates[0]
		if candidates = candidates[1:]; !s.Is(jsontree.Object) || slices.Contains(all, s) {
			continue
		}
		all = append(all, s)
		candidates = slices.Concat(candidates, s.Get("anyOf").List(), s.Get("oneOf").List(), s.Get("allOf").List(), []*schema{s.Get("then"), s.Get("else")})
		if name, ok := strings.CutPrefix(s.Get("$ref").Str(), "#/$defs/"); ok {
			candidates = append(candidates, r.root.At("$defs", name))
		}
	}
	return all
}
