package openapi

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// schema returns the JSON Schema of what a request may hold. It refers to nothing outside itself.
func (l *loader) schema(ctx context.Context, n node) (json.RawMessage, error) {
	root := new(definition)
	schema := l.convert(ctx, n, root, false)
	l.convertPending(ctx)
	l.defs.numberDefinitions(root)
	if root.err != nil {
		return nil, root.err
	}
	return l.library.Standalone(schema)
}

// rootOf parses what schema has returned, without the definitions that it shares with others.
func rootOf(text json.RawMessage) *jsontree.Value {
	root, _ := jsonschema.SplitShared(text)
	if root == nil {
		root, _ = jsontree.Parse(string(text))
	}
	return root
}

// dropReadOnly takes read-only properties off a schema whose allOf has been merged.
func dropReadOnly(s *jsontree.Value) {
	properties := s.Get("properties")
	for _, p := range slices.Clone(properties.Fields()) {
		if !p.Value.Get("readOnly").IsTrue() {
			continue
		}
		properties.Delete(p.Key)
		if required := s.Get("required"); required != nil {
			required.Items = slices.DeleteFunc(required.Items, func(name *jsontree.Value) bool { return name.Text == p.Key })
		}
	}
}

// keptKeywords are copied along with the constraints. All others are dropped.
var keptKeywords = []string{"description", "default", "readOnly", "writeOnly", "deprecated", "additionalItems"}

// maxValueDepth bounds the nesting of a default or an allowed value, so that a tool's schema can always be parsed.
const maxValueDepth = 100

// convert copies a schema as JSON Schema, and notes in owner what it refers to and what is wrong
// with it. extends says that n is in the allOf of a schema that adds to it.
func (l *loader) convert(ctx context.Context, n node, owner *definition, extends bool) *jsontree.Value {
	s := jsontree.NewObject()
	if n.value.IsFalse() {
		return s.Set("not", jsontree.NewObject())
	}
	for _, m := range n.value.Fields() {
		if m.Key == "enum" || m.Key == "required" {
			if list, err := l.resolve(ctx, n.child(m.Value)); err == nil {
				m.Value = list.value
			}
		}
		if jsonschema.IsConstraint(m.Key) || slices.Contains(keptKeywords, m.Key) {
			s.Members = append(s.Members, jsonschema.Detached(m))
		}
		if slices.Contains([]string{"default", "const", "enum"}, m.Key) && isDeeperThan(m.Value, maxValueDepth) {
			owner.err = fmt.Errorf("a value of %s is nested more than %d levels deep", m.Key, maxValueDepth)
		}
	}
	if err := l.library.SpendOn(s); err != nil {
		owner.err = err
		return jsontree.NewObject()
	}
	modernize(s, n.value)
	jsonschema.Repair(s)
	borrowsProperties := s.At("properties", "$ref").Is(jsontree.String)
	if borrowsProperties {
		s.Get("properties").Delete("$ref")
	}

	extends = extends || hasProperties(n.value)
	partsExtend := extends || n.value == owner.source.value || slices.ContainsFunc(s.Get("allOf").List(), hasProperties)
	jsonschema.Children(s, func(keyword string, child *jsontree.Value) *jsontree.Value {
		if child.Is(jsontree.Bool) && keyword != "items" {
			return child
		}
		if tag := tagOf(child); keyword == "properties" && tag != "" && n.value.At("properties", tag) != nil {
			l.families.besideTag[child] = true
		}
		return l.convert(ctx, n.child(child), owner, keyword == "allOf" && partsExtend)
	})
	if borrowsProperties {
		l.borrowProperties(ctx, n, s.Get("properties"), owner)
	}
	if n.value.Get("$ref").Is(jsontree.String) {
		used := l.refer(ctx, n, owner, extends)
		s.Set("$ref", jsonschema.Ref(used.name).Get("$ref"))
	}
	if choice := l.choice(ctx, n); choice != nil {
		s.Members = slices.DeleteFunc(s.Members, func(m jsontree.Member) bool { return !slices.Contains(keptKeywords, m.Key) })
		s.Members = append(s.Members, choice.Members...)
	}
	if n.value.Get("nullable").IsTrue() || n.value.Get("x-nullable").IsTrue() {
		return jsonschema.Nullable(s, jsonschema.OpenAPINullable)
	}
	return s
}

