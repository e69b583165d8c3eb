package dialect

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// Restore turns arguments that were written for the shown schema into the
// tool's own. It also returns the paths of integers that an SDK may have
// rounded, with which the call must not run. Text that is not JSON is left for
// the registry to repair or refuse.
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
	r.restore(value, s.applicable(), nil)
	return value.Append(nil), r.rounded
}

func (s *Schema) compile() jsonschema.Set { return compile(s.root) }

// compile returns the schemas that apply to the whole of the arguments. The tool's own
// schema has compiled, so only a fault in the rewriting could leave the set empty.
func compile(root *schema) jsonschema.Set {
	compiled, err := jsonschema.CompileLoosely(root)
	if err != nil {
		return nil
	}
	return compiled.Root.Set()
}

type restorer struct {
	*Schema
	names   map[string]string // by alias
	exact   bool              // the numbers at hand have all their digits
	rounded []string
}

// restore changes v, to which any of the candidates may apply.
func (r *restorer) restore(v *jsontree.Value, candidates jsonschema.Set, path []string) {
	candidates = candidates.Possible()
	allows := func(name string) bool {
		return slices.ContainsFunc(candidates, func(n *jsonschema.Node) bool {
			return jsonschema.HasType(n.Source, name)
		})
	}
	switch v.Kind {
	case jsontree.Number:
		if r.mayBeRounded(v.Text) && !allows("number") {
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
			r.restore(item, candidates.Item(i), append(path, strconv.Itoa(i)))
		}
	case jsontree.Object:
		r.restoreObject(v, candidates, path)
	}
}

// mayBeRounded reports whether a number may have lost digits as a float64.
func (r *restorer) mayBeRounded(number string) bool {
	f, _ := strconv.ParseFloat(number, 64)
	if r.exact || math.Abs(f) < 1<<53 {
		return false
	}
	if !r.someExact || strings.ContainsAny(number, ".eE") {
		return true
	}
	// Digits that no float64 prints as cannot have passed through one.
	return number == strconv.FormatFloat(f, 'f', -1, 64) || number == strconv.FormatFloat(f, 'f', 0, 64)
}

func (r *restorer) restoreObject(v *jsontree.Value, candidates jsonschema.Set, path []string) {
	kept := v.Members[:0]
	for _, m := range v.Members {
		// A caller may give a property's own name, and aliases inside it.
		switch declared := candidates.Property(cmp.Or(r.aliases[m.Key], m.Key)); {
		case declared == nil:
			r.restore(m.Value, candidates.Member(m.Key), append(path, m.Key))
		case m.Value.Is(jsontree.Null) && r.nullMeansAbsent(candidates, m.Key):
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

// nullMeansAbsent reports whether that is so in every candidate that declares the key.
func (r *restorer) nullMeansAbsent(candidates jsonschema.Set, key string) bool {
	for _, n := range candidates {
		if n.Properties[key] != nil && !r.absent[n.Source][key] {
			return false
		}
	}
	return true
}
