package openapi

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// choice returns a parent as a choice of its children, each with what it inherits and with its
// tag. It returns nil for a schema that is right as it is written.
func (l *loader) choice(ctx context.Context, parent node) *jsontree.Value {
	if !l.needsChoice(ctx, parent) {
		return nil
	}
	tag := tagOf(parent.value)
	title := path.Base(parent.in.Fragment)
	mapping := map[*jsontree.Value][]*jsontree.Value{} // the tags of each child
	for _, m := range parent.value.At("discriminator", "mapping").Fields() {
		if c, ok := l.mapped(ctx, parent, m.Value.Str()); ok {
			mapping[c.value] = append(mapping[c.value], jsontree.NewString(m.Key))
		}
	}

	branches := jsontree.NewArray()
	for _, c := range l.childrenOf(ctx, parent) {
		d := l.defs.whole(c.name, c.node)
		// The children of such a child are among its parent's already.
		if c.value == parent.value || tag != "" && tagOf(c.value) == tag && listedChildren(c.value) == nil {
			d = l.defs.base(c.name, c.node)
		}
		parts := jsontree.NewArray(jsonschema.Ref(d.name))
		if !l.inherits(ctx, c, parent) {
			parts.Items = append(parts.Items, jsonschema.Ref(l.defs.base(title, parent).name))
		}
		branch := jsontree.NewObject()
		if tag != "" {
			branch = tagged(tag, l.tagValues(ctx, parent, c, mapping[c.value]))
		}
		branches.Items = append(branches.Items, branch.Set("allOf", parts))
	}

	s := jsontree.NewObject().Set("anyOf", branches)
	// Without a tag, the mark still has each child merged with what it inherits.
	return s.Set(jsonschema.TagKeyword, jsontree.NewString(tag))
}

// needsChoice reports whether a schema is a parent whose own keywords do not say all that there is to say.
func (l *loader) needsChoice(ctx context.Context, parent node) bool {
	tag := tagOf(parent.value)
	if listedChildren(parent.value) == nil {
		return tag != "" && l.childrenOf(ctx, parent) != nil
	}
	if l.families.besideTag[parent.value] && parent.value.At("properties", tag) == nil {
		tag = ""
	}
	return slices.ContainsFunc(l.childrenOf(ctx, parent), func(c child) bool {
		lacksTag := tag != "" && l.declarations(ctx, c.node, tag, "allOf", "anyOf", "oneOf") == nil
		return lacksTag || l.inherits(ctx, c, parent)
	})
}

// declarations returns the schemas that a property has in a schema and in those that it combines, nearest first.
func (l *loader) declarations(ctx context.Context, schema node, name string, keywords ...string) (found []node) {
	for _, part := range l.combined(ctx, schema, keywords...) {
		if property := part.get("properties").get(name); property.value != nil {
			found = append(found, l.combined(ctx, property, "allOf")...)
		}
	}
	return found
}

// tagValues returns the values of the tag that choose a child, or nil if they are not known.
func (l *loader) tagValues(ctx context.Context, parent node, c child, mapped []*jsontree.Value) []*jsontree.Value {
	var allowed []*jsontree.Value
	declaredType := ""
	for _, n := range l.declarations(ctx, c.node, tagOf(parent.value), "allOf") {
		declaredType = cmp.Or(declaredType, n.value.Get("type").Str())
		if only := n.value.Get("const"); allowed == nil && only != nil {
			allowed = []*jsontree.Value{only}
		} else if allowed == nil {
			allowed = n.value.Get("enum").List()
		}
	}
	stated := cmp.Or(c.value.Get("x-discriminator-value"), c.value.Get("x-ms-discriminator-value"))
	if mapped == nil && stated.IsScalar() {
		mapped = []*jsontree.Value{stated}
	}
	switch {
	case mapped != nil:
		var values []*jsontree.Value
		for _, value := range mapped {
			values = append(values, coerce(declaredType, value))
		}
		return values
	case allowed != nil:
		// The tag's own list knows better than the child's name how it is spelled.
		for _, value := range allowed {
			if strings.EqualFold(value.Text, c.name) {
				return []*jsontree.Value{value}
			}
		}
		return nil
	case c.name == "" || listedChildren(c.value) != nil || cmp.Or(declaredType, "string") != "string":
		return nil
	}
	return []*jsontree.Value{jsontree.NewString(c.name)}
}

// tagged returns the schema of an object that must have a tag.
func tagged(tag string, values []*jsontree.Value) *jsontree.Value {
	property := jsontree.NewObject()
	if values != nil {
		property.Set("enum", jsontree.NewArray(values...))
	}
	s := jsontree.NewObject().Set("type", jsontree.NewString("object"))
	s.Set("properties", jsontree.NewObject().Set(tag, property))
	return s.Set("required", jsontree.NewStrings(tag))
}
