package otel

import (
	"context"
	"fmt"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/helve/helve"
	"github.com/helve/helve/helveotel"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestEveryCallGetsOneSpanAndOnePoint(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	reader := metric.NewManualReader()
	reg := helve.NewRegistry(helveotel.Instrument(helveotel.WithArguments(),
		helveotel.WithTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))),
		helveotel.WithMeterProvider(metric.NewMeterProvider(metric.WithReader(reader)))))
	type login struct {
		PIN string `json:"pin" helve:"secret"`
	}
	expect.OK(t, reg.Add(expect.Must(helve.Func(helve.Definition{Name: "login"}, func(ctx context.Context, _ login) (string, error) {
		return trace.SpanContextFromContext(ctx).SpanID().String(), nil
	}))))
	inside := reg.Call(t.Context(), helve.Call{ID: "c1", Name: "login", Arguments: []byte(`{"pin":4711}`)}).Text()
	reg.Call(t.Context(), helve.Call{Name: "login"})
	reg.Call(t.Context(), helve.Call{Name: "made_up"})

	var got []string
	for _, span := range spans.Ended() {
		attrs := attribute.NewSet(span.Attributes()...)
		got = append(got, fmt.Sprint(span.Name(), " ", span.Status().Code, " ", attrs.Encoded(attribute.DefaultEncoder())))
	}
	expect.Equal(t, len(got), 3)
	expect.Equal(t, inside, spans.Ended()[0].SpanContext().SpanID().String())
	expect.Contains(t, got[0], "execute_tool login Unset", "gen_ai.operation.name=execute_tool", "gen_ai.tool.call.id=c1", `{"pin":"[secret]"}`)
	expect.Contains(t, got[1], "execute_tool login Error", "error.type=invalid_arguments")
	expect.Contains(t, got[2], "execute_tool _OTHER Error", "error.type=unknown_tool")

	var data metricdata.ResourceMetrics
	expect.OK(t, reader.Collect(t.Context(), &data))
	metrics := data.ScopeMetrics[0].Metrics
	expect.Equal(t, len(metrics[0].Data.(metricdata.Histogram[float64]).DataPoints), 3)
	expect.Equal(t, metrics[1].Data.(metricdata.Sum[int64]).DataPoints[0].Value, 1)
}

func TestAStoredRunIsNotCountedAsACall(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	reader := metric.NewManualReader()
	reg := helve.NewRegistry(helve.WithGate(new(helvetest.Approver)), helveotel.Instrument(
		helveotel.WithTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))),
		helveotel.WithMeterProvider(metric.NewMeterProvider(metric.WithReader(reader)))))
	pay := func(context.Context, struct{}) (string, error) { return "paid", nil }
	expect.OK(t, reg.Add(expect.Must(helve.Func(helve.Definition{Name: "pay", Risk: helve.R3}, pay))))
	helvetest.Call[string](t, reg, "pay", "")

	var names []string
	for _, span := range spans.Ended() {
		names = append(names, span.Name())
	}
	expect.Equal(t, names, []string{"run_stored_tool pay", "execute_tool pay"})

	var data metricdata.ResourceMetrics
	expect.OK(t, reader.Collect(t.Context(), &data))
	counts := map[string]uint64{}
	for _, m := range data.ScopeMetrics[0].Metrics {
		for _, point := range m.Data.(metricdata.Histogram[float64]).DataPoints {
			counts[m.Name] += point.Count
		}
	}
	expect.Equal(t, counts, map[string]uint64{"gen_ai.execute_tool.duration": 1, "helve.stored_call.duration": 1})
}
