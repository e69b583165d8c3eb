package govern_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var rows = flag.Int("rows", 1_000_000, "how many records and operations the large benchmarks have")

func onEach(b *testing.B, benchmark func(b *testing.B, database string)) {
	b.Run("sqlite", func(b *testing.B) { benchmark(b, dbtest.SQLite(b)) })
	b.Run("postgres", func(b *testing.B) { benchmark(b, dbtest.Postgres(b)) })
}

func BenchmarkAuditedReads(b *testing.B) {
	onEach(b, func(b *testing.B, database string) {
		r := bare(b, database)
		expect.OK(b, r.reg.Add(expect.Must(helve.Func(helve.Definition{Name: "look", Risk: helve.R1}, func(_ context.Context, in booking) (booking, error) { return in, nil }))))
		var calls atomic.Int64
		var callers sync.WaitGroup
		b.ResetTimer()
		for i := range 64 {
			callers.Go(func() {
				ctx := helve.WithPrincipal(r.ctx, helve.Principal{ID: fmt.Sprint("user", i)})
				for calls.Add(1) <= int64(b.N) {
					if result := r.reg.Call(ctx, helve.Call{ID: "call_1", Name: "look", Arguments: []byte(`{"room":7}`)}); result.Failure != nil {
						b.Error(result.Text())
					}
				}
			})
		}
		callers.Wait()
		b.StopTimer()
		b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "reads/s")
		expect.Equal(b, expect.Must(r.Head(r.ctx)).Seq, int64(b.N))
	})
}

// The approval comes through a governor without workers, as from another process.
func BenchmarkApprovalToStart(b *testing.B) {
	onEach(b, func(b *testing.B, database string) {
		r, approver, started := bare(b, database), bare(b, database, byHand), make(chan time.Time, 1)
		r.set(helve.Definition{Name: "pay"}, func(context.Context, json.RawMessage) (any, error) {
			started <- time.Now()
			return "paid", nil
		})
		var waits []time.Duration
		for n := 0; b.Loop(); n++ {
			id := r.ask("pay", fmt.Sprintf(`{"n":%d}`, n))
			time.Sleep(time.Duration(n*17%50) * time.Millisecond) // or it would fall in step with the polling
			start := time.Now()
			expect.Must(approver.Approve(r.ctx, id, ann))
			waits = append(waits, receive(b, started).Sub(start))
		}
		slices.Sort(waits)
		for _, p := range []int{50, 90, 99} {
			b.ReportMetric(waits[len(waits)*p/100].Seconds()*1000, fmt.Sprintf("p%d-ms", p))
		}
		b.ReportMetric(0, "ns/op")
	})
}

// In the large benchmarks, one value of each column has half the rows or more, others
// have about a hundredth, and "rare" has the ten oldest.
func pick(seq, cycle int64, common string) string {
	switch {
	case seq <= 10:
		return "rare"
	case seq%cycle < cycle/2:
		return fmt.Sprint("other", seq%cycle)
	}
	return common
}

func analyze(b *testing.B, database string) {
	if store.IsPostgres(database) { // as autovacuum would have, over the time that they take to gather
		expect.Must(dbtest.Connect(b, database).Exec("ANALYZE helve_audit, helve_ops"))
	}
}

func BenchmarkLargeLog(b *testing.B) {
	onEach(b, func(b *testing.B, database string) {
		r := bare(b, database, byHand)
		for range *rows / 5000 {
			expect.OK(b, r.Fill(r.ctx, 5000, func(seq int64) govern.Record {
				record := govern.Record{
					Kind: govern.KindCall, Outcome: "ok", Actor: "agent", Principal: pick(seq, 101, "ann"), Tool: pick(seq, 97, "look"),
					Risk: "R1", CallID: fmt.Sprint("call_", seq), Arguments: `{"city":"Oslo","month":7}`, Duration: time.Millisecond,
				}
				if seq%89 == 0 {
					record.Outcome, record.Operation = "denied", fmt.Sprint("op_", seq)
				}
				return record
			}))
		}
		analyze(b, database)
		b.Run("verify", func(b *testing.B) {
			peak := watchHeap()
			for b.Loop() {
				expect.Equal(b, expect.Must(r.Verify(r.ctx)).Seq, int64(*rows))
			}
			b.ReportMetric(float64(peak())/(1<<20), "peak-heap-MiB")
		})
		for _, f := range []govern.RecordFilter{
			{}, {Before: 500}, {Principal: "ann"}, {Principal: "rare"}, {Principal: "other1", Before: int64(*rows / 2)}, {Tool: "none"}, {Outcome: "denied"},
			{Principal: "rare", Outcome: "ok"}, {Tool: "rare", Outcome: "ok"}, {Principal: "ann", Tool: "rare"}, {Principal: "rare", Tool: "look"},
			{Principal: "ann", Tool: "look", Outcome: "none"}, {Principal: "other1", Tool: "other2", Outcome: "denied"}, {Operation: "op_89", Outcome: "ok"},
		} {
			b.Run("page"+describe(f), func(b *testing.B) {
				for b.Loop() {
					expect.Must(r.Records(r.ctx, f))
				}
			})
		}
	})
}

