package frameworks

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/helve/helve"
	"github.com/helve/helve/provider"
)

// ToMCPGo returns a function as a tool of an mcp-go server.
func ToMCPGo(f provider.Function) server.ServerTool {
	tool := mcp.NewToolWithRawSchema(f.Name, f.Description, f.InputSchema)
	tool.Annotations.ReadOnlyHint = new(f.Risk.IsRead())
	handler := func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments, err := json.Marshal(request.GetRawArguments())
		if err != nil {
			return nil, err
		}
		result := f.Call(ctx, "", string(arguments))
		answer := mcp.NewToolResultText(result.Text())
		answer.IsError = result.Failure != nil && result.Failure.Code != helve.CodePending
		return answer, nil
	}
	return server.ServerTool{Tool: tool, Handler: handler}
}

// FromMCPGo makes a Helve tool of one of an mcp-go server's.
func FromMCPGo(t server.ServerTool, risk helve.Risk) (_ helve.Tool, err error) {
	def := helve.Definition{Name: provider.ToolName(t.Tool.Name), Description: t.Tool.Description, InputSchema: t.Tool.RawInputSchema, Risk: risk}
	if def.InputSchema == nil {
		def.InputSchema, err = json.Marshal(t.Tool.InputSchema)
	}
	if err != nil {
		return helve.Tool{}, err
	}
	return helve.New(def, func(ctx context.Context, arguments json.RawMessage) (any, error) {
		params := mcp.CallToolParams{Name: t.Tool.Name, RawArguments: arguments}
		if err := json.Unmarshal(arguments, &params.Arguments); err != nil {
			return nil, err
		}
		result, err := t.Handler(ctx, mcp.CallToolRequest{Params: params})
		switch {
		case err != nil:
			return nil, err
		case result.NeedsInput():
			return nil, errors.New("the tool did not finish: it asked for input, which cannot be given here")
		case result.IsError:
			return nil, errors.New(textOf(result))
		case textOf(result) == "" && result.StructuredContent != nil:
			return result.StructuredContent, nil
		}
		return textOf(result), nil
	})
}

func textOf(result *mcp.CallToolResult) string {
	var lines []string
	for _, content := range result.Content {
		if text, ok := mcp.AsTextContent(content); ok {
			lines = append(lines, text.Text)
		}
	}
	return strings.Join(lines, "\n")
}
