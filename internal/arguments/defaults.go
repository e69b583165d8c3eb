package arguments

import (
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// fill returns a valid v with the defaults of absent members added at every
// depth, or v itself if there are none. filling holds the defaults being
// expanded, so that one in a recursive schema is not expanded inside itself.
func fill(v *jsontree.Value, c conjunction, filling []*node) *jsontree.Value {
	if len(c) == 0 || !v.Is(jsontree.Array) && !v.Is(jsontree.Object) {
		return v
	}
	c, open := c.narrow(v)
	for _, branches := range open {
		if valid := accepting(branches, v); len(valid) == 1 {
			c, _ = c.and(valid[0]).narrow(v)
		}
	}
	if v.Is(jsontree.Array) {
		return mapItems(v, func(i int, item *jsontree.Value) *jsontree.Value { return fill(item, c.item(i), filling) })
	}
	out := mapMembers(v, func(key string, value *jsontree.Value) *jsontree.Value { return fill(value, c.member(key), filling) })
	for _, name := range c.names() {
		inner := c.member(name)
		i := slices.IndexFunc(inner, func(n *node) bool { return n.fallback != nil })
		if i < 0 || v.Get(name) != nil || slices.Contains(filling, inner[i]) {
			continue
		}
		if out == v {
			out = &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(v.Members)}
		}
		value := fill(inner[i].fallback, inner, append(filling, inner[i]))
		out.Members = append(out.Members, jsontree.Member{Key: name, Value: value})
	}
	return out
}
