package helve

import (
	"context"
	"sync/atomic"
	"time"
)

// refuse answers a call to a tool that a view does not have. The call goes no further,
// but the registry beneath still tells its observers, so that the refusal is recorded.
//
// Any toolset may lie between the view and that registry, so the view does not know it.
// The registry makes itself known when the view looks the tool up, or lists the others. For
// that one look it also shows a forbidden tool, which is blocked rather than unknown.
func refuse(ctx context.Context, view Toolset, call Call) Result {
	start := time.Now()
	var beneath atomic.Pointer[Registry]
	asking := context.WithValue(ctx, registryKey{}, &beneath)
	def, found := view.Lookup(asking, call.Name)
	var offered []string
	for _, def := range view.Definitions(asking) {
		offered = append(offered, def.Name)
	}
	result := unknownTool(call.Name, offered)
	if found && def.Risk == R5 {
		result = blocked(call.Name)
	}
	result.CallID = call.ID

	if r := beneath.Load(); r != nil {
		req := r.newRequest(nil, &call)
		req.stamp(&result)
		r.observe(ctx, Report{Request: req, Result: result, Start: start, Duration: time.Since(start), Stage: StageLookup})
	}
	return result
}

type registryKey struct{}

// announce tells a view that is refusing a call which registry lies beneath it. It reports
// whether it is such a view that asks.
func announce(ctx context.Context, r *Registry) bool {
	beneath, isRefusing := ctx.Value(registryKey{}).(*atomic.Pointer[Registry])
	if isRefusing {
		beneath.CompareAndSwap(nil, r)
	}
	return isRefusing
}
