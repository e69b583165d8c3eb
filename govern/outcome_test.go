package govern_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAWorkerThatWakesAfterItsLeaseSendsNothing(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		freeze := func(arguments string) (id string, wake func()) {
			id = r.ask("pay", arguments)
			expect.Must(r.Approve(r.ctx, id, ann))
			return id, expect.Must(r.Freeze(r.ctx, id))
		}
		id, wake := freeze(`{"n":1}`)
		expect.Equal(t, r.step(id).State, govern.Unknown)
		wake()
		expect.Equal(t, r.ran(), nil)
		expect.Contains(t, r.outcome(id), `"state":"failed"`, "did not run")

		// If no one has taken it over meanwhile, it is still this worker's.
		id, wake = freeze(`{"n":2}`)
		wake()
		expect.Equal(t, r.op(id).State, govern.Succeeded)
	})
}

func TestALateWriteIsRecorded(t *testing.T) {
	// Each of these leads from a running operation to a state that says it has no effect.
	retryAndUndo := func(r *rig, id string) {
		r.step(id)
		expect.Equal(r.t, r.step(id).State, govern.Succeeded)
		expect.Must(r.Undo(r.ctx, id, ann))
	}
	for state, reach := range map[govern.State]func(*rig, string){
		govern.Failed: func(r *rig, id string) {
			expect.Must(r.Cancel(r.ctx, id, ann))
			r.step(id)
			expect.Must(r.Settle(r.ctx, id, ann, false, ""))
		},
		govern.Undoing: retryAndUndo,
		govern.Undone: func(r *rig, id string) {
			retryAndUndo(r, id)
			r.step(id)
		},
	} {
		t.Run(string(state), func(t *testing.T) {
			each(t, func(t *testing.T, database string) {
				r := bare(t, database, byHand)
				started := make(chan struct{})
				release := make(chan struct{})
				r.set(helve.Definition{Name: "put", Risk: helve.R2, Idempotent: true}, func(context.Context, json.RawMessage) (any, error) {
					if len(r.ran()) == 1 {
						close(started)
						<-release
					}
					return "put", nil
				}, helve.WithUndo(func(context.Context, any, json.RawMessage) error { return nil }))
				answered := make(chan helve.Result)
				go func() { answered <- r.call("put", `{}`) }()
				receive(t, started)
				id := r.ran()[0].key

				reach(r, id)
				expect.Equal(t, r.op(id).State, state)
				close(release)
				receive(t, answered)
				expect.Equal(t, r.op(id).State, govern.Unknown)
				expect.Equal(t, r.trail(govern.RecordFilter{Outcome: "late"}), []string{"run late"})
			})
		})
	}
}

func TestDifferentStatedKeysAreDifferentWrites(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		stated := func(arguments, key string) string {
			return r.send(ann, helve.Call{Name: "pay", Arguments: []byte(arguments), IdempotencyKey: key}).Operation
		}
		first := stated(`{"n":1}`, "a")
		second := stated(`{"n":1}`, "b")
		expect.Equal(t, first == second, false)
		expect.Equal(t, stated(`{"n":1}`, "b"), second)

		// A model's repeat has no key, or one that Helve made up.
		only := stated(`{"n":2}`, "c")
		expect.Equal(t, stated(`{"n":2}`, ""), only)
		derived := accepted.WithDerivedKey(helve.WithPrincipal(r.ctx, ann), "d")
		expect.Equal(t, r.reg.Call(derived, helve.Call{Name: "pay", Arguments: []byte(`{"n":2}`), IdempotencyKey: "d"}).Operation, only)

		// The first key that is stated for a call without one takes it, and the next does not.
		keyless := stated(`{"n":3}`, "")
		expect.Equal(t, stated(`{"n":3}`, "e"), keyless)
		expect.Equal(t, stated(`{"n":3}`, "f") == keyless, false)

		expect.Must(r.Approve(r.ctx, only, ann))
		expect.OK(t, r.Crash(r.ctx, only))
		expect.Equal(t, r.step(only).State, govern.Unknown)
		expect.Equal(t, stated(`{"n":2}`, "g"), only)
	})
}

func TestAWriteCanReadWhileCloseWaitsForIt(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database)
		wait, started, release := held()
		r.set(helve.Definition{Name: "outer", Risk: helve.R2}, func(ctx context.Context, args json.RawMessage) (any, error) {
			expect.Must(wait(ctx, args))
			return r.reg.Call(ctx, helve.Call{Name: "look"}).Text(), nil
		})
		answered := make(chan helve.Result)
		go func() { answered <- r.call("outer", `{}`) }()
		receive(t, started)
		closed := make(chan error)
		go func() { closed <- r.Close() }()
		eventually(t, "it was closing", func() bool { return strings.Contains(r.call("pay", `{}`).Text(), "shutting down") })

		release()
		expect.Equal(t, receive(t, answered).Text(), `{"unit":"kg"}`)
		expect.OK(t, receive(t, closed))
		expect.Equal(t, bare(t, database, byHand).trail(govern.RecordFilter{Tool: "look"}), []string{"call ok ann"})
	})
}

