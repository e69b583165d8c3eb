package govern_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestRacingCallsAndDecisionsOnTwoGovernorsRunAWriteOnce(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		replicas := []*rig{open(t, database), open(t, database)}
		race := func(f func(i int, r *rig)) {
			var racers sync.WaitGroup
			for i := range 6 {
				racers.Go(func() { f(i, replicas[i%2]) })
			}
			racers.Wait()
		}
		var want, got []string
		for n := range 10 {
			ids, errs := make([]string, 6), make([]error, 6)
			race(func(i int, r *rig) { ids[i] = r.call("pay", fmt.Sprintf(`{"n":%d}`, n)).Operation })
			expect.Equal(t, len(slices.Compact(ids)), 1)
			race(func(i int, r *rig) {
				if i < n%3 {
					errs[i] = errOf(r.Deny(r.ctx, ids[0], dave, ""))
				} else {
					errs[i] = errOf(r.Approve(r.ctx, ids[0], carol))
				}
			})
			winner, state := slices.Index(errs, nil), govern.Denied
			if winner >= n%3 {
				want, state = append(want, ids[0]), govern.Succeeded
			}
			expect.Equal(t, slices.Delete(errs, winner, winner+1), slices.Repeat([]error{govern.ErrConflict}, 5))
			expect.Equal(t, replicas[0].wait(ids[0]).State, state)
		}
		for _, run := range append(replicas[0].ran(), replicas[1].ran()...) {
			got = append(got, run.key)
		}
		expect.Equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
		expect.OK(t, errOf(replicas[1].Verify(t.Context())))
	})
}

func TestIntentIsStoredBeforeTheEffect(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, other := bare(t, database), bare(t, database, byHand)
		r.set(helve.Definition{Name: "jot", Risk: helve.R2}, func(ctx context.Context, _ json.RawMessage) (any, error) {
			call, _ := helve.CallFrom(ctx)
			return string(other.op(call.IdempotencyKey).State), nil
		})
		expect.Equal(t, r.call("jot", `{}`).Text(), "running")
	})
}

func TestAnIdempotentToolIsRetriedWithTheSameKey(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, govern.WithLease(3*time.Second))
		r.set(helve.Definition{Name: "put", Idempotent: true}, func(context.Context, json.RawMessage) (any, error) {
			if len(r.ran()) < 3 {
				return nil, context.DeadlineExceeded
			}
			return "put", nil
		})
		id := r.ask("put", `{}`)
		expect.Equal(t, r.pass(id).Result, "put")
		expect.Equal(t, r.ran(), slices.Repeat([]run{{"put", "ann", `{"unit":"kg"}`, id}}, 3))
	})
}

func TestAWriteThatMayHaveTakenEffectIsUnknownUntilSettled(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		slow, _, _ := held()
		r.set(helve.Definition{Name: "slow", Risk: helve.R2, Timeout: 10 * time.Millisecond}, slow)
		r.set(helve.Definition{Name: "panics", Risk: helve.R2}, func(context.Context, json.RawMessage) (any, error) { panic("halfway") })
		r.set(helve.Definition{Name: "refuses", Risk: helve.R2}, returning(nil, errors.New("no stock")))
		refused, slowed, panicked := r.call("refuses", `{}`), r.call("slow", `{}`), r.call("panics", `{}`)
		fails(t, refused, helve.CodeToolError, "no stock")
		fails(t, slowed, helve.CodeOutcomeUnknown, "settle operation "+slowed.Operation)
		fails(t, panicked, helve.CodeOutcomeUnknown)

		expect.Equal(t, errOf(r.Settle(r.ctx, refused.Operation, ann, true, "")), govern.ErrConflict)
		expect.Equal(t, errOf(r.Settle(r.ctx, slowed.Operation, bob, true, "")), govern.ErrForbidden)
		expect.Must(r.Settle(r.ctx, slowed.Operation, ann, true, "it is in the ledger"))
		expect.Must(r.Settle(r.ctx, panicked.Operation, carol, false, ""))
		expect.Contains(t, r.outcome(slowed.Operation), `"state":"succeeded"`, "it is in the ledger")
		expect.Contains(t, r.outcome(panicked.Operation), `"state":"failed"`, "did not take effect")
		eventually(t, "each ran once", func() bool { return len(r.ran()) == 3 })
	})
}

func TestARetryStopsIfTheToolIsNoLongerIdempotent(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		r.set(helve.Definition{Name: "put", Risk: helve.R2, Idempotent: true}, returning(nil, context.DeadlineExceeded))
		id := r.ask("put", `{}`)
		r.set(helve.Definition{Name: "put", Risk: helve.R2}, nil)
		expect.Equal(t, []any{r.step(id).State, len(r.ran())}, []any{govern.Unknown, 1})
	})
}

func TestAWorkerThatWasGivenUpOnCanStillBringTheAnswer(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		handle, started, release := held()
		r.set(helve.Definition{Name: "jot", Risk: helve.R2}, handle)
		ctx, leave := context.WithCancel(helve.WithPrincipal(r.ctx, ann))
		go func() {
			<-started
			leave()
		}()
		result := r.reg.Call(ctx, helve.Call{Name: "jot"})
		fails(t, result, helve.CodePending, "under way")
		expect.Equal(t, r.step(result.Operation).State, govern.Unknown)
		release()
		eventually(t, "its answer was stored", func() bool { return r.op(result.Operation).Result == "done" })
	})
}

