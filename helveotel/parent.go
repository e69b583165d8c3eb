package helveotel

import (
	"context"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/helve/helve/internal/traceparent"
)

// carriedSpan returns the span that the context's traceparent names. It is not valid if there is none.
func carriedSpan(ctx context.Context) trace.SpanContext {
	carrier := propagation.MapCarrier{traceparent.MetaKey: traceparent.From(ctx)}
	return trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), carrier))
}

// underCaller makes the caller's span the parent of the next. If the host program has begun a
// span, that one stays the parent, since the host has decided whether to trust the caller's.
func underCaller(ctx context.Context) context.Context {
	if traceparent.From(ctx) == "" || trace.SpanContextFromContext(ctx).IsValid() {
		return ctx
	}
	return trace.ContextWithRemoteSpanContext(ctx, carriedSpan(ctx))
}

// passOn has sources send the context's span as their traceparent, and the governor store it.
func passOn(ctx context.Context) context.Context {
	if !trace.SpanContextFromContext(ctx).IsValid() {
		return ctx
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return traceparent.With(ctx, carrier[traceparent.MetaKey])
}
