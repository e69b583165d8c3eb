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
	e := r.find(call.Name)
	visible := r.visibility(ctx)
	if visible != nil {
		// Views bound this call, and not those that its tool makes.
		ctx = withVisibility(ctx, nil)
		if e != nil && !visible(&e.def) {
			e = nil
		}
	}
	req := r.newRequest(e, &call)
	if visible != nil {
		req.visible = new(visible)
	}
	if e == nil {
		result = unknownTool(call.Name, r.offeredNames(visible))
	} else {
		req.dispatch(ctx, call.Arguments, &result)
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
	if r.entry == nil || r.entry.def.Timeout > 0 || r.registry.timeout > 0 {
		return false
	}
	return r.registry.gate == nil && len(r.registry.middleware) == 0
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
	name := call.Name
	if e == nil {
		req = new(Request)
	} else {
		name = e.def.Name // also if it was called by its former name
		frame := e.tool.newFrame()
		req = frame.request()
		req.frame = frame
	}
	req.registry = r
	req.entry = e
	req.id = call.ID
	if e == nil || call.Conversation != "" || call.IdempotencyKey != "" {
		req.call = &Call{ID: call.ID, Name: name, Conversation: call.Conversation, IdempotencyKey: call.IdempotencyKey}
	}
	return req
}

// dispatch reads the arguments and, if they are accepted, passes the call on.
func (r *Request) dispatch(ctx context.Context, arguments []byte, result *Result) {
	defer r.recover(ctx, result)
	if r.entry.def.Risk >= R5 {
		*result = blocked(r.name())
		return
	}
	r.reach(StageArguments)
	repairs, failure := r.read(arguments)
	result.Failure = failure
	if failure == nil {
		r.reach(StageMiddleware)
		r.pass(ctx, r.middleware(), result)
	}
	result.Repairs = repairs
}

// middleware returns what the call must pass. The read of a write's subject passes it only
// if the write is passing it too, since a stored call has none of the values that it may need.
func (r *Request) middleware() []Middleware {
	if r.onBehalfOf != nil && r.onBehalfOf.storedFor != nil {
		return nil
	}
	return r.registry.middleware
}

// reach notes how far the call has come, for observers.
func (r *Request) reach(stage Stage) {
	if len(r.registry.observers) > 0 {
		r.stage.Store(uint32(stage))
	}
}

// pass takes the call through the remaining middleware and then the gate. It
// writes to result, because returning so large a struct from every step is slow.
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
		*result = r.registry.gate.Pass(gateContext{ctx, r}, r, func(ctx context.Context) (result Result) {
			r.run(ctx, &result)
			r.present(&result)
			r.stamp(&result)
			return result
		})
	case r.entry.def.Risk >= R3:
		*result = approvalRequired(r)
	default:
		r.run(ctx, result)
		r.present(result)
	}
}

// stamp fills in what the registry knows about a result, whoever made it.
func (r *Request) stamp(result *Result) {
	result.CallID = r.id
	result.limit = r.registry.limits.ResultBytes
	result.ReturnDirect = result.Failure == nil && (result.ReturnDirect || r.entry != nil && r.entry.def.ReturnDirect)
}

func blocked(name string) Result {
	return failed(CodeBlocked, "%s is forbidden and never runs. Do not call it again", name)
}

func noPrincipal(name string) Result {
	return failed(CodeDenied, "%s did not run: it acts for a user, and this call has no principal", name)
}
