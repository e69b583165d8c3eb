package helveotel

import (
	"context"

	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/traceparent"
)

// storedSpanKey finds the span of one try. It has the request, since the tool may make other calls.
type storedSpanKey struct {
	in  *instruments
	req *helve.Request
}

// beginStored begins the span of a governor's try to run or undo a stored call, so that the
// tool runs inside it. The try can come days after the call, so its span is no child of the
// call's, and links to it.
func (in *instruments) beginStored(ctx context.Context, req *helve.Request) (context.Context, error) {
	var op operation
	switch traceparent.WorkFrom(ctx) {
	case traceparent.Run:
		op = runStoredTool
	case traceparent.Undo:
		op = undoTool
	default:
		return ctx, nil
	}
	ctx, span := in.start(ctx, op, req, req.Call().Name, linkToCall(ctx))
	return context.WithValue(passOn(ctx), storedSpanKey{in, req}, span), nil
}

// observeStored ends the span of a try. If none was begun, as under another gate, it makes one afterwards.
func (in *instruments) observeStored(ctx context.Context, op operation, report helve.Report) {
	name := report.Request.Call().Name
	span, wasBegun := ctx.Value(storedSpanKey{in, report.Request}).(trace.Span)
	if !wasBegun {
		_, span = in.start(ctx, op, report.Request, name, linkToCall(ctx), trace.WithTimestamp(report.Start))
	}
	end(span, report.Result)
	attrs := append(toolAttributes(op, name), errorType(report.Result)...)
	in.storedDuration.Record(ctx, report.Duration.Seconds(), metric.WithAttributes(attrs...))
}

// linkToCall links a span to that of the call which was stored, if it had one.
func linkToCall(ctx context.Context) trace.SpanStartOption {
	call := carriedSpan(ctx)
	if !call.IsValid() {
		return trace.WithLinks()
	}
	return trace.WithLinks(trace.Link{SpanContext: call})
}
