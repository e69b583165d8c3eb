package helve

import (
	"context"
	"time"
)

// Call answers a call: it looks the tool up, reads the arguments, and passes
// middleware and the gate to the tool. It always returns a result.
func (r *Registry) Call(ctx context.Context, call Call) (result Result) {
	var start time.Time
	if len(r.observers) > 0 {
		start = time.Now()
	}
	var req *Request
	if refused := call.refusal; refused != nil {
		req, result = r.newRequest(nil, &refused.call), refused.result
	} else {
		req = r.newRequest(r.find(call.Name), &call)
		req.dispatch(ctx, call.Arguments, &result)
	}
	req.stamp(&result)
	if len(r.observers) > 0 {
		r.observe(ctx, Report{Request: req, Result: result, Start: start, Duration: time.Since(start), Stage: Stage(req.stage.Load())})
	}
	return result
}

func (r *Registry) observe(ctx context.Context, report Report) {
	for _, observer := range r.observers {
		report.Request.guarded(ctx, func() Result {
			observer(ctx, report)
			return Result{}
		})
	}
}

func (r *Registry) newRequest(e *entry, call *Call) *Request {
	var req *Request
	if e == nil {
		req = new(Request)
	} else {
		frame := e.tool.newFrame()
		req = frame.request()
		req.frame = frame
	}
	req.registry, req.entry = r, e
	req.call = Call{ID: call.ID, Name: call.Name, Conversation: call.Conversation, IdempotencyKey: call.IdempotencyKey}
	return req
}

func (r *Request) dispatch(ctx context.Context, arguments []byte, result *Result) {
	defer r.recover(ctx, result)
	switch {
	case r.entry == nil:
		*result = unknownTool(r.call.Name, r.registry.offeredNames())
		return
	case r.entry.def.Risk >= R5:
		*result = blocked(r.call.Name)
		return
	}
	r.reach(StageArguments)
	repairs, failure := r.read(arguments)
	if result.Failure = failure; failure == nil {
		r.reach(StageMiddleware)
		*result = r.pass(ctx, r.registry.middleware)
	}
	result.Repairs = repairs
}

func (r *Request) reach(stage Stage) {
	if len(r.registry.observers) > 0 {
		r.stage.Store(uint32(stage))
	}
}

// pass takes the call through the remaining middleware and then the gate.
func (r *Request) pass(ctx context.Context, middleware []Middleware) Result {
	if len(middleware) > 0 {
		return middleware[0](ctx, r, func(ctx context.Context) (result Result) {
			defer r.stamp(&result)
			defer r.recover(ctx, &result)
			return r.pass(ctx, middleware[1:])
		})
	}
	if r.entry.tool.needsPrincipal {
		if _, ok := PrincipalFrom(ctx); !ok {
			return noPrincipal(r.call.Name)
		}
	}
	r.reach(StageGate)
	switch {
	case r.registry.gate != nil:
		return r.registry.gate.Pass(ctx, r, func(ctx context.Context) (result Result) {
			defer r.stamp(&result)
			return r.run(ctx)
		})
	case r.entry.def.Risk >= R3:
		return approvalRequired(r)
	}
	return r.run(ctx)
}

// stamp fills in what the registry knows about a result, whoever made it.
func (r *Request) stamp(result *Result) {
	result.CallID, result.limit = r.call.ID, r.registry.limits.ResultBytes
	result.ReturnDirect = result.Failure == nil && (result.ReturnDirect || r.entry != nil && r.entry.def.ReturnDirect)
}

func blocked(name string) Result {
	return failed(CodeBlocked, "%s is forbidden and never runs. Do not call it again", name)
}

func noPrincipal(name string) Result {
	return failed(CodeDenied, "%s did not run: it acts for a user, and this call has no principal", name)
}
