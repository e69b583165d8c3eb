package helvemcp

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAnAwkwardNameIsAliasedAndStillWorks(t *testing.T) {
	const schema = `{"type":"object","required":["$filter"],"additionalProperties":false,"properties":{
		"$filter":{"type":"string"},"a.b-c":{},"tags[]":{"type":"array","items":{"properties":{"Due>":{"type":"integer"}}}}}}`
	echo := func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }
	everyWay(t, func(t *testing.T, serve way, revision string) {
		reg := registry(t, expect.Must(helve.New(helve.Definition{Name: "find", InputSchema: []byte(schema)}, echo)))
		c := connect(t, serve(t, reg), revision)
		listed := expect.Text(expect.Must(c.ListTools(t.Context(), nil)).Tools[0].InputSchema)
		expect.Contains(t, listed, `"filter":{`, `"tags":{`, `"Due":{`, `"a.b-c":{`, `"required":["filter"]`)

		find := func(arguments string) string {
			return c.call(&mcp.CallToolParams{Name: "find", Arguments: json.RawMessage(arguments)}).Content[0].(*mcp.TextContent).Text
		}
		const own = `{"$filter":"x","tags[]":[{"Due>":9007199254740993}]}`
		for _, arguments := range []string{own, `{"filter":"x","tags":[{"Due":9007199254740993}]}`, `{"filter":"x","tags[]":[{"Due":9007199254740993}]}`} {
			expect.Equal(t, find(arguments), own)
		}
		expect.Contains(t, find(`{"filter":"x","tags":[{"Due":"soon"}]}`), "did not run", "/tags/0/Due:")
		expect.Contains(t, find(`{"filter":"x","$filter":"y"}`), "did not run")

		expect.OK(t, reg.Replace([]string{"find"}, expect.Must(helve.New(helve.Definition{Name: "find", InputSchema: []byte(`{"type":"object"}`)}, echo))))
		expect.Equal(t, find(`{"filter":"x"}`), `{"filter":"x"}`)
	})
}