func TestTheOutcomeOfAnApprovedCallHasItsImage(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database)
		image := helve.Content{Kind: helve.KindImage, Data: []byte{0x89, 'P'}, MIMEType: "image/png"}
		r.set(helve.Definition{Name: "draw"}, returning([]helve.Content{{Text: "drawn"}, image}, nil))
		id := r.pass(r.ask("draw", `{}`)).ID

		result := r.call("get_operation_outcome", `{"id":"`+id+`"}`)
		expect.Contains(t, string(result.JSON()), `"state":"succeeded"`, "drawn")
		expect.Equal(t, result.Content(), []helve.Content{{Kind: helve.KindText, Text: string(result.JSON())}, image})
	})
}

func TestConcurrentCallsKeepToThePendingLimit(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand, govern.WithMaxPending(10))
		var callers sync.WaitGroup
		for n := range 40 {
			callers.Go(func() { r.call("pay", fmt.Sprintf(`{"n":%d}`, n)) })
		}
		callers.Wait()
		expect.Equal(t, len(expect.Must(r.Operations(r.ctx, govern.OperationFilter{}))), 10)
	})
}

func TestLargeCallsAreBoundedInBytes(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := open(t, database, byHand)
		text := strings.Repeat("a", 4_000_000)
		for n := range 16 {
			r.ask("pay", fmt.Sprintf(`{"n":%d,"text":%q}`, n, text))
		}
		fails(t, r.call("pay", fmt.Sprintf(`{"text":%q}`, text)), helve.CodeRateLimited)
		r.ask("pay", `{}`)

		var sizes []int
		for filter := (govern.OperationFilter{}); ; {
			page := expect.Must(r.Operations(r.ctx, filter))
			if len(page) == 0 {
				break
			}
			sizes = append(sizes, len(page))
			filter.Before = page[len(page)-1].Seq
		}
		expect.Equal(t, sizes, []int{4, 3, 3, 3, 3, 1})
	})
}

func TestWritesInFlightAreLimitedAndReadsGoOn(t *testing.T) {
	r := open(t, dbtest.SQLite(t))
	var inFlight, callers sync.WaitGroup
	release := make(chan struct{})
	r.set(helve.Definition{Name: "slow", Risk: helve.R2}, func(context.Context, json.RawMessage) (any, error) {
		inFlight.Done()
		<-release
		return nil, nil
	})
	inFlight.Add(govern.MaxWrites)
	for n := range govern.MaxWrites {
		callers.Go(func() { fails(t, r.call("slow", fmt.Sprintf(`{"n":%d}`, n)), "") })
	}
	inFlight.Wait()
	fails(t, r.call("jot", `{}`), helve.CodeRateLimited, "did not run")
	fails(t, r.call("look", `{}`), "")
	close(release)
	callers.Wait()
	eventually(t, "there was room again", func() bool { return r.call("jot", `{}`).Failure == nil })
}

func TestAnUndoWaitsForItsToolAndSurvivesANewArgument(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		r := bare(t, database, byHand)
		r.undoable()
		id := r.pass(r.ask("book", `{}`)).ID
		r.reg.Remove("book")
		expect.Must(r.Undo(r.ctx, id, ann))
		for range govern.MaxTries + 1 {
			expect.Equal(t, r.step(id).State, govern.Undoing)
		}

		wider := []byte(strings.Replace(schema, `"n":`, `"floor":{"type":"integer"},"n":`, 1))
		undo := helve.WithUndo(func(context.Context, any, json.RawMessage) error { return nil })
		r.set(helve.Definition{Name: "book", InputSchema: wider, Target: "elsewhere"}, nil, undo)
		expect.Equal(t, r.step(id).State, govern.UndoFailed)
		expect.Must(r.ForceUndo(r.ctx, id, ann))
		expect.Equal(t, r.step(id).State, govern.UndoFailed)

		r.set(helve.Definition{Name: "book", InputSchema: wider}, nil, undo)
		expect.Must(r.Undo(r.ctx, id, ann))
		expect.Equal(t, r.step(id).State, govern.Undone)
	})
}

func TestASecretInAResultIsMaskedInTheOperation(t *testing.T) {
	type issued struct {
		Name  string `json:"name"`
		Token string `json:"token" helve:"secret"`
	}
	r := bare(t, dbtest.SQLite(t))
	expect.OK(t, r.reg.Add(expect.Must(helve.Func(helve.Definition{Name: "issue", Risk: helve.R2}, func(context.Context, struct{}) (issued, error) {
		return issued{"ci", "hunter2-sesame"}, nil
	}))))
	result := r.call("issue", `{}`)
	expect.Contains(t, result.Text(), "hunter2-sesame")
	expect.JSON(t, r.op(result.Operation).Result, `{"name":"ci","token":"[secret]"}`)
}
