package jsonschema

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsontree"
)

const (
	// maxInlined is the number of schemas after which no reference is written out.
	// Without it, a chain of schemas that each use the next one twice would fill memory.
	maxInlined = 5000
	// maxUnrolled is how often Unroll writes a recursive schema inside itself.
	maxUnrolled = 3
)

// Inline returns a schema in 2020-12 form, with its references written out and its
// allOf merged. What is recursive or too large stays a reference into $defs. The result
// is nil for text that is not JSON. It can hold one value in several places, so clone
// it before changing one of them.
func Inline(text json.RawMessage) *jsontree.Value { return inline(text, true) }

// Unroll is like [Inline], but leaves no reference at all. A recursive schema is written
// out a few times and then ends in an [Outline], so the result may accept more values.
func Unroll(text json.RawMessage) *jsontree.Value { return inline(text, false) }

type inliner struct {
	links    Links
	cyclic   map[*jsontree.Value]bool
	keepRefs bool // what cannot be written out stays a reference

	written int                        // schemas copied so far
	inside  map[*jsontree.Value]int    // how many copies of each target enclose the current one
	names   map[*jsontree.Value]string // each target's name in $defs
	queue   []*jsontree.Value          // the targets that go into $defs, in order
}

func inline(text json.RawMessage, keepRefs bool) *jsontree.Value {
	root, err := jsontree.Parse(string(text))
	if err != nil {
		return nil
	}
	links := Link(root)
	in := &inliner{
		links:    links,
		cyclic:   links.cycles(root),
		keepRefs: keepRefs,
		inside:   map[*jsontree.Value]int{},
		names:    map[*jsontree.Value]string{},
	}
	out := in.copy(root, true)

	defs := jsontree.NewObject()
	for i := 0; i < len(in.queue); i++ { // copying one target can queue more
		target := in.queue[i]
		defs.Members = append(defs.Members, jsontree.Member{Key: in.names[target], Value: in.copy(target, true)})
	}
	if len(defs.Members) > 0 {
		out.Set("$defs", defs)
	}
	return out
}

// copy returns s inlined. top is true for the root and for the branches that apply
// there. In those even a recursive reference is written out, so that the root shows
// its type and properties.
func (in *inliner) copy(s *jsontree.Value, top bool) *jsontree.Value {
	out := jsontree.NewObject()
	if s.IsFalse() {
		return out.Set("not", jsontree.NewObject())
	}
	in.written++
	for _, m := range s.Fields() {
		switch m.Key {
		case "$schema", "$id", "$anchor", "$dynamicAnchor", "$ref", "$dynamicRef", "$defs", "definitions", "components":
		default:
			out.Members = append(out.Members, Detached(m))
		}
	}
	if tuple := out.Get("items"); tuple.Is(jsontree.Array) {
		// Older drafts write a tuple as a list under "items".
		out.Set("prefixItems", tuple)
		out.Set("items", cmp.Or(out.Get("additionalItems"), jsontree.NewObject()))
		out.Delete("additionalItems")
	}
	if properties := out.Get("properties"); properties != nil {
		properties.Members = slices.DeleteFunc(properties.Members, func(m jsontree.Member) bool { return m.Value.IsFalse() })
	}
	Children(out, func(keyword string, child *jsontree.Value) *jsontree.Value {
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
		Merge(out, part)
	}
	return out
}

// follow returns what takes the place of a reference to target.
func (in *inliner) follow(target *jsontree.Value, ref string, top bool) *jsontree.Value {
	full := in.written > maxInlined
	switch {
	case top && in.inside[target] == 0 && !full:
		// Written out below, even if it is recursive.
	case in.keepRefs && (full || in.cyclic[target]):
		return jsontree.NewObject().Set("$ref", jsontree.NewString("#/$defs/"+in.name(target, ref)))
	case full || in.inside[target] >= maxUnrolled:
		return Outline(target, "It has the same form as the like values around it.")
	}
	in.inside[target]++
	defer func() { in.inside[target]-- }()
	return in.copy(target, top)
}

// name returns target's name in $defs, and queues it to be written there.
func (in *inliner) name(target *jsontree.Value, ref string) string {
	if in.names[target] == "" {
		in.queue = append(in.queue, target)
		in.names[target] = PlainName(path.Base(ref)) + "_" + strconv.Itoa(len(in.queue))
	}
	return in.names[target]
}

// Outline returns only the type and description of s, with a note added. It stands
// in for a schema that there is no room to write out.
func Outline(s *jsontree.Value, note string) *jsontree.Value {
	out := jsontree.NewObject()
	for _, keyword := range []string{"type", "description"} {
		if value := s.Get(keyword); value != nil {
			out.Set(keyword, value.Clone())
		}
	}
	Describe(out, note)
	return out
}
