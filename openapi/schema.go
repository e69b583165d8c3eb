package openapi

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strconv"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// definition is a schema as JSON Schema, with the others that it refers to.
type definition struct {
	name   string
	schema *jsontree.Value
	uses   []*definition
	err    error
}

// schema returns the JSON Schema of what a request may hold.
func (l *loader) schema(ctx context.Context, n node) (json.RawMessage, error) {
	whole, err := l.standalone(ctx, n)
	if err != nil {
		return nil, err
	}
	// Only once allOf is merged can a read-only property be taken off every required list.
	jsonschema.Walk(whole, dropReadOnly)
	return whole.Append(nil), nil
}

// standalone returns an OpenAPI schema as a JSON Schema that refers to nothing outside it.
func (l *loader) standalone(ctx context.Context, n node) (*jsontree.Value, error) {
	root := new(definition)
	root.schema = l.convert(ctx, n, root)
	defs := jsontree.NewObject()
	seen := map[*definition]bool{}
	for queue := []*definition{root}; len(queue) > 0; queue = queue[1:] {
		if err := queue[0].err; err != nil {
			return nil, err
		}
		for _, used := range queue[0].uses {
			if !seen[used] {
				seen[used] = true
				queue = append(queue, used)
				defs.Members = append(defs.Members, jsontree.Member{Key: used.name, Value: used.schema})
			}
		}
	}
	return jsonschema.Inline(root.schema.Set("$defs", defs).Append(nil)), nil
}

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

// convert copies a schema, and notes in owner what it refers to.
func (l *loader) convert(ctx context.Context, n node, owner *definition) *jsontree.Value {
	s := jsontree.NewObject()
	if n.value.IsFalse() {
		return s.Set("not", jsontree.NewObject())
	}
	for _, m := range n.value.Fields() {
		if jsonschema.IsConstraint(m.Key) || slices.Contains(keptKeywords, m.Key) {
			s.Members = append(s.Members, jsonschema.Detached(m))
		}
	}
	modernize(s, n.value)
	jsonschema.Repair(s)
	jsonschema.Children(s, func(keyword string, child *jsontree.Value) *jsontree.Value {
		if child.Is(jsontree.Bool) && keyword != "items" {
			return child
		}
		return l.convert(ctx, n.child(child), owner)
	})
	if n.value.Get("$ref").Is(jsontree.String) {
		used := l.definition(ctx, n)
		owner.uses = append(owner.uses, used)
		s.Set("$ref", jsontree.NewString("#/$defs/"+used.name))
	}
	if n.value.Get("nullable").IsTrue() || n.value.Get("x-nullable").IsTrue() {
		return jsonschema.Nullable(s, jsonschema.OpenAPINullable)
	}
	return s
}

// definition returns the schema that ref refers to. Each is converted only once.
func (l *loader) definition(ctx context.Context, ref node) *definition {
	target, err := l.follow(ctx, ref)
	if err == nil {
		_, err = l.resolve(ctx, target)
	}
	if err != nil {
		return &definition{err: err}
	}
	d := l.schemas[target.value]
	if d == nil {
		d = &definition{name: plain(path.Base(ref.value.Get("$ref").Text)) + "_" + strconv.Itoa(len(l.schemas))}
		l.schemas[target.value] = d
		d.schema = l.convert(ctx, target, d)
	}
	return d
}

// modernize rewrites OpenAPI's own keywords and types as plain JSON Schema.
func modernize(s, original *jsontree.Value) {
	if s.Get("type").Str() == "file" {
		s.Set("type", jsontree.NewString("string")).Set("format", jsontree.NewString("binary"))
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
