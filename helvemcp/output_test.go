package helvemcp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestStructuredContentIsAnObjectThatMatchesItsSchema(t *testing.T) {
	const (
		nullable = `{"type":["object","null"],"properties":{"n":{"type":"integer"},"next":{"$ref":"#"}},"required":["n"]}`
		nested   = `{"type":"array","items":{"anyOf":[{"$ref":"#"},{"$ref":"#/$defs/n"}]},"$defs":{"n":{"type":"integer"}}}`
	)
	for _, test := range []struct{ name, schema, result, want, refused string }{
		{"an object", `{"type":"object","properties":{"n":true,"m":false}}`, `{"n":1}`, `{"n":1}`, `{"m":1}`},
		{"null for an object", nullable, `null`, `{}`, `{"n":"1"}`},
		{"null inside an object", nullable, `{"n":1,"next":null}`, `{"n":1,"next":null}`, `{"next":1}`},
		{"null that {} cannot stand for", `{"type":["object","null"],"minProperties":1}`, `null`, `{"result":null}`, `{"result":{}}`},
		{"a number", `{"type":"integer"}`, `7`, `{"result":7}`, `{}`},
		{"anything", `true`, `{"n":1}`, `{"result":{"n":1}}`, `{}`},
		{"references to the root and its definitions", nested, `[1,[2]]`, `{"result":[1,[2]]}`, `{"result":[{"result":[]}]}`},
		{"references under an id", `{"$id":"urn:n",` + nested[1:], `[1,[2]]`, `{"result":[1,[2]]}`, `{"result":["1"]}`},
		{"draft-07", `{"$schema":"http://json-schema.org/draft-07/schema#","type":"array","items":[{"type":"integer"},{"$ref":"#/items/0"}]}`,
			`[1,2]`, `{"result":[1,2]}`, `{"result":[1,"2"]}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			tool := expect.Must(helve.New(helve.Definition{Name: "n", OutputSchema: json.RawMessage(test.schema)}, returning(json.RawMessage(test.result))))
			c := connect(t, viaStream(t, registry(t, tool)), sessionRevision)
			result := c.call(&mcp.CallToolParams{Name: "n"})
			expect.JSON(t, result.StructuredContent, test.want)
			expect.Equal(t, result.Content[0].(*mcp.TextContent).Text, test.result)

			advertised := expect.Must(c.ListTools(t.Context(), nil)).Tools[0].OutputSchema.(map[string]any)
			expect.Equal(t, advertised["type"], "object")
			expect.Lacks(t, expect.Text(advertised), ":true", ":false")
			compiler := jsonschema.NewCompiler()
			expect.OK(t, compiler.AddResource("urn:output", advertised))
			schema := expect.Must(compiler.Compile("urn:output"))
			expect.OK(t, schema.Validate(result.StructuredContent))
			expect.Error(t, schema.Validate(expect.Must(jsonschema.UnmarshalJSON(strings.NewReader(test.refused)))))
		})
	}
}

func TestAStringIsStructuredOnlyIfASchemaPromisesIt(t *testing.T) {
	for schema, want := range map[string]string{``: `null`, `{"type":"string"}`: `{"result":"a \"b\""}`} {
		tool := expect.Must(helve.New(helve.Definition{Name: "n", OutputSchema: json.RawMessage(schema)}, returning(`a "b"`)))
		result := connect(t, viaStream(t, registry(t, tool)), sessionRevision).call(&mcp.CallToolParams{Name: "n"})
		expect.JSON(t, result.StructuredContent, want)
	}
}
