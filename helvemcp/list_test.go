package helvemcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestListsArePrivateToTheCallerAndInPriorityOrder(t *testing.T) {
	tools := owned{registry(t, ranked("all_a", 2), ranked("ann_z", 9), ranked("bob_b", 10), ranked("all_m", 5))}
	everyWay(t, func(t *testing.T, serve way, revision string) {
		c := connect(t, serve(t, tools, as("ann")), revision)
		expect.Equal(t, c.names(), "ann_z all_m all_a")
		expect.Equal(t, expect.Must(c.ListTools(t.Context(), nil)).CacheScope, "private")
		_, err := c.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: "page 2"})
		expect.Equal(t, wireError(t, err).Code, jsonrpc.CodeInvalidParams)
	})
}

func TestClientsHearOfEveryChange(t *testing.T) {
	everyWay(t, func(t *testing.T, serve way, revision string) {
		reg := helve.NewRegistry()
		c := connect(t, serve(t, reg), revision)
		expect.Equal(t, c.InitializeResult().Capabilities.Tools, &mcp.ToolCapabilities{ListChanged: true})
		expect.Equal(t, c.names(), "")

		expect.OK(t, reg.Add(ranked("a", 5), ranked("b", 5)))
		<-c.changed
		expect.Equal(t, c.text("a"), "a")
		expect.OK(t, reg.Replace([]string{"b"}, ranked("b", 9)))
		<-c.changed
		expect.Equal(t, c.names(), "b a")
		reg.Remove("a")
		<-c.changed
		expect.Equal(t, c.names(), "b")
		expect.Equal(t, c.refusal("a").Code, jsonrpc.CodeInvalidParams)
	})
}

func TestPagesAreFullAndSurviveChanges(t *testing.T) {
	reg := registry(t, ranked("all_a", 9), ranked("all_b", 8), ranked("all_c", 7), ranked("all_d", 6))
	for i := range 5 {
		expect.OK(t, reg.Add(ranked(fmt.Sprint("bob_", i), 10)))
	}
	server := newServer(&mcp.ServerOptions{PageSize: 2})
	addOwn(server, "own")
	expect.OK(t, Register(server, owned{reg}, WithContext(t.Context())))
	c := connect(t, inMemory(t, server), sessionlessRevision)

	var pages []string
	for cursor := ""; cursor != "" || pages == nil; reg.Remove("all_a", "all_b") {
		page := expect.Must(c.ListTools(t.Context(), &mcp.ListToolsParams{Cursor: cursor}))
		var names []string
		for _, tool := range page.Tools {
			names = append(names, tool.Name)
		}
		pages, cursor = append(pages, strings.Join(names, " ")), page.NextCursor
	}
	expect.Equal(t, pages, []string{"all_a all_b", "all_c all_d", "own"})
}

func TestEveryToolOfTheCorpusIsListed(t *testing.T) {
	reg := corpus.Registry(t, corpus.Definitions(t))
	var want []string
	for _, def := range reg.Definitions(t.Context()) {
		want = append(want, def.Name)
	}
	expect.Equal(t, len(want), 587)
	everyWay(t, func(t *testing.T, serve way, revision string) {
		expect.Equal(t, connect(t, serve(t, reg), revision).names(), strings.Join(want, " "))
	})
}

func TestRiskBecomesAnnotations(t *testing.T) {
	for _, test := range []struct {
		def  helve.Definition
		want string
	}{
		{helve.Definition{}, `null`},
		{helve.Definition{Idempotent: true}, `{"readOnlyHint":false,"idempotentHint":true}`},
		{helve.Definition{Risk: helve.R1}, `{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true}`},
		{helve.Definition{Risk: helve.R2}, `{"readOnlyHint":false,"destructiveHint":false,"idempotentHint":false}`},
		{helve.Definition{Risk: helve.R3, Idempotent: true}, `{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":true}`},
	} {
		expect.JSON(t, Tool(test.def).Annotations, test.want)
	}
}

func TestADefinitionCanBeReadBackFromMeta(t *testing.T) {
	want := helve.Definition{
		Risk: helve.R4, Metadata: helve.Metadata{"owner id": json.Number("9007199254740993"), "priority": 8},
		ReturnDirect: true, Idempotent: true, Deferred: true, Background: true, Experimental: true, LeaveDefaults: true, Undoable: true, Builtin: true,
	}
	var got helve.Definition
	expect.OK(t, json.Unmarshal([]byte(strings.ReplaceAll(expect.Text(Tool(want).Meta), metaPrefix, "")), &got))
	expect.Equal(t, got, want)
	expect.Lacks(t, expect.Text(Tool(helve.Definition{Target: "http://backend"})), "backend", "_meta")
}

func TestInputSchemasAreOnesThatClientsTake(t *testing.T) {
	for _, test := range []struct{ name, schema, want string }{
		{"no properties", `{"type":"object","additionalProperties":false}`, `{"type":"object","properties":{},"additionalProperties":false}`},
		{"a header binding", `{"type":"object","properties":{"x-mcp-header":{"type":"number","x-mcp-header":"a b"}}}`,
			`{"type":"object","properties":{"x-mcp-header":{"type":"number"}}}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			tool := expect.Must(helve.New(helve.Definition{Name: "n", InputSchema: json.RawMessage(test.schema)}, returning("")))
			c := connect(t, viaRegister(t, registry(t, tool)), sessionlessRevision)
			expect.JSON(t, expect.Must(c.ListTools(t.Context(), nil)).Tools[0].InputSchema, test.want)
		})
	}
}
