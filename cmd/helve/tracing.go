package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/helve/helve"
	"github.com/helve/helve/helveotel"
)

// flushTimeout is how long the last spans may take to be sent, when the command exits.
const flushTimeout = 5 * time.Second

// startTracing exports spans if the OTEL_ variables ask for that. It returns the options for
// a registry, and a function that sends the last spans. A faulty setting is logged and turns
// tracing off, since a server without traces is better than none.
func startTracing(ctx context.Context) (options []helve.Option, flush func()) {
	if !wantsTraces() {
		return nil, func() {}
	}
	otel.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("tracing has a problem", "error", err) }))
	exporter, err := newExporter(ctx)
	if err != nil {
		slog.Error("traces are not exported", "error", err)
		return nil, func() {}
	}
	// The provider reads the sampler and the limits from the environment.
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(describeService(ctx)))
	flush = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			slog.Warn("the last spans were not exported", "error", err)
		}
	}
	return []helve.Option{helveotel.Instrument(helveotel.WithTracerProvider(provider))}, flush
}

// wantsTraces reads the standard variables that the SDK leaves to its user.
func wantsTraces() bool {
	if strings.EqualFold(otelVariable("SDK_DISABLED"), "true") {
		return false
	}
	exporters := cmp.Or(strings.ToLower(otelVariable("TRACES_EXPORTER")), "otlp")
	return strings.Contains(exporters, "otlp") && otlpSetting("ENDPOINT") != ""
}

func otelVariable(name string) string { return strings.TrimSpace(os.Getenv("OTEL_" + name)) }

// otlpSetting returns the exporter's setting for traces, or else the one for all signals.
func otlpSetting(name string) string {
	return cmp.Or(otelVariable("EXPORTER_OTLP_TRACES_"+name), otelVariable("EXPORTER_OTLP_"+name))
}

// newExporter returns the exporter for the protocol, which reads its other settings itself.
func newExporter(ctx context.Context) (sdktrace.SpanExporter, error) {
	// The SDK would send to its default address in place of one that it cannot read.
	endpoint, err := url.Parse(otlpSetting("ENDPOINT"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("the OTLP endpoint must start with http:// or https:// and a host")
	}
	switch protocol := otlpSetting("PROTOCOL"); protocol {
	case "", "http/protobuf", "http/json":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, fmt.Errorf("the OTLP protocol %q is unknown; use http/protobuf, http/json or grpc", protocol)
	}
}

// describeService names this program in its spans. The environment comes last, so it wins.
func describeService(ctx context.Context) *resource.Resource {
	own := resource.WithAttributes(attribute.String("service.name", "helve"), attribute.String("service.version", version))
	service, err := resource.New(ctx, own, resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		otel.Handle(err) // the attributes that could be read are still used
	}
	return service
}
