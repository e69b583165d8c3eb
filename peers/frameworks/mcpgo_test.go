package frameworks

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
)

// runMCPGo puts mcp-go's client and server between the model and the tools. It has no agent of its own.
func runMCPGo(ctx context.Context, url string, functions []provider.Function) (string, error) {
	shop := server.NewMCPServer("shop", "1")
	for _, f := range functions {
		shop.AddTools(ToMCPGo(f))
	}
	session := expect.Must(client.NewInProcessClient(shop))
	defer session.Close()
	expect.Must(session.Initialize(ctx, mcp.InitializeRequest{}))

	var request chatRequest
	for _, tool := range expect.Must(session.ListTools(ctx, mcp.ListToolsRequest{})).Tools {
		request.addTool(tool.Name, tool.Description, tool.InputSchema)
	}
	for {
		reply, err := request.send(ctx, url)
		if err != nil || len(reply.Calls) == 0 {
			return reply.Content, err
		}
		request.Messages = append(request.Messages, reply)
		for _, call := range reply.Calls {
			params := mcp.CallToolParams{Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)}
			result := expect.Must(session.CallTool(ctx, mcp.CallToolRequest{Params: params}))
			request.Messages = append(request.Messages, chatMessage{Role: "tool", CallID: call.ID, Content: textOf(result)})
		}
	}
}

func TestMCPGoServesHelvesTools(t *testing.T) { scenario{agent: runMCPGo, tool: helveTool}.run(t) }

func TestHelveGovernsMCPGosTools(t *testing.T) {
	handler := mcp.NewTypedToolHandler(func(ctx context.Context, _ mcp.CallToolRequest, o order) (*mcp.CallToolResult, error) {
		text, err := describe(ctx, o)
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return mcp.NewToolResultText(text), nil
	})
	tool := func(name string, risk helve.Risk) (helve.Tool, error) {
		return FromMCPGo(server.ServerTool{Tool: mcp.NewToolWithRawSchema(name, "", []byte(orderSchema)), Handler: handler}, risk)
	}
	scenario{agent: runMCPGo, tool: tool}.run(t)
}

func TestAToolBuiltWithMCPGosOptionsIsValidated(t *testing.T) {
	greet := server.ServerTool{
		Tool: mcp.NewTool("greet", mcp.WithString("name", mcp.Required())),
		Handler: func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText("Hello, " + request.GetString("name", "")), nil
		},
	}
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(expect.Must(FromMCPGo(greet, helve.R1))))
	expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: "greet", Arguments: []byte(`{"name":"Ada"}`)}).Text(), "Hello, Ada")
	expect.Contains(t, reg.Call(t.Context(), helve.Call{Name: "greet"}).Text(), "invalid_arguments")
}

func TestAHandlerOfMCPGoCanBeCalledWithoutAServer(t *testing.T) {
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(expect.Must(helveTool("quote", helve.R1))))
	handler := ToMCPGo(expect.Must(provider.Functions(t.Context(), reg))[0]).Handler

	var request mcp.CallToolRequest
	expect.Contains(t, textOf(expect.Must(handler(t.Context(), request))), "invalid_arguments", "account_id")
	request.Params.Arguments = map[string]any{"account_id": 7, "item": map[string]any{"name": "bell"}}
	expect.Equal(t, textOf(expect.Must(handler(t.Context(), request))), "7: bell")
}

func TestAResultOfMCPGoThatHasNoTextIsNotAnEmptySuccess(t *testing.T) {
	call := func(result *mcp.CallToolResult) string {
		handler := func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { return result, nil }
		reg := helve.NewRegistry()
		expect.OK(t, reg.Add(expect.Must(FromMCPGo(server.ServerTool{Tool: mcp.NewTool("ship"), Handler: handler}, helve.R1))))
		return reg.Call(t.Context(), helve.Call{Name: "ship"}).Text()
	}
	expect.Contains(t, call(server.NewInputRequestBuilder("asked").ToolResult()), "tool_error", "did not finish")
	expect.Equal(t, call(&mcp.CallToolResult{StructuredContent: map[string]int{"parcel": 7}}), `{"parcel":7}`)
}
