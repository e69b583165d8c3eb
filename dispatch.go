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
		e, sight := r.find(call.Name), sightFrom(ctx)
		if sight != nil {
			// Views bound this call, and not those that its tool makes.
			if ctx = withSight(ctx, nil); e != nil && !sight(e.def.clone()) {
				e = nil
			}
		}
		if req = r.newRequest(e, &call); e == nil {
			result = unknownTool(call.Name, r.offeredNames(sight))
		} else {
			req.dispatch(ctx, call.Arguments, &result)
		}
	}
	req.stamp(&result)
	if len(r.observers) > 0 {
		r.observe(ctx, Report{Request: req, Result: result, Start: start, Duration: time.Since(start), Stage: Stage(req.stage.Load())})
	} else if req.isPrivate() {
		req.frame.recycle()
	}
	return result
}

// isPrivate reports that no middleware, gate or timed-out tool can still hold the request.
func (r *Request) isPrivate() bool {
	return r.entry != nil && r.entry.def.Timeout == 0 && r.registry.timeout <= 0 && r.registry.gate == nil && len(r.registry.middleware) == 0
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
	req.registry, req.entry, req.id = r, e, call.ID
	if e == nil || call.Conversation != "" || call.IdempotencyKey != "" {
		req.call = &Call{ID: call.ID, Name: call.Name, Conversation: call.Conversation, IdempotencyKey: call.IdempotencyKey}
	}
	return req
}

func (r *Request) dispatch(ctx context.Context, arguments []byte, result *Result) {
	defer r.recover(ctx, result)
	if r.entry.def.Risk >= R5 {
		*result = blocked(r.name())
		return
	}
	r.reach(StageArguments)
	repairs, failure := r.read(arguments)
	if result.Failure = failure; failure == nil {
		r.reach(StageMiddleware)
		r.pass(ctx, r.registry.middleware, result)
	}
	result.Repairs = repairs
}

func (r *Request) reach(stage Stage) {
	if len(r.registry.observers) > 0 {
		r.stage.Store(uint32(stage))
	}
}

// pass takes the call through the remaining middleware and then the gate. It
// fills in a zero result: one is too large to hand back at every step.
func (r *Request) pass(ctx context.Context, middleware []Middleware, result *Result) {
	if len(middleware) > 0 {
		*result = middleware[0](ctx, r, func(ctx context.Context) (result Result) {
			defer r.stamp(&result)
			defer r.recover(ctx, &result)
			r.pass(ctx, middleware[1:], &result)
			return result
		})
		return
	}
	if r.entry.tool.needsPrincipal {
		if _, ok := PrincipalFrom(ctx); !ok {
			*result = noPrincipal(r.name())
			return
		}
	}
	r.reach(StageGate)
	switch {
	case r.registry.gate != nil:
		*result = r.registry.gate.Pass(ctx, r, func(ctx context.Context) (result Result) {
			r.run(ctx, &result)
			r.stamp(&result)
			return result
		})
	case r.entry.def.Risk >= R3:
		*result = approvalRequired(r)
	default:
		r.run(ctx, result)
	}
}

// stamp fills in what the registry knows about a result, whoever made it.
func (r *Request) stamp(result *Result) {
	result.CallID, result.limit = r.id, r.registry.limits.ResultBytes
	result.ReturnDirect = result.Failure == nil && (result.ReturnDirect || r.entry != nil && r.entry.def.ReturnDirect)
}

func blocked(name string) Result {
	return failed(CodeBlocked, "%s is forbidden and never runs. Do not call it again", name)
}

func noPrincipal(name string) Result {
	return failed(CodeDenied, "%s did not run: it acts for a user, and this call has no principal", name)
}
