package arguments

import (
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// fill returns a valid v with the defaults of absent members added at every
// depth, or v itself if there are none. filling holds the defaults being
// expanded, so that one in a recursive schema is not expanded inside itself.
func fill(v *jsontree.Value, schemas jsonschema.Set, filling []*jsonschema.Node) *jsontree.Value {
	if len(schemas) == 0 || !v.Is(jsontree.Array) && !v.Is(jsontree.Object) {
		return v
	}
	schemas = schemas.For(v)
	if v.Is(jsontree.Array) {
		return mapItems(v, func(i int, item *jsontree.Value) *jsontree.Value { return fill(item, schemas.Item(i), filling) })
	}
	out := mapMembers(v, func(key string, value *jsontree.Value) *jsontree.Value {
		return fill(value, schemas.Member(key), filling)
	})
	for _, name := range schemas.Names() {
		if v.Get(name) != nil {
			continue
		}
		inner := schemas.Member(name)
		i := slices.IndexFunc(inner, func(n *jsonschema.Node) bool { return n.DefaultValue() != nil })
		if i < 0 || slices.Contains(filling, inner[i]) {
			continue
		}
		if out == v {
			out = &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(v.Members)}
		}
		value := fill(inner[i].DefaultValue(), inner, append(filling, inner[i]))
		out.Members = append(out.Members, jsontree.Member{Key: name, Value: value})
	}
	return out
}
