package openapi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/pathtemplate"
)

// CheckUndo checks an operation's undo against the description: its route should be
// there, and what it reads from the result should be in the response. An error is no
// proof, since descriptions leave things out.
func (d *Description) CheckUndo(ctx context.Context, op endpoint.Operation) error {
	route := strings.Fields(op.Undo)
	if len(route) != 2 {
		return nil
	}
	method := strings.ToUpper(route[0])
	path, _ := pathtemplate.Parse(route[1])
	if !slices.ContainsFunc(d.routes, func(c candidate) bool { return c.method == method && matchesRoute(path, c.path) }) {
		return fmt.Errorf("its undo, %s, is no route of the description", op.Undo)
	}
	own := slices.IndexFunc(d.routes, func(c candidate) bool { return c.method == op.Method && c.path == op.Path })
	if own < 0 {
		return nil
	}
	response := d.loader.response(ctx, d.routes[own])
	for _, placeholder := range variable.FindAllString(path, -1) {
		name := strings.Trim(placeholder, "{}")
		if strings.HasPrefix(name, "args.") || strings.HasPrefix(name, "before.") {
			continue
		}
		isMissing := func(name string) bool { return lacks(response, name) && lacks(response, strings.Split(name, ".")...) }
		if isMissing(name) && isMissing(strings.TrimPrefix(name, "result.")) {
			return fmt.Errorf("its undo needs %q, which is not in the response that is described", name)
		}
	}
	return nil
}

// matchesRoute reports whether a path, which may have placeholders itself, matches a route's template.
func matchesRoute(path, template string) bool {
	path, _, _ = strings.Cut(path, "?")
	segments := func(path string) []string { return strings.Split(variable.ReplaceAllString(path, "{}"), "/") }
	return slices.EqualFunc(segments(path), segments(template), func(got, want string) bool { return got == want || want == "{}" })
}

// response returns the schema of an operation's first success, if it has one.
func (l *loader) response(ctx context.Context, c candidate) *jsontree.Value {
	for _, m := range c.get("responses").Fields() {
		if !strings.HasPrefix(m.Key, "2") {
			continue
		}
		response, _ := l.resolve(ctx, c.node.child(m.Value))
		_, content := chooseContent(response)
		// A response has its read-only properties, so it cannot use the definitions of requests.
		responses := *l
		responses.startLibrary(func(*jsontree.Value) {})
		text, _ := responses.schema(ctx, response.child(cmp.Or(response.value.Get("schema"), content.value.Get("schema"))))
		return rootOf(text)
	}
	return nil
}

// lacks reports whether a schema lists the properties along a path, and leaves a step out.
func lacks(schema *jsontree.Value, path ...string) bool {
	for _, key := range path {
		if schema.Get("properties") == nil || schema.Get("anyOf") != nil {
			return false
		}
		if schema = schema.At("properties", key); schema == nil {
			return true
		}
	}
	return false
}
