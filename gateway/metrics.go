package gateway

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/internal/ledger"
)

type metrics struct {
	registry                 *prometheus.Registry
	calls, repairs, requests *prometheus.CounterVec
	duration                 *prometheus.HistogramVec
}

func newMetrics(governor *govern.Governor, sources hosted.Tools) *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(m.registry)
	m.calls = add.NewCounterVec(prometheus.CounterOpts{Name: "helve_calls_total", Help: "Calls that this replica answered."}, []string{"tool", "outcome"})
	m.repairs = add.NewCounterVec(prometheus.CounterOpts{Name: "helve_repairs_total", Help: "Slips repaired in arguments."}, []string{"tool"})
	m.requests = add.NewCounterVec(prometheus.CounterOpts{Name: "helve_http_requests_total", Help: "HTTP requests."}, []string{"route", "status"})
	m.duration = add.NewHistogramVec(prometheus.HistogramOpts{Name: "helve_call_duration_seconds", Help: "How long calls took to answer."}, []string{"tool"})
	m.registry.MustRegister(databaseGauges(ledger.Of(governor).DB)...)
	if sources.Status != nil {
		m.registry.MustRegister(statusCollector(sources.Status))
	}
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// measured counts the calls to a toolset.
type measured struct {
	helve.Toolset
	*metrics
}

func (m measured) Call(ctx context.Context, call helve.Call) helve.Result {
	start := time.Now()
	result := m.Toolset.Call(ctx, call)
	m.count(call.Name, result, time.Since(start))
	return result
}

// undisclosedMeasured counts the calls that a disclosing toolset refuses itself. Those
// never reach the measured toolset behind it.
type undisclosedMeasured measured

func (m undisclosedMeasured) Call(ctx context.Context, call helve.Call) helve.Result {
	start := time.Now()
	result := m.Toolset.Call(ctx, call)
	if result.Failure != nil && result.Failure.Code == helve.CodeUnknownTool {
		m.count(call.Name, result, time.Since(start))
	}
	return result
}

func (m *metrics) count(tool string, result helve.Result, took time.Duration) {
	outcome := "ok"
	if result.Failure != nil {
		outcome = string(result.Failure.Code)
	}
	if outcome == string(helve.CodeUnknownTool) {
		tool = "" // a model can make up any number of names
	}
	m.calls.WithLabelValues(tool, outcome).Inc()
	m.duration.WithLabelValues(tool).Observe(took.Seconds())
	if n := len(result.Repairs); n > 0 {
		m.repairs.WithLabelValues(tool).Add(float64(n))
	}
}
