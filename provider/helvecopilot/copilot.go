// Package helvecopilot offers a toolset to the GitHub Copilot SDK for Go, without
// importing it:
//
//	tools, err := helvecopilot.Tools[copilot.Tool](ctx, reg)
//
// A read skips Copilot's permission prompt, a return_direct tool is terminal, and
// a deferred one may be deferred. The metadata key "copilot" overrides these:
//
//	//helve:meta copilot:={"overridesBuiltInTool":true,"skipPermission":false,"isTerminal":true,"defer":"never"}
//
// Helve's own gate applies whatever Copilot skips.
package helvecopilot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/modelapi/dialect"
	"github.com/helve/helve/internal/modelapi/offer"
	"github.com/helve/helve/provider"
)

// Tool has the fields of the SDK's Tool that Helve fills in.
type Tool struct {
	Name                 string                           `json:"name"`
	Description          string                           `json:"description,omitempty"`
	Parameters           map[string]any                   `json:"parameters,omitempty"`
	OverridesBuiltInTool bool                             `json:"overridesBuiltInTool,omitempty"`
	SkipPermission       bool                             `json:"skipPermission,omitempty"`
	IsTerminal           bool                             `json:"isTerminal,omitempty"`
	Defer                string                           `json:"defer,omitempty"`
	Metadata             map[string]any                   `json:"metadata,omitempty"`
	Handler              func(Invocation) (Result, error) `json:"-"`
}

// Invocation has the fields of the SDK's ToolInvocation that Helve reads.
type Invocation struct {
	// SessionID is the call's conversation, unless an option names another.
	SessionID    string
	ToolCallID   string
	Arguments    any
	TraceContext context.Context
}

// Result has the fields of the SDK's ToolResult that Helve fills in.
type Result struct {
	TextResultForLLM    string
	BinaryResultsForLLM []BinaryResult
	ResultType          string
	Error               string
}

// BinaryResult has the fields of the SDK's ToolBinaryResult.
type BinaryResult struct{ Data, MIMEType, Type, Description string }

// Tools returns the caller's tools as values of T: the SDK's Tool, or [Tool].
// Fields are matched by name, and a T that lacks one is an error.
//
// Calls run in ctx, with its principal, so it must last as long as the session.
// A call is also canceled when the SDK cancels its TraceContext.
func Tools[T any](ctx context.Context, tools helve.Toolset, options ...provider.Option) ([]T, error) {
	convert, err := converter(reflect.TypeFor[Tool](), reflect.TypeFor[T]())
	if err != nil {
		return nil, fmt.Errorf("helve: %s does not fit the Copilot SDK's Tool: %w", reflect.TypeFor[T](), err)
	}
	o, err := offer.New(ctx, tools, offer.API{Dialect: dialect.Copilot}, options)
	if err != nil {
		return nil, err
	}
	declared := make([]T, len(o.Tools))
	for i, shown := range o.Tools {
		tool, err := declare(shown)
		if err != nil {
			return nil, fmt.Errorf(`helve: tool %q: the metadata key "copilot": %w`, shown.Name, err)
		}
		tool.Handler = func(in Invocation) (Result, error) { return handle(ctx, o, shown.Name, in) }
		declared[i] = convert(reflect.ValueOf(tool)).Interface().(T)
	}
	return declared, nil
}

func declare(shown offer.Tool) (Tool, error) {
	tool := Tool{
		Name:           shown.Name,
		Description:    shown.Description,
		Parameters:     shown.Schema.Map(),
		Metadata:       shown.Metadata,
		SkipPermission: shown.Risk.IsRead(),
		IsTerminal:     shown.ReturnDirect,
	}
	if shown.Deferred {
		tool.Defer = "auto"
	}
	data, err := json.Marshal(tool.Metadata["copilot"])
	delete(tool.Metadata, "copilot")
	if err != nil {
		return tool, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	// The pointers let the metadata overwrite only the fields that it names.
	err = decoder.Decode(&struct {
		OverridesBuiltInTool, SkipPermission, IsTerminal *bool
		Defer                                            *string
	}{&tool.OverridesBuiltInTool, &tool.SkipPermission, &tool.IsTerminal, &tool.Defer})
	if err == nil && tool.Defer != "" && tool.Defer != "auto" && tool.Defer != "never" {
		err = fmt.Errorf(`defer is "auto" or "never", not %q`, tool.Defer)
	}
	return tool, err
}

// resultTypes never has "rejected", after which Copilot may end the turn without
// letting the model read the reason.
var resultTypes = map[helve.Code]string{
	helve.CodeDenied: "denied", helve.CodeBlocked: "denied", helve.CodeApprovalRequired: "denied", helve.CodeTimeout: "timeout",
}

func handle(ctx context.Context, o *offer.Offer, name string, in Invocation) (_ Result, err error) {
	call := helve.Call{ID: in.ToolCallID, Name: name, Conversation: cmp.Or(o.Conversation, in.SessionID)}
	if in.Arguments != nil {
		if call.Arguments, err = json.Marshal(in.Arguments); err != nil {
			return Result{}, err
		}
	}
	if in.TraceContext != nil {
		var release func()
		ctx, release = follow(ctx, in.TraceContext)
		defer release()
	}
	result := o.Call(ctx, call)
	out := Result{TextResultForLLM: offer.Text(result), ResultType: "success"}
	if result.Failure != nil {
		out.ResultType = cmp.Or(resultTypes[result.Failure.Code], "failure")
		out.Error = out.TextResultForLLM
	}
	for _, c := range result.Content() {
		if len(c.Data) > 0 {
			binary := BinaryResult{Data: offer.Base64(c), MIMEType: c.MIMEType, Type: "resource", Description: cmp.Or(c.Name, c.URI)}
			if c.Kind == helve.KindImage {
				binary.Type = "image"
			}
			out.BinaryResultsForLLM = append(out.BinaryResultsForLLM, binary)
		}
	}
	return out, nil
}

// follow returns a context that has the values of both, and ends when either does.
func follow(session, trace context.Context) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(traced{session, context.WithoutCancel(trace)})
	stop := context.AfterFunc(trace, cancel)
	if trace.Err() != nil {
		cancel() // AfterFunc does so in a goroutine, by when the tool may have started
	}
	return ctx, func() {
		stop()
		cancel()
	}
}

// traced is the session's context with the span of one invocation.
type traced struct {
	context.Context
	trace context.Context
}

func (t traced) Value(key any) any {
	if value := t.trace.Value(key); value != nil {
		return value
	}
	return t.Context.Value(key)
}
