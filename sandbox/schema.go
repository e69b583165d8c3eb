package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

const outputSchema = `{"type":"object","properties":{` +
	`"exit_code":{"type":"integer"},"stdout":{"type":"string"},"stderr":{"type":"string"},` +
	`"truncated":{"type":"boolean","description":"Some output was left out."}},` +
	`"required":["exit_code","stdout","stderr"]}`

// inputSchema returns the schema of a command's arguments. It also checks that
// parameters and placeholders match.
func inputSchema(params []Param, t template) (json.RawMessage, error) {
	properties := jsontree.NewObject()
	required := []string{}
	for _, p := range params {
		if properties.Get(p.Name) != nil {
			return nil, fmt.Errorf("the parameter %q is declared twice", p.Name)
		}
		schema, err := p.schema(t)
		if err != nil {
			return nil, fmt.Errorf("the parameter %q: %w", p.Name, err)
		}
		properties.Set(p.Name, schema)
		if schema.Get("default") == nil {
			required = append(required, p.Name)
		}
	}
	for _, w := range t {
		for _, name := range w.names {
			if properties.Get(name) == nil {
				return nil, fmt.Errorf("{%s} is not a parameter; declare it, or write {{%[1]s}} for the text itself", name)
			}
		}
	}
	return jsontree.NewObject().
		Set("type", jsontree.NewString("object")).
		Set("properties", properties).
		Set("required", jsontree.NewStrings(required...)).
		Set("additionalProperties", jsontree.NewBool(false)).
		Append(nil), nil
}

func (p Param) schema(t template) (*jsontree.Value, error) {
	schema, err := jsontree.Parse(cmp.Or(string(p.Schema), `{"type":"string"}`))
	if err != nil {
		return nil, err
	}
	types := schema.Get("type").Strings()
	itemTypes := schema.Get("items").Get("type").Strings()
	uses := func(w word) bool { return slices.Contains(w.names, p.Name) }
	embeds := func(w word) bool { return uses(w) && !w.isBare() }
	switch {
	case !schema.Is(jsontree.Object):
		return nil, errors.New("its schema must be an object")
	case !slices.ContainsFunc(t, uses):
		return nil, fmt.Errorf("it is not used; put {%s} in the command", p.Name)
	case slices.Contains(types, "object") || slices.Contains(itemTypes, "object") || slices.Contains(itemTypes, "array"):
		return nil, errors.New("it must be a string, a number, a boolean or a list of those")
	case schema.Get("default").Is(jsontree.Null):
		return nil, errors.New("null cannot be an argument; for one that may be absent, use a list whose default is []")
	case slices.Contains(types, "array") && slices.ContainsFunc(t, embeds):
		return nil, errors.New("a list must be an argument by itself")
	}
	return schema, nil
}
