package dialect

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

const (
	// maxInlined is the number of schemas after which no reference is written out,
	// since a few that each use the next one twice would fill any memory.
	maxInlined = 5000
	// maxUnrolled is how often a recursive schema is written inside itself for an
	// API that takes no references.
	maxUnrolled = 3
)

// inliner copies a schema in 2020-12 form, with its references written out and its
// allOf merged.
type inliner struct {
	links    links
	cyclic   map[*schema]bool
	keepRefs bool // for what cannot be written out

	written int
	inside  map[*schema]int
	names   map[*schema]string
	queue   []*schema
}

// Inline returns a schema with allOf merged and no reference but a recursive one,
// or nil for text that is not JSON.
func Inline(text json.RawMessage) *jsontree.Value {
	root, err := jsontree.Parse(string(text))
	if err != nil {
		return nil
	}
	return inline(root, true)
}

func inline(root *schema, keepRefs bool) *schema {
	l := link(root)
	in := &inliner{links: l, cyclic: l.cycles(root), keepRefs: keepRefs, inside: map[*schema]int{}, names: map[*schema]string{}}
	out, defs := in.copy(root, true), jsontree.NewObject()
	for i := 0; i < len(in.queue); i++ {
		defs.Members = append(defs.Members, jsontree.Member{Key: in.names[in.queue[i]], Value: in.copy(in.queue[i], true)})
	}
	if len(defs.Members) > 0 {
		out.Set("$defs", defs)
	}
	return out
}

// copy copies s. The top of a schema, and the branches that apply there, must
// say for themselves what they are, so there even a recursive reference is written out.
func (in *inliner) copy(s *schema, top bool) *schema {
	out := jsontree.NewObject()
	if s.IsFalse() {
		return out.Set("not", jsontree.NewObject())
	}
	in.written++
	for _, m := range s.Fields() {
		switch m.Key {
		case "$schema", "$id", "$anchor", "$dynamicAnchor", "$ref", "$dynamicRef", "$defs", "definitions", "components":
		default:
			out.Members = append(out.Members, jsonschema.Detached(m))
		}
	}
	if tuple := out.Get("items"); tuple.Is(jsontree.Array) {
		out.Set("prefixItems", tuple).Set("items", cmp.Or(out.Get("additionalItems"), jsontree.NewObject())).Delete("additionalItems")
	}
	if properties := out.Get("properties"); properties != nil {
		properties.Members = slices.DeleteFunc(properties.Members, func(m jsontree.Member) bool { return m.Value.IsFalse() })
	}
	jsonschema.Children(out, func(keyword string, child *schema) *schema {
		if child.Is(jsontree.Bool) && (keyword == "additionalProperties" || keyword == "unevaluatedProperties") {
			return child
		}
		return in.copy(child, top && (keyword == "allOf" || keyword == "anyOf" || keyword == "oneOf"))
	})

	parts := out.Get("allOf").List()
	out.Delete("allOf")
	if target := in.links[s]; target != nil {
		parts = append(parts, in.follow(target, reference(s), top))
	}
	for _, part := range parts {
		merge(out, part)
	}
	return out
}

func (in *inliner) follow(target *schema, ref string, top bool) *schema {
	switch full := in.written > maxInlined; {
	case top && in.inside[target] == 0 && !full:
	case in.keepRefs && (full || in.cyclic[target]):
		return jsontree.NewObject().Set("$ref", jsontree.NewString("#/$defs/"+in.name(target, ref)))
	case full || in.inside[target] >= maxUnrolled:
		return outline(target, "It has the same form as the like values around it.")
	}
	in.inside[target]++
	defer func() { in.inside[target]-- }()
	return in.copy(target, top)
}

func (in *inliner) name(target *schema, ref string) string {
	if in.names[target] == "" {
		in.queue = append(in.queue, target)
		in.names[target] = plainName(path.Base(ref)) + "_" + strconv.Itoa(len(in.queue))
	}
	return in.names[target]
}

// outline stands in for a schema that there is no room for.
func outline(s *schema, note string) *schema {
	out := jsontree.NewObject()
	for _, keyword := range []string{"type", "description"} {
		if value := s.Get(keyword); value != nil {
			out.Set(keyword, value.Clone())
		}
	}
	describe(out, note)
	return out
}