func hasProperties(s *jsontree.Value) bool { return s.Get("properties") != nil }

func isDeeperThan(v *jsontree.Value, depth int) bool {
	if depth < 0 {
		return true
	}
	return slices.ContainsFunc(v.Items, func(item *jsontree.Value) bool { return isDeeperThan(item, depth-1) }) ||
		slices.ContainsFunc(v.Members, func(m jsontree.Member) bool { return isDeeperThan(m.Value, depth-1) })
}

// borrowProperties adds the properties that n has by "properties: {$ref: …}". Each becomes a
// definition, since it may borrow the same ones again.
func (l *loader) borrowProperties(ctx context.Context, n node, properties *jsontree.Value, owner *definition) {
	borrowed, err := l.propertiesOf(ctx, n)
	if err != nil {
		owner.err = err
		return
	}
	own := &jsontree.Value{Kind: jsontree.Object, Members: properties.Members}
	for _, m := range borrowed.value.Fields() {
		if err := l.library.Spend(stepBytes + len(m.Key)); err != nil {
			owner.err = err
			return
		}
		if own.Get(m.Key) == nil {
			d := l.defs.whole(m.Key, borrowed.child(m.Value))
			properties.Members = append(properties.Members, jsontree.Member{Key: m.Key, Value: jsonschema.Ref(d.name)})
		}
	}
}

// propertiesOf returns a schema's properties. A reference in their place leads to the
// properties themselves, or to a schema that has them.
func (l *loader) propertiesOf(ctx context.Context, schema node) (node, error) {
	written := schema.get("properties")
	target, err := l.resolve(ctx, written)
	if err != nil || target.value == written.value {
		return target, err
	}
	isSchema := target.value.Get("type").Is(jsontree.String) || len(target.value.Fields()) == 1
	if isSchema && hasProperties(target.value) {
		return l.resolve(ctx, target.get("properties"))
	}
	return target, nil
}

// modernize rewrites OpenAPI's own keywords and types as plain JSON Schema.
func modernize(s, original *jsontree.Value) {
	if s.Get("type").Str() == "file" {
		s.Set("type", jsontree.NewString("string")).Set("format", jsontree.NewString("binary"))
	}
	// To Kubernetes, 443 is a port's number and "443" its name, so neither may be turned into the other.
	isIntOrString := s.Get("format").Str() == "int-or-string" || original.Get("x-kubernetes-int-or-string").IsTrue()
	if isIntOrString && s.Get("type") != nil {
		types := []string{"integer", "string"}
		if jsonschema.HasType(s, "null") {
			types = append(types, "null")
		}
		jsonschema.SetTypes(s, types)
		s.Delete("format")
	}
	if s.Get("format").Str() == "password" {
		s.Set("writeOnly", jsontree.NewBool(true))
	}
	// The branches of a real oneOf often overlap, and the server knows which it meant.
	if s.Get("anyOf") == nil && s.Get("oneOf") != nil {
		s.Set("anyOf", s.Get("oneOf"))
		s.Delete("oneOf")
	}
	if example := original.Get("example"); example.IsScalar() && len(example.Text) < 100 {
		s.Set("examples", jsontree.NewArray(example))
	}
	declared := s.Get("type").Str()
	if value := s.Get("default"); value != nil {
		s.Set("default", coerce(declared, value))
	}
	for _, keyword := range []string{"enum", "examples"} {
		for i, value := range s.Get(keyword).List() {
			s.Get(keyword).Items[i] = coerce(declared, value)
		}
	}
}

// coerce gives a scalar the type that its schema declares. Authors often write "20" for
// a number, and 1 or true for a string.
func coerce(declared string, v *jsontree.Value) *jsontree.Value {
	if !v.IsScalar() {
		return v
	}
	if declared == "string" {
		return jsontree.NewString(v.Text)
	}
	unquoted, _ := jsontree.Parse(v.Text)
	numeric := declared == "integer" || declared == "number"
	if (declared == "boolean" && unquoted.Is(jsontree.Bool)) || (numeric && unquoted.Is(jsontree.Number)) {
		return unquoted
	}
	return v
}
