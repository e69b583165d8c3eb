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
// The registry makes itself known while the view lists its tools for a suggestion.
func refuse(ctx context.Context, view Toolset, call Call) Result {
	start := time.Now()
	var beneath atomic.Pointer[Registry]
	var offered []string
	for _, def := range view.Definitions(context.WithValue(ctx, registryKey{}, &beneath)) {
		offered = append(offered, def.Name)
	}
	result := unknownTool(call.Name, offered)
	result.CallID = call.ID

	if r := beneath.Load(); r != nil {
		req := r.newRequest(nil, &call)
		req.stamp(&result)
		r.observe(ctx, Report{Request: req, Result: result, Start: start, Duration: time.Since(start), Stage: StageLookup})
	}
	return result
}

type registryKey struct{}

// announce tells a view that is refusing a call which registry lies beneath it.
func announce(ctx context.Context, r *Registry) {
	if beneath, ok := ctx.Value(registryKey{}).(*atomic.Pointer[Registry]); ok {
		beneath.CompareAndSwap(nil, r)
	}
}
