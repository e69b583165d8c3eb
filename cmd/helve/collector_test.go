package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	collect "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/helve/helve/internal/testkit/expect"
)

// collector receives OTLP on loopback, over HTTP and over gRPC.
type collector struct {
	collect.UnimplementedTraceServiceServer
	httpURL, grpcURL string

	mu       sync.Mutex
	received []*otlp.ResourceSpans
}

// startCollector starts one, and has the commands of the test send to it over HTTP.
func startCollector(t *testing.T) *collector {
	c := new(collector)
	overHTTP := httptest.NewServer(c)
	t.Cleanup(overHTTP.Close)
	c.httpURL = overHTTP.URL

	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	overGRPC := grpc.NewServer()
	collect.RegisterTraceServiceServer(overGRPC, c)
	go func() { _ = overGRPC.Serve(listener) }()
	t.Cleanup(overGRPC.Stop)
	c.grpcURL = "http://" + listener.Addr().String()

	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", c.httpURL)
	t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "3600000") // so spans come only with the flush at exit
	return c
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request collect.ExportTraceServiceRequest
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/traces" || proto.Unmarshal(body, &request) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	_, _ = c.Export(r.Context(), &request)
}

func (c *collector) Export(_ context.Context, request *collect.ExportTraceServiceRequest) (*collect.ExportTraceServiceResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.received = append(c.received, request.ResourceSpans...)
	return new(collect.ExportTraceServiceResponse), nil
}

// text returns all that was received.
func (c *collector) text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return fmt.Sprint(c.received)
}

// span has a span's own place, its parent's and those that it links to, as traceparents.
type span struct {
	self, parent string
	links        []string
}

// spans returns those that have a name, in the order in which they ended.
func (c *collector) spans(name string) (found []span) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, resource := range c.received {
		for _, scope := range resource.ScopeSpans {
			for _, s := range scope.Spans {
				if s.Name == name {
					found = append(found, spanOf(s))
				}
			}
		}
	}
	return found
}

// only returns the one span that has a name.
func (c *collector) only(t *testing.T, name string) span {
	t.Helper()
	found := c.spans(name)
	if len(found) != 1 {
		t.Fatalf("%d spans are named %q: %s", len(found), name, c.text())
	}
	return found[0]
}

func spanOf(s *otlp.Span) span {
	traceparent := func(trace, span []byte) string { return fmt.Sprintf("00-%x-%x-01", trace, span) }
	out := span{self: traceparent(s.TraceId, s.SpanId)}
	if len(s.ParentSpanId) > 0 {
		out.parent = traceparent(s.TraceId, s.ParentSpanId)
	}
	for _, link := range s.Links {
		out.links = append(out.links, traceparent(link.TraceId, link.SpanId))
	}
	return out
}
