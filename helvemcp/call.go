package helvemcp

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/traceparent"
)

// incoming is a tools/call, whether the SDK or the direct path has read it.
type incoming struct {
	call          helve.Call
	isSessionless bool // its revision is 2026-07-28 or later
	progressToken any
	// capabilities returns what the client has declared. It is nil if the client cannot be asked anything.
	capabilities func() *mcp.ClientCapabilities

	// state and responses are set when a client repeats a call with the answer to a question.
	state     string
	responses mcp.InputResponseMap

	// peer sends on this request's stream, given the context wire.
	peer peer
	wire context.Context
}

// peer is what can be sent to a client before the response to its call. An [mcp.ServerSession] is one.
type peer interface {
	NotifyProgress(context.Context, *mcp.ProgressNotificationParams) error
	Elicit(context.Context, *mcp.ElicitParams) (*mcp.ElicitResult, error)
	NotifyElicitationComplete(context.Context, *mcp.ElicitationCompleteParams) error
}

// call answers a call that the SDK has read.
func (o *outlet) call(wire context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	in := incoming{
		call:          helve.Call{Name: req.Params.Name, Arguments: req.Params.Arguments},
		isSessionless: req.ProtocolVersion() >= sessionlessRevision,
		progressToken: req.Params.GetProgressToken(),
		capabilities:  req.ClientCapabilities,
		state:         req.Params.RequestState,
		responses:     req.Params.InputResponses,
		peer:          req.Session,
		wire:          wire,
	}
	if x := exchangeOf(req.Extra); x != nil && !x.takesEvents && !in.isSessionless {
		in.capabilities = nil
	}
	ctx, done, err := o.scope(wire, req.Extra)
	if err != nil {
		return nil, err
	}
	defer done()

	keys := o.callKeys
	if keys == nil {
		keys = keysFromMeta
	}
	in.call.Conversation, in.call.IdempotencyKey = keys(ctx, req)
	parent, _ := req.Params.Meta[traceparent.MetaKey].(string)
	return o.run(traceparent.With(ctx, parent), &in)
}

// run answers a call. If that waits for a person, it asks the client where it can.
func (o *outlet) run(ctx context.Context, in *incoming) (*mcp.CallToolResult, error) {
	// Asked first, because a tool can be removed while it runs.
	tool := o.cache.called(ctx, o.tools, in.call.Name)
	output := tool.output()
	if in.state != "" && o.isGoverned {
		result, err := o.resume(ctx, in)
		if err != nil {
			return nil, err
		}
		return in.answer(result, output), nil
	}

	in.call.Arguments = tool.aliases().restore(in.call.Arguments)
	result := o.callTool(ctx, in)
	result.Failure = tool.aliases().show(result.Failure)
	if result.Failure != nil && result.Failure.Code == helve.CodeUnknownTool {
		return nil, unknownTool{o, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: result.Failure.Message}}
	}
	prompt := o.promptFor(ctx, in, result)
	switch {
	case prompt == nil:
	case in.isSessionless:
		return prompt.inputRequired(), nil
	default:
		if latest, found := o.ask(ctx, in, prompt); found {
			result = latest
		}
	}
	return in.answer(result, output), nil
}

func (o *outlet) callTool(ctx context.Context, in *incoming) helve.Result {
	if in.progressToken == nil {
		return o.tools.Call(ctx, in.call)
	}
	return follow(helve.Events(ctx, o.tools, in.call), func(progress *mcp.ProgressNotificationParams) {
		progress.ProgressToken = in.progressToken
		// A report that is lost is no reason to stop the tool.
		_ = in.peer.NotifyProgress(in.wire, progress)
	})
}

// answer returns a result in MCP's form.
func (in *incoming) answer(result helve.Result, output output) *mcp.CallToolResult {
	var answer mcp.CallToolResult
	if in.isSessionless {
		answer = completeResult()
	}
	beside := accepted.BesideOf(result)
	answer.Meta = resultMeta(result, beside.Meta)
	answer.IsError = result.Failure != nil
	for _, part := range result.Content() {
		answer.Content = append(answer.Content, content(part))
	}
	if structured := output.structured(result, beside.Structured); structured != nil {
		answer.StructuredContent = structured
	}
	return &answer
}

// These return an empty result of each type. The SDK sets that unexported field only for
// a tool that it holds, or when it decodes a result.
var (
	completeResult      = resultOfType("complete")
	inputRequiredResult = resultOfType("input_required")
)

func resultOfType(name string) func() mcp.CallToolResult {
	return sync.OnceValue(func() (result mcp.CallToolResult) {
		if err := result.UnmarshalJSON([]byte(`{"resultType":"` + name + `"}`)); err != nil {
			panic(err)
		}
		result.Content = nil
		return result
	})
}

// unknownTool is the error for a tool that one outlet's toolset does not have for this
// caller. Another outlet on the same server may still have it.
type unknownTool struct {
	to      *outlet
	refusal *jsonrpc.Error
}

func (u unknownTool) Error() string { return u.refusal.Message }
func (u unknownTool) Unwrap() error { return u.refusal }