func BenchmarkManyOperations(b *testing.B) {
	onEach(b, func(b *testing.B, database string) {
		r := open(b, database, byHand, govern.WithMaxPending(1<<30))
		model := r.call("jot", `{}`).Operation
		var made int64
		for range *rows / 1000 {
			expect.OK(b, r.FillOperations(r.ctx, model, 1000, func(op *govern.Operation) {
				made++
				op.ID = fmt.Sprint("op_", made)
				op.Principal.ID = pick(made, 101, "ann")
				op.Tool = pick(made, 97, "jot")
				op.Conversation = fmt.Sprint("c", made/20)
				op.Approvers = []string{pick(made, 7, "leads")}
				if made%5000 == 0 {
					op.State = govern.Pending
				} else if made%89 == 0 {
					op.State = govern.Denied
				}
			}))
		}
		analyze(b, database)

		type states = []govern.State
		lead := &helve.Principal{ID: "lee", Roles: []string{"leads", "rare"}}
		for _, f := range []govern.OperationFilter{
			{}, {States: states{govern.Pending}}, {States: states{govern.Pending, govern.Unknown, govern.UndoFailed}}, {States: states{govern.Succeeded, govern.Denied}},
			{Principal: "ann", States: states{govern.Pending, govern.Unknown}}, {Principal: "rare", States: states{govern.Succeeded, govern.Denied}},
			{Tool: "jot", States: states{govern.Unknown}}, {Tool: "rare", States: states{govern.Succeeded}}, {Principal: "ann", Tool: "rare"},
			{Principal: "ann", Conversation: "c3"}, {Principal: "other1", Tool: "other2", States: states{govern.Denied}},
			{Decider: lead, States: states{govern.Pending, govern.Unknown, govern.UndoFailed}}, {Decider: lead}, {Decider: &carol, States: states{govern.Pending}},
		} {
			b.Run("page"+describe(f), func(b *testing.B) {
				for b.Loop() {
					expect.Must(r.Operations(r.ctx, f))
				}
			})
		}
		n := 0
		for name, do := range map[string]func(){
			"store":    func() { n++; r.ask("pay", fmt.Sprintf(`{"n":%d}`, n)) },
			"run":      func() { n++; fails(b, r.send(ann, helve.Call{Name: "jot", IdempotencyKey: fmt.Sprint(n)}), "") },
			"sweep":    func() { expect.OK(b, r.Sweep()) },
			"withdraw": func() { expect.OK(b, r.Withdraw(r.ctx, "token", dave, "")) },
		} {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					do()
				}
			})
		}
	})
}

func describe(filter any) (name string) {
	var fields map[string]any
	_ = json.Unmarshal([]byte(expect.Text(filter)), &fields) // it was just marshaled
	for _, key := range []string{"Principal", "Tool", "Outcome", "Operation", "Conversation", "States", "Before", "Decider"} {
		if v := fields[key]; v != nil && v != "" && v != 0.0 {
			name += fmt.Sprint(",", strings.ToLower(key), "=", v)
		}
	}
	return name
}

// watchHeap samples the heap, garbage included, until it is asked for the most that it saw.
func watchHeap() (peak func() uint64) {
	runtime.GC()
	most, stop := make(chan uint64), make(chan struct{})
	go func() {
		sample, seen := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, uint64(0)
		for {
			metrics.Read(sample)
			seen = max(seen, sample[0].Value.Uint64())
			select {
			case <-stop:
				most <- seen
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	return func() uint64 {
		close(stop)
		return <-most
	}
}
