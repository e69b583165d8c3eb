package helvemcp

import (
	"cmp"
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

func (o *outlet) call(wire context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, done, err := o.scope(wire, req.Extra)
	if err != nil {
		return nil, err
	}
	defer done()

	call := helve.Call{Name: req.Params.Name, Arguments: req.Params.Arguments}
	call.Conversation, call.IdempotencyKey = o.callKeys(ctx, req)
	// Asked first, because a tool can be removed while it runs.
	output := o.outputs.get(ctx, o.tools, call.Name)

	var result helve.Result
	if token := req.Params.GetProgressToken(); token == nil {
		result = o.tools.Call(ctx, call)
	} else {
		result = follow(helve.Events(ctx, o.tools, call), func(progress *mcp.ProgressNotificationParams) {
			progress.ProgressToken = token
			// Only the SDK's own context leads back to this request's stream. A
			// report that is lost is no reason to stop the tool.
			_ = req.Session.NotifyProgress(wire, progress)
		})
	}
	if result.Failure != nil && result.Failure.Code == helve.CodeUnknownTool {
		return nil, unknownTool{o, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: result.Failure.Message}}
	}

	var answer mcp.CallToolResult
	if req.ProtocolVersion() >= sessionlessRevision {
		answer = completeResult()
	}
	answer.Meta = resultMeta(result)
	answer.IsError = result.Failure != nil
	for _, part := range result.Content() {
		answer.Content = append(answer.Content, content(part))
	}
	if structured := output.structured(result); structured != nil {
		answer.StructuredContent = structured
	}
	return &answer, nil
}

// completeResult returns an empty result of the type "complete". The SDK sets that
// unexported field only for a tool that it holds, or when it decodes a result.
var completeResult = sync.OnceValue(func() (result mcp.CallToolResult) {
	if err := result.UnmarshalJSON([]byte(`{"resultType":"complete"}`)); err != nil {
		panic(err)
	}
	result.Content = nil
	return result
})

// unknownTool is the error for a tool that one outlet's toolset does not have for this
// caller. Another outlet on the same server may still have it.
type unknownTool struct {
	to      *outlet
	refusal *jsonrpc.Error
}

func (u unknownTool) Error() string { return u.refusal.Message }
func (u unknownTool) Unwrap() error { return u.refusal }

func content(part helve.Content) mcp.Content {
	switch part.Kind {
	case helve.KindImage:
		return &mcp.ImageContent{Data: part.Data, MIMEType: part.MIMEType}
	case helve.KindAudio:
		return &mcp.AudioContent{Data: part.Data, MIMEType: part.MIMEType}
	case helve.KindLink:
		return &mcp.ResourceLink{URI: part.URI, Name: cmp.Or(part.Name, part.URI), MIMEType: part.MIMEType}
	case helve.KindResource:
		// A resource has text or a blob, never both or neither, and the SDK omits empty text.
		resource := &mcp.ResourceContents{URI: part.URI, MIMEType: part.MIMEType, Text: part.Text}
		if part.Text == "" {
			resource.Blob = append([]byte{}, part.Data...)
		}
		return &mcp.EmbeddedResource{Resource: resource}
	}
	return &mcp.TextContent{Text: part.String()}
}
