//go:build linux

package throughput

import (
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

// onEach runs a benchmark on both databases.
func onEach(b *testing.B, benchmark func(b *testing.B, db database)) {
	for _, db := range []database{sqlite, localPostgres} {
		b.Run(db.name, func(b *testing.B) {
			for b.Loop() {
				benchmark(b, db)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

// BenchmarkSlowWrites reports how long a read takes while the backend holds 1,000 writes,
// and how many of those the gateway had let through.
func BenchmarkSlowWrites(b *testing.B) {
	const writes = 1000
	onEach(b, func(b *testing.B, db database) {
		var held, answered atomic.Int64
		released := make(chan struct{})
		s := newSetup(b, rig.Current(b), db, func(r rig.Request) {
			if r.Tool != rig.Read {
				held.Add(1)
				<-released
			}
		})
		var writers sync.WaitGroup
		defer writers.Wait()
		defer close(released)
		defer s.gateway.Kill()
		writers.Go(func() {
			// The writes end when the gateway is killed, so their errors say nothing.
			_ = s.together(writes, func(client *rig.Client, agent string) error {
				defer answered.Add(1)
				return writeR2(s, client, agent)
			})
		})
		rig.Eventually(time.Minute, func() bool { return held.Load()+answered.Load() >= writes })

		client := s.gateway.Client(patience)
		defer client.Close()
		reportLatency(b, timeEach(b, *duration, func() error { return read(s, client, s.agent(0)) }))
		b.ReportMetric(float64(held.Load()), "writes-in-flight")
		b.ReportMetric(float64(s.gateway.PeakMemory()), "peak-MiB")
	})
}

// timeEach repeats an action for a while, and returns how long it took each time.
func timeEach(b *testing.B, length time.Duration, action func() error) (times []time.Duration) {
	end := time.Now().Add(length)
	for time.Now().Before(end) {
		start := time.Now()
		err := action()
		times = append(times, time.Since(start))
		if err != nil {
			b.Error(err)
			break
		}
	}
	return times
}

func reportLatency(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	percentile := func(p int) float64 { return times[(len(times)-1)*p/100].Seconds() * 1000 }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(50), "p50-ms")
	b.ReportMetric(percentile(99), "p99-ms")
	b.ReportMetric(percentile(100), "max-ms")
}

// BenchmarkWaiters reports the gateway's processor time for an R2 write, with no agents
// waiting and with 100 that wait in get_operation_outcome for operations of their own.
func BenchmarkWaiters(b *testing.B) {
	const waiters = 100
	onEach(b, func(b *testing.B, db database) {
		s := newSetup(b, rig.Current(b), db, nil)
		var agents sync.WaitGroup
		defer agents.Wait()
		defer s.gateway.Kill()
		var without, with total
		s.load(b, writeR2, *duration/8, new(total))
		s.load(b, writeR2, *duration, &without)

		for i := range waiters {
			client := s.gateway.Client(patience)
			id, err := rig.Want(http.StatusAccepted)(client.Call(s.agent(i), s.newCall(rig.WriteR3)))
			expect.OK(b, err)
			agents.Go(func() {
				for {
					answer, err := client.WaitAsAgent(s.agent(i), id)
					if err != nil { // the gateway has been killed
						return
					}
					if answer.Status != http.StatusOK {
						b.Errorf("an agent could not wait: %s", answer.Failure.Message)
						return
					}
				}
			})
		}
		s.load(b, writeR2, *duration/8, new(total))
		s.load(b, writeR2, *duration, &with)

		b.ReportMetric(without.perCall(without.gatewayCPU), "µs/write")
		b.ReportMetric(with.perCall(with.gatewayCPU), "µs/write-with-waiters")
		b.ReportMetric(with.perCall(with.gatewayCPU)/without.perCall(without.gatewayCPU), "ratio")
	})
}
