package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"sync"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// schema is a tool's input schema, from which labels and form fields are read. The zero
// one is that of a tool that is gone, whose keys are then its labels.
type schema struct {
	root jsonschema.Set
	// layout works out the tool's form when it is first needed. It is nil in the zero schema.
	layout func() *formLayout
}

func schemaOf(raw json.RawMessage) schema {
	tree, err := jsontree.Parse(string(raw))
	if err != nil {
		return schema{}
	}
	compiled, err := jsonschema.Compile(tree)
	if err != nil {
		return schema{}
	}
	root := compiled.Root.Set()
	return schema{root, sync.OnceValue(func() *formLayout { return layoutOf(root) })}
}

// formLayout returns the layout of the tool's form.
func (s schema) formLayout() *formLayout {
	if s.layout == nil {
		return layoutOf(nil)
	}
	return s.layout()
}

// label names a property for people. The title is the property's own, since that of a
// schema which it refers to names a type.
func label(property jsonschema.Set, key string) string {
	own := property[:min(len(property), 1)]
	return cmp.Or(own.Keyword("title").Str(), words(key), `""`)
}

// schemaCache saves compiling a tool's schema for every card.
type schemaCache struct{ byTool sync.Map }

type cachedSchema struct {
	text   json.RawMessage
	schema schema
}

func (c *schemaCache) of(def helve.Definition) schema {
	stored, _ := c.byTool.Load(def.Name)
	if cached, ok := stored.(cachedSchema); ok && bytes.Equal(cached.text, def.InputSchema) {
		return cached.schema
	}
	compiled := schemaOf(def.InputSchema)
	c.byTool.Store(def.Name, cachedSchema{def.InputSchema, compiled})
	return compiled
}
