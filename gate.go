package helve

import (
	"context"

	"github.com/helve/helve/internal/accepted"
)

// Gate decides whether, and when, a call runs. A registry has at most one. With
// none, it answers R3 and R4 calls with CodeApprovalRequired.
//
// Approval never travels in a context, so a tool that calls a tool is gated afresh.
type Gate interface {
	// Install is called once, by NewRegistry. It is the only way to get a Runner.
	Install(*Runner) Installation

	// Pass answers a call that has valid arguments and has passed all
	// middleware. It calls run to run the tool now, or returns a result of its
	// own to refuse or defer the call. It never sees a call to an R5 tool, and
	// is called concurrently.
	Pass(ctx context.Context, req *Request, run Next) Result
}

// gateContext is the context in which a gate decides about a request.
type gateContext struct {
	context.Context
	req *Request
}

func (c gateContext) Value(key any) any {
	if _, ok := key.(accepted.Key); ok {
		call := c.req.accepted()
		call.IsBefore = c.req.onBehalfOf != nil
		if c.req.entry.tool.plan != nil {
			call.Write = c.req.write()
		}
		return call
	}
	return c.Context.Value(key)
}

// Installation is what a gate adds to its registry. Every field is optional.
type Installation struct {
	// Tools are the gate's own, which no view hides.
	Tools []Tool
	// Rate returns the risk under which a tool is registered.
	Rate func(Definition) Risk
	// Hides says that the context's caller may neither see nor call a tool. It is asked for
	// every call and for each tool of a list, and must not change the definition.
	Hides func(context.Context, Definition) bool
	// Observer lets the gate record the calls that never reach it.
	Observer Observer
}

// Confirm is the simplest gate: it is asked before each R3 call, and the call
// runs if it answers true. An error counts as no answer. An R4 call needs two
// people, so it is refused without asking. Other calls run.
//
// It can show the person [Request.Preview]. If what the preview showed has moved by the time
// they answer, it is asked again.
type Confirm func(context.Context, *Request) (bool, error)

// Install adds nothing.
func (Confirm) Install(*Runner) Installation { return Installation{} }

// Pass asks before an R3 call.
func (confirm Confirm) Pass(ctx context.Context, req *Request, run Next) Result {
	if req.Risk() < R3 {
		return run(ctx)
	}
	if req.Risk() > R3 || confirm == nil {
		return approvalRequired(req)
	}
	for range maxConfirmations {
		approved, err := confirm(ctx, req)
		if look := req.look.Load(); look != nil && req.write().IsPointless(look.Before) {
			return req.noSubject(look.Before)
		}
		switch {
		case err != nil:
			req.registry.logger().ErrorContext(ctx, "helve: confirmation failed", "tool", req.name(), "error", req.Scrub(err.Error()))
			return approvalRequired(req)
		case !approved:
			return failed(CodeDenied, "the user declined this call, so %s did not run. Do not repeat it unless they ask", req.name())
		case !req.hasMoved(ctx):
			return run(ctx)
		}
	}
	return failed(CodeToolError, "%s did not run: what it acts on keeps changing", req.name())
}

// maxConfirmations is how often a person is asked about one call.
const maxConfirmations = 3

func approvalRequired(req *Request) Result {
	who := "a person's approval"
	if req.Risk() == R4 {
		who = "the approval of two people"
	}
	return failed(CodeApprovalRequired, "%s did not run: it needs %s, which cannot be had here. Tell the user; repeating the call will not help", req.name(), who)
}
