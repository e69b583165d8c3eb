// Package helveotel reports calls to OpenTelemetry, under its conventions for
// generative AI:
//
//	reg := helve.NewRegistry(helveotel.Instrument())
//
// Each call gets a span named "execute_tool NAME", refused calls included, and a
// point in the histogram gen_ai.execute_tool.duration. A failure's code is the
// attribute error.type. The counter helve.tool.repairs counts repaired arguments.
//
// A try to run or undo a stored call is not a new call. It gets a span named
// "run_stored_tool NAME" or "undo_tool NAME", and a point in the histogram
// helve.stored_call.duration. Under package govern that span links to the call's,
// whichever process made the call.
//
// A call's span is a child of the span in its context. Without one, it is a child of
// the traceparent that the caller sent to the gateway or in MCP's _meta. HTTP services
// and plugins get the span as their traceparent.
package helveotel

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/trace"

	"github.com/helve/helve"
)

const scope = "github.com/helve/helve/helveotel"

// operation is a value of the attribute gen_ai.operation.name.
type operation string

const (
	executeTool   operation = "execute_tool"
	runStoredTool operation = "run_stored_tool"
	undoTool      operation = "undo_tool"
)

// Option configures [Instrument].
type Option func(*instruments)

// WithTracerProvider replaces the global tracer provider.
func WithTracerProvider(p trace.TracerProvider) Option {
	return func(in *instruments) { in.tracer = p.Tracer(scope) }
}

// WithMeterProvider replaces the global meter provider.
func WithMeterProvider(p metric.MeterProvider) Option {
	return func(in *instruments) { in.meter = p.Meter(scope) }
}

// WithArguments puts each call's arguments on its span, with secrets masked.
// They may hold personal data, so they are left out by default.
func WithArguments() Option { return func(in *instruments) { in.arguments = true } }

type instruments struct {
	tracer    trace.Tracer
	meter     metric.Meter
	arguments bool

	duration       metric.Float64Histogram
	storedDuration metric.Float64Histogram
	repairs        metric.Int64Counter
}

// Instrument returns the registry option that reports calls. Give it before any
// middleware, so that the span covers that too.
func Instrument(options ...Option) helve.Option {
	in := &instruments{tracer: otel.Tracer(scope), meter: otel.Meter(scope)}
	for _, option := range options {
		option(in)
	}
	buckets := metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92)
	var durationErr, storedErr, repairsErr error
	in.duration, durationErr = in.meter.Float64Histogram("gen_ai.execute_tool.duration",
		metric.WithUnit("s"), metric.WithDescription("How long a tool call took."), buckets)
	in.storedDuration, storedErr = in.meter.Float64Histogram("helve.stored_call.duration",
		metric.WithUnit("s"), metric.WithDescription("How long a try to run or undo a stored call took."), buckets)
	in.repairs, repairsErr = in.meter.Int64Counter("helve.tool.repairs",
		metric.WithUnit("{repair}"), metric.WithDescription("Slips that were mended in the arguments of calls."))
	if err := errors.Join(durationErr, storedErr, repairsErr); err != nil {
		otel.Handle(err)
	}
	return helve.WithOptions(helve.WithMiddleware(in.trace), helve.WithStoredContext(in.beginStored), helve.WithObserver(in.observe))
}

func (in *instruments) trace(ctx context.Context, req *helve.Request, next helve.Next) helve.Result {
	ctx, span := in.start(underCaller(ctx), executeTool, req, req.Call().Name)
	result := next(passOn(ctx))
	end(span, result)
	return result
}

func (in *instruments) observe(ctx context.Context, report helve.Report) {
	switch report.Stage {
	case helve.StageStoredRun:
		in.observeStored(ctx, runStoredTool, report)
	case helve.StageUndo:
		in.observeStored(ctx, undoTool, report)
	default:
		in.observeCall(ctx, report)
	}
}

func (in *instruments) observeCall(ctx context.Context, report helve.Report) {
	name := report.Request.Call().Name
	if failure := report.Result.Failure; failure != nil && failure.Code == helve.CodeUnknownTool {
		name = "_OTHER" // a model can make up any number of names, and each would be a new series
	}
	// A call that was refused before the middleware has no span yet.
	if report.Stage < helve.StageMiddleware {
		_, span := in.start(underCaller(ctx), executeTool, report.Request, name, trace.WithTimestamp(report.Start))
		end(span, report.Result)
	}
	attrs := toolAttributes(executeTool, name)
	if n := len(report.Result.Repairs); n > 0 {
		in.repairs.Add(ctx, int64(n), metric.WithAttributes(attrs...))
	}
	attrs = append(attrs, errorType(report.Result)...)
	in.duration.Record(ctx, report.Duration.Seconds(), metric.WithAttributes(attrs...))
}

func (in *instruments) start(ctx context.Context, op operation, req *helve.Request, name string, options ...trace.SpanStartOption) (context.Context, trace.Span) {
	options = append(options, trace.WithAttributes(toolAttributes(op, name)...))
	ctx, span := in.tracer.Start(ctx, string(op)+" "+name, options...)
	if !span.IsRecording() {
		return ctx, span
	}
	set := func(key, value string) {
		if value != "" {
			span.SetAttributes(attribute.String(key, fmt.Sprintf("%.10000s", value)))
		}
	}
	set("gen_ai.tool.call.id", req.Call().ID)
	set("gen_ai.conversation.id", req.Call().Conversation)
	set("gen_ai.tool.description", req.Definition().Description)
	set("helve.tool.risk", req.Risk().String())
	if in.arguments {
		set("gen_ai.tool.call.arguments", string(req.MaskedArguments()))
	}
	return ctx, span
}

func end(span trace.Span, result helve.Result) {
	if result.Operation != "" {
		span.SetAttributes(attribute.String("helve.operation.id", result.Operation))
	}
	if failure := errorType(result); failure != nil {
		span.SetAttributes(failure...)
		span.SetStatus(codes.Error, string(result.Failure.Code))
	}
	span.End()
}

func toolAttributes(op operation, name string) []attribute.KeyValue {
	return []attribute.KeyValue{
		attribute.String("gen_ai.operation.name", string(op)),
		attribute.String("gen_ai.tool.name", name),
		attribute.String("gen_ai.tool.type", "function"),
	}
}

// errorType is empty for a success, and for a call that waits, which is no error.
func errorType(result helve.Result) []attribute.KeyValue {
	if result.Failure == nil || result.Failure.Code == helve.CodePending {
		return nil
	}
	return []attribute.KeyValue{attribute.String("error.type", string(result.Failure.Code))}
}
