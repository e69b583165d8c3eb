package jsonschema

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsontree"
)

// Past any of these, no further reference is written out. Without them, a chain of schemas
// that each use the next one twice would fill memory.
const (
	maxInlined      = 5000 // schemas
	maxInlinedBytes = 2 << 20
	maxInlinedDepth = 450 // schemas inside each other
)

const (
	// maxUnrolled is how often Unroll writes a recursive schema inside itself.
	maxUnrolled = 3
	// maxHops is how many references deep Unroll follows a tangled schema, if there is room.
	maxHops = 12
)

// Inline returns a schema in 2020-12 form, with its references written out and its
// allOf merged. What is recursive or too large stays a reference into $defs. The result
// is nil for text that is not JSON. It can hold one value in several places, so clone
// it before changing one of them.
func Inline(text json.RawMessage) *jsontree.Value {
	root, err := jsontree.Parse(string(text))
	if err != nil {
		return nil
	}
	return inline(root, Link(root).target, path.Base)
}

// inline is Inline for a tree. label gives the start of a name in $defs, from a reference.
func inline(root *jsontree.Value, target targetFunc, label func(ref string) string) *jsontree.Value {
	cyclic := cycles(root, target)
	defs := definitions{label: label}
	in := inliner{target: target, refer: defs.refer, keeps: func(s *jsontree.Value) bool { return cyclic[s] }}
	return defs.addTo(in.copy(root, true), func(s *jsontree.Value) *jsontree.Value { return in.copy(s, true) })
}

// Compact is like [Inline], but a tangled schema keeps all its references below the root.
// So the result is never many times the size of the text.
func Compact(text json.RawMessage) *jsontree.Value {
	root, err := jsontree.Parse(string(text))
	if err != nil {
		return nil
	}
	links := Link(root)
	if !links.areTangled(root) {
		return inline(root, links.target, path.Base)
	}
	defs := definitions{label: path.Base}
	in := inliner{target: links.target, refer: defs.refer, keeps: func(*jsontree.Value) bool { return true }}
	return defs.addTo(in.copy(root, true), func(s *jsontree.Value) *jsontree.Value { return in.copy(s, false) })
}

// Unroll is like [Inline], but leaves no reference at all. A recursive schema is written
// out a few times and then ends in an [Outline], so the result may accept more values.
// A tangled one is written out to the same depth everywhere, as far as there is room.
func Unroll(text json.RawMessage) *jsontree.Value {
	root, err := jsontree.Parse(string(text))
	if err != nil {
		return nil
	}
	links := Link(root)
	if !links.areTangled(root) {
		in := inliner{target: links.target}
		whole := in.copy(root, true)
		if !in.isFull() {
			return whole
		}
	}
	var best *jsontree.Value
	for hops := 1; hops <= maxHops; hops++ {
		in := inliner{target: links.target, maxHops: hops, maxBytes: smallBytes}
		out := in.copy(root, true)
		if best == nil || !in.isFull() {
			best = out
		}
		if in.isFull() {
			break
		}
	}
	return best
}

// inliner copies a schema, and writes out its references.
type inliner struct {
	target targetFunc
	// refer returns a schema that refers to a target. Without it, an outline stands for
	// what is not written out.
	refer func(target *jsontree.Value, ref string) *jsontree.Value
	// keeps reports whether a target stays a reference, except at the top.
	keeps func(target *jsontree.Value) bool
	// keepsChoices says that not even the branches of a tagged choice are written out.
	keepsChoices bool
	// maxHops and maxBytes are further limits, unless they are zero.
	maxHops, maxBytes int

	written, bytes int                     // how much has been copied so far
	depth, hops    int                     // the schemas and the references that enclose the current one
	inside         map[*jsontree.Value]int // how many copies of each target do
}

func (in *inliner) isFull() bool {
	return in.written > maxInlined || in.bytes > cmp.Or(in.maxBytes, maxInlinedBytes) || in.depth > maxInlinedDepth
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
	in.bytes += ownBytes(s)
	in.depth++
	defer func() { in.depth-- }()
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
	// Each branch of a tagged choice is merged with its tag, so it is written out too.
	isMerged := top || s.Get(TagKeyword) != nil && !in.keepsChoices
	Children(out, func(keyword string, child *jsontree.Value) *jsontree.Value {
		if child.Is(jsontree.Bool) && (keyword == "additionalProperties" || keyword == "unevaluatedProperties") {
			return child
		}
		return in.copy(child, isMerged && combinesSchemas(keyword))
	})

	parts := out.Get("allOf").List()
	out.Delete("allOf")
	if target := in.target(s); target != nil {
		parts = append(parts, in.follow(target, reference(s), top))
	}
	for _, part := range parts {
		Merge(out, part)
	}
	return out
}

// follow returns what takes the place of a reference to target.
func (in *inliner) follow(target *jsontree.Value, ref string, top bool) *jsontree.Value {
	full := in.isFull()
	switch {
	case top && in.inside[target] == 0 && !full:
		// Written out below, even if it is recursive.
	case in.refer != nil && (full || in.keeps(target)):
		return in.refer(target, ref)
	case in.maxHops > 0 && (full || in.hops >= in.maxHops):
		return Outline(target, "It nests deeper than is shown here.")
	case full || in.inside[target] >= maxUnrolled:
		return Outline(target, "It has the same form as the like values around it.")
	}
	if in.inside == nil {
		in.inside = map[*jsontree.Value]int{}
	}
	in.inside[target]++
	in.hops++
	out := in.copy(target, top)
	in.inside[target]--
	in.hops--
	return out
}

// definitions gathers the targets that stay references.
type definitions struct {
	label func(ref string) string
	names map[*jsontree.Value]string
	queue []*jsontree.Value
}

// refer returns a reference to target, and queues it to be written into $defs.
func (d *definitions) refer(target *jsontree.Value, ref string) *jsontree.Value {
	if d.names == nil {
		d.names = map[*jsontree.Value]string{}
	}
	if d.names[target] == "" {
		d.queue = append(d.queue, target)
		d.names[target] = PlainName(d.label(ref)) + "_" + strconv.Itoa(len(d.queue))
	}
	return Ref(d.names[target])
}

// addTo gives a schema its $defs.
func (d *definitions) addTo(root *jsontree.Value, write func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	defs := jsontree.NewObject()
	for i := 0; i < len(d.queue); i++ { // writing one target can queue more
		target := d.queue[i]
		defs.Members = append(defs.Members, jsontree.Member{Key: d.names[target], Value: write(target)})
	}
	if len(defs.Members) > 0 {
		root.Set("$defs", defs)
	}
	return root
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
