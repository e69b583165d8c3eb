//go:build linux

package throughput

import (
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

// BenchmarkRate reports calls a second for this tree and the baseline, and their ratio.
// It also reports the processor time that a call costs this tree's gateway, and the
// harness: the callers, the backend and the proxy.
func BenchmarkRate(b *testing.B) {
	rows := []struct {
		name string
		work work
		db   database
	}{
		{"R2", writeR2, distantPostgres},
		{"R3", writeR3, distantPostgres},
		{"R2", writeR2, localPostgres},
		{"R2", writeR2, sqlite},
		{"R3", writeR3, sqlite},
		{"read", read, sqlite},
	}
	for _, row := range rows {
		b.Run(row.name+"/"+row.db.name, func(b *testing.B) {
			measure := func(binary string, sum *total) {
				s := newSetup(b, binary, row.db, nil)
				defer s.gateway.Kill()
				s.load(b, row.work, *duration/8, new(total)) // to open connections and prepare statements
				s.load(b, row.work, *duration, sum)
			}
			var current, baseline total
			for b.Loop() {
				if !*alone {
					measure(rig.Baseline(b), &baseline)
				}
				measure(rig.Current(b), &current)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(current.rate(), "calls/s")
			b.ReportMetric(current.perCall(current.gatewayCPU), "gateway-µs/call")
			b.ReportMetric(current.perCall(current.harnessCPU), "harness-µs/call")
			if !*alone {
				b.ReportMetric(baseline.rate(), "baseline-calls/s")
				b.ReportMetric(current.rate()/baseline.rate(), "ratio")
			}
		})
	}
}

// BenchmarkMCP reports audited reads a second through /mcp and through REST, in turns on one gateway.
func BenchmarkMCP(b *testing.B) {
	s := newSetup(b, rig.Current(b), sqlite, nil)
	defer s.gateway.Kill()
	s.load(b, read, *duration/8, new(total))
	var overMCP, overREST total
	for b.Loop() {
		s.load(b, readOverMCP, *duration, &overMCP)
		s.load(b, read, *duration, &overREST)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(overMCP.rate(), "calls/s")
	b.ReportMetric(overREST.rate(), "rest-calls/s")
	b.ReportMetric(overMCP.rate()/overREST.rate(), "ratio")
}

// total sums measurements.
type total struct {
	calls                           int64
	elapsed, gatewayCPU, harnessCPU time.Duration
}

func (t total) rate() float64 { return float64(t.calls) / t.elapsed.Seconds() }

func (t total) perCall(d time.Duration) float64 { return float64(d.Microseconds()) / float64(t.calls) }

// load keeps all callers at work, and adds what they did to a total. Calls that are open
// when the time is up are finished and counted, as is the time that they take.
func (s *setup) load(b *testing.B, work work, length time.Duration, sum *total) {
	var calls atomic.Int64
	gatewayBefore := s.gateway.CPU()
	harnessBefore := ownCPU(b)
	start := time.Now()
	err := s.together(*callers, func(client *rig.Client, agent string) error {
		for time.Since(start) < length {
			if err := work(s, client, agent); err != nil {
				return err
			}
			calls.Add(1)
		}
		return nil
	})
	expect.OK(b, err)
	sum.calls += calls.Load()
	sum.elapsed += time.Since(start)
	sum.gatewayCPU += s.gateway.CPU() - gatewayBefore
	sum.harnessCPU += ownCPU(b) - harnessBefore
}

func ownCPU(b *testing.B) time.Duration {
	var usage syscall.Rusage
	expect.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkProxy reports the round trip that the proxy really gives, with one connection
// and with several that are busy at once.
func BenchmarkProxy(b *testing.B) {
	for _, row := range []struct {
		name        string
		connections int
	}{{"one", 1}, {"sixteen", 16}} {
		b.Run(row.name, func(b *testing.B) {
			proxy := dbtest.NewProxy(b, dbtest.Postgres(b), distantPostgres.delay)
			var trips []time.Duration
			for b.Loop() {
				results := make(chan []time.Duration)
				for range row.connections {
					conn := expect.Must(pgx.Connect(b.Context(), proxy.URL))
					go func() {
						defer conn.Close(b.Context())
						results <- timeEach(b, time.Second, func() error { return conn.Ping(b.Context()) })
					}()
				}
				for range row.connections {
					trips = append(trips, <-results...)
				}
			}
			reportLatency(b, trips)
		})
	}
}