func TestBackgroundWorkCanBeFollowedAndCanceled(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, other := bare(t, database, govern.WithLease(3*time.Second)), bare(t, database, byHand)
		work := func(ctx context.Context, _ json.RawMessage) (any, error) {
			helve.ReportProgress(ctx, helve.Progress{Done: 1, Total: 4, Message: "copying"})
			<-ctx.Done()
			return nil, ctx.Err()
		}
		r.set(helve.Definition{Name: "scan", Risk: helve.R1, Background: true}, work)
		r.set(helve.Definition{Name: "copy", Risk: helve.R2, Background: true, Idempotent: true}, work)
		ends := map[string]govern.State{r.ask("scan", `{}`): govern.Failed, r.ask("copy", `{}`): govern.Unknown}
		for id := range ends {
			eventually(t, "it had progress", func() bool { return other.op(id).Progress != nil })
			expect.Contains(t, other.outcome(id), `"progress":{"done":1,"total":4,"message":"copying"}`)
			expect.Must(other.Cancel(r.ctx, id, ann))
		}
		for id, want := range ends {
			expect.Equal(t, r.wait(id).State, want)
		}
		expect.Equal(t, len(r.ran()), 2)
	})
}

func TestALeaseIsRenewedWhileItsToolRunsAndCloseWaits(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, other, db := bare(t, database), bare(t, database, byHand), dbtest.Connect(t, database)
		handle, started, release := held()
		r.set(helve.Definition{Name: "copy", Risk: helve.R2, Background: true}, handle)
		id := r.ask("copy", `{}`)
		receive(t, started)
		due := func() (at int64) {
			expect.OK(t, db.QueryRow(`SELECT due_at FROM helve_ops`).Scan(&at))
			return at
		}
		first, closed := due(), make(chan error)
		go func() { closed <- r.Close() }()
		eventually(t, "the lease grew", func() bool { return due() > first })
		fails(t, r.call("copy", `{"n":2}`), helve.CodeInternal, "shutting down")
		release()
		expect.OK(t, receive(t, closed))
		expect.Equal(t, other.op(id).State, govern.Succeeded)
	})
}

func TestADamagedOperationHoldsUpNoOther(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r, db := open(t, database, byHand), dbtest.Connect(t, database)
		damaged, crashed := r.ask("pay", `{"n":1}`), r.ask("pay", `{"n":2}`)
		expect.Must(r.Approve(r.ctx, crashed, ann))
		expect.OK(t, r.Crash(r.ctx, crashed))
		expect.Must(db.Exec(`UPDATE helve_ops SET due_at = 1, tool = CASE id WHEN $1 THEN 'other' ELSE tool END`, damaged))
		expect.OK(t, r.Sweep())
		expect.Equal(t, open(t, database).wait(crashed).State, govern.Unknown)
	})
}

func TestNothingRunsUnrecordedWhileTheDatabaseIsDown(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		location, setDown := dbtest.Unreliable(t, database)
		r := open(t, location, byHand)
		id := r.ask("pay", `{}`)
		setDown(true)
		fails(t, r.call("jot", `{}`), helve.CodeInternal, "did not run")
		fails(t, r.call("pay", `{"n":1}`), helve.CodeInternal, "did not run")
		expect.Error(t, errOf(r.Approve(r.ctx, id, ann)))
		expect.Equal(t, r.ran(), nil)
		fails(t, r.call("look", `{}`), helve.CodeInternal, "withheld")

		setDown(false)
		eventually(t, "it was back", func() bool { return r.call("jot", `{}`).Failure == nil })
		expect.Equal(t, bare(t, database, byHand).trail(govern.RecordFilter{}), []string{"call pending ann", "call running ann", "run succeeded"})
	})
}

func TestAnOutcomeIsStoredOnceTheDatabaseIsBack(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		location, setDown := dbtest.Unreliable(t, database)
		var log logged
		r, other := bare(t, location, byHand, log.option()), bare(t, database, byHand)
		r.set(helve.Definition{Name: "jot", Risk: helve.R2}, func(context.Context, json.RawMessage) (any, error) {
			setDown(true)
			return "jotted", nil
		})
		answered := make(chan helve.Result)
		go func() { answered <- r.call("jot", `{}`) }()
		eventually(t, "storing it failed", func() bool { return log.has("could not be stored") })
		setDown(false)
		expect.Equal(t, receive(t, answered).Text(), "jotted")
		expect.Equal(t, []any{other.op(r.ran()[0].key).State, len(r.ran())}, []any{govern.Succeeded, 1})
	})
}

func TestAShortCommandGivesWayToARunningServer(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		server := open(t, database)
		id := server.ask("pay", `{}`)
		command := open(t, database, govern.WithWorkers(0), govern.WithLease(time.Hour))
		expect.Equal(t, command.pass(id).State, govern.Succeeded)
		expect.Equal(t, []int{len(server.ran()), len(command.ran())}, []int{1, 0})
	})
}
