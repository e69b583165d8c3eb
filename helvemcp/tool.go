package helvemcp

import (
	"bytes"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/modelapi/dialect"
)

// Tool returns a definition as tools/list shows it. Its schemas are each a
// [json.RawMessage]. An argument whose name Claude's API refuses, such as $filter,
// is shown under an alias. A call can use either.
//
// The risk, the metadata and the flags that are set are in its _meta, each under
// "helve/" and the name that it has in a [helve.Definition]'s JSON.
func Tool(def helve.Definition) *mcp.Tool {
	tool := &mcp.Tool{
		Meta:        toolMeta(def),
		Name:        def.Name,
		Title:       def.Title,
		Description: def.Description,
		InputSchema: withoutHeaderBindings(dialect.Aliased(def.InputSchema).JSON()),
		Annotations: annotations(def),
	}
	if schema := parseOutput(def.OutputSchema).advertised(); schema != nil {
		tool.OutputSchema = json.RawMessage(schema.Append(nil))
	}
	return tool
}

// annotations claims no more than the definition does: to a client, a tool with
// none may destroy things.
func annotations(def helve.Definition) *mcp.ToolAnnotations {
	switch {
	case def.Risk != helve.Unrated:
		return &mcp.ToolAnnotations{
			ReadOnlyHint:    def.Risk.IsRead(),
			DestructiveHint: new(def.Risk >= helve.R3),
			IdempotentHint:  def.Idempotent || def.Risk.IsRead(),
		}
	case def.Idempotent:
		return &mcp.ToolAnnotations{IdempotentHint: true}
	}
	return nil
}

// withoutHeaderBindings stops a schema from asking clients to repeat arguments in
// HTTP headers. Nothing here would check that the two agree, and clients drop a
// tool whose bindings they find invalid.
func withoutHeaderBindings(schema json.RawMessage) json.RawMessage {
	const keyword = "x-mcp-header"
	if !bytes.Contains(schema, []byte(keyword)) {
		return schema
	}
	tree := jsontree.MustParse(string(schema))
	jsonschema.Walk(tree, func(s *jsontree.Value) { s.Delete(keyword) })
	return tree.Append(nil)
}
