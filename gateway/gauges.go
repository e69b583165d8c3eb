package gateway

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/internal/store"
)

// gaugeTimeout is how long the database has to answer for one gauge.
const gaugeTimeout = time.Second

// databaseGauges returns the metrics that each scrape reads from the database. They read only
// operations that have not ended and one record, so a long history does not slow them.
func databaseGauges(db *store.DB) (gauges []prometheus.Collector) {
	for _, state := range []govern.State{govern.Pending, govern.Approved, govern.Running, govern.Unknown, govern.Undoing, govern.UndoFailed} {
		options := prometheus.GaugeOpts{
			Name:        "helve_operations",
			Help:        "Operations that have not ended, over all replicas.",
			ConstLabels: prometheus.Labels{"state": string(state)},
		}
		gauges = append(gauges, databaseGauge(options, func(ctx context.Context) (float64, error) {
			count, err := db.CountOperations(ctx, string(state))
			return float64(count), err
		}))
	}
	for _, state := range []govern.State{govern.Pending, govern.Unknown} {
		options := prometheus.GaugeOpts{
			Name:        "helve_oldest_operation_age_seconds",
			Help:        "The longest that an operation has now been in this state, over all replicas. It is 0 if none is.",
			ConstLabels: prometheus.Labels{"state": string(state)},
		}
		gauges = append(gauges, databaseGauge(options, func(ctx context.Context) (float64, error) {
			since, err := db.OldestInState(ctx, string(state))
			return secondsSince(since), err
		}))
	}
	options := prometheus.GaugeOpts{
		Name: "helve_audit_chain_lag_seconds",
		Help: "The age of the oldest record that waits to be chained, over all replicas. It is 0 if none does.",
	}
	return append(gauges, databaseGauge(options, func(ctx context.Context) (float64, error) {
		since, err := db.OldestEntry(ctx)
		return secondsSince(since), err
	}))
}

// databaseGauge returns a gauge that is NaN when the database does not answer, since 0 would say that all is well.
func databaseGauge(options prometheus.GaugeOpts, read func(context.Context) (float64, error)) prometheus.Collector {
	return prometheus.NewGaugeFunc(options, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), gaugeTimeout)
		defer cancel()
		value, err := read(ctx)
		if err != nil {
			return math.NaN()
		}
		return value
	})
}

// secondsSince returns the age of a stored time, or 0 for none. Another replica's clock may be ahead.
func secondsSince(microseconds int64) float64 {
	if microseconds == 0 {
		return 0
	}
	return max(time.Since(time.UnixMicro(microseconds)).Seconds(), 0)
}

// statusCollector returns the metrics of the sources and the configuration. A reload can add
// and remove sources, so they are listed anew at each scrape.
func statusCollector(current func() hosted.Status) prometheus.Collector {
	sourceUp := prometheus.NewDesc("helve_source_up", "1 if this replica has a source's description, or a link to its plugin.", []string{"source"}, nil)
	failures := prometheus.NewDesc("helve_reload_failures_total", "Reloads of the configuration that failed on this replica.", nil, nil)
	lastFailed := prometheus.NewDesc("helve_last_reload_failed", "1 if the last reload failed, so that an older configuration is in force.", nil, nil)
	return prometheus.CollectorFunc(func(metrics chan<- prometheus.Metric) {
		status := current()
		// A server from an MCP client's file can be named like another source, and a repeated label would fail the scrape.
		isDown := map[string]bool{}
		for _, source := range status.Sources {
			isDown[source.Name] = isDown[source.Name] || source.State != hosted.Up
		}
		for name := range isDown {
			metrics <- prometheus.MustNewConstMetric(sourceUp, prometheus.GaugeValue, oneIf(!isDown[name]), name)
		}
		metrics <- prometheus.MustNewConstMetric(failures, prometheus.CounterValue, float64(status.ReloadFailures))
		metrics <- prometheus.MustNewConstMetric(lastFailed, prometheus.GaugeValue, oneIf(status.Reload != nil && status.Reload.Error != ""))
	})
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
