package openapi

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsontree"
)

// success describes an operation's successful responses. It is nil if none is documented.
func (l *loader) success(ctx context.Context, c candidate) *endpoint.Success {
	var success endpoint.Success
	for _, m := range c.get("responses").Fields() {
		if !strings.HasPrefix(m.Key, "2") {
			continue
		}
		if status, err := strconv.Atoi(m.Key); err == nil {
			success.Statuses = append(success.Statuses, status)
		}
		response, _ := l.resolve(ctx, c.node.child(m.Value))
		for _, header := range response.value.Get("headers").Fields() {
			success.HasLocation = success.HasLocation || strings.EqualFold(header.Key, "Location")
		}
		mediaType, content := chooseContent(response)
		schema := response.child(cmp.Or(response.value.Get("schema"), content.value.Get("schema")))
		switch {
		case success.Schema != nil:
		case mediaType != "" && !strings.Contains(mediaType, "json") && mediaType != "*/*":
			success.Schema = []byte(`{"type":"string"}`)
		case schema.value != nil:
			success.Schema = l.outline(ctx, schema).Append(nil)
		}
	}
	if success.Statuses == nil && success.Schema == nil {
		return nil
	}
	return &success
}

// outline returns a schema's types, and the names and types of its properties. Whole
// response schemas would cost more to load than all the rest of a large description.
func (l *loader) outline(ctx context.Context, schema node) *jsontree.Value {
	parts := l.parts(ctx, schema)
	for _, c := range l.unlistedChildren(ctx, parts) {
		parts = append(parts, l.parts(ctx, c.node)...)
	}
	properties := jsontree.NewObject()
	seen := map[string]bool{}
	for _, part := range parts {
		listed, _ := l.propertiesOf(ctx, part) // a broken reference describes nothing
		for _, p := range listed.value.Fields() {
			if !seen[p.Key] && l.library.Spend(stepBytes) == nil {
				seen[p.Key] = true
				types := typesOf(l.parts(ctx, listed.child(p.Value)))
				properties.Members = append(properties.Members, jsontree.Member{Key: p.Key, Value: types})
			}
		}
	}
	return typesOf(parts).Set("properties", properties)
}

// unlistedChildren returns the children of a parent that does not list them, given its parts.
// It returns nil for a child, whose own properties come before those of its parent.
func (l *loader) unlistedChildren(ctx context.Context, parts []node) []child {
	for _, part := range parts {
		if listedChildren(part.value) != nil {
			return nil // they are among the parts
		}
		if tagOf(part.value) != "" {
			return l.childrenOf(ctx, part)
		}
		isWrapper := len(part.value.Get("allOf").List()) == 1 && !hasProperties(part.value)
		if !isWrapper {
			return nil
		}
	}
	return nil
}

// maxParts ends the search in a schema that is made of itself.
const maxParts = 64

// parts returns a schema and those that it combines.
func (l *loader) parts(ctx context.Context, schema node) []node {
	parts := []node{schema}
	for i := 0; i < min(len(parts), maxParts); i++ {
		parts[i], _ = l.resolve(ctx, parts[i]) // a broken reference describes nothing
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			for _, branch := range parts[i].value.Get(keyword).List() {
				parts = append(parts, parts[i].child(branch))
			}
		}
	}
	return parts
}

// typesOf returns a schema with the types of all the parts.
func typesOf(parts []node) *jsontree.Value {
	var types []string
	for _, part := range parts {
		types = append(types, part.value.Get("type").Strings()...)
		if part.value.Get("properties") != nil {
			types = append(types, "object")
		}
	}
	if types == nil {
		return jsontree.NewObject()
	}
	slices.Sort(types)
	return jsontree.NewObject().Set("type", jsontree.NewStrings(slices.Compact(types)...))
}
