package govern_test

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var webhookSecret = "whsec_" + base64.StdEncoding.EncodeToString(testKey)

func TestTheHookHearsOfWhatNeedsAPersonUntilItSucceeds(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		var tries atomic.Int32
		heard := make(chan [2]string, 8)
		r := open(t, database, govern.WithNotify(func(_ context.Context, op govern.Operation) error {
			heard <- [2]string{op.ID, string(op.State)}
			if tries.Add(1) == 1 {
				return errors.New("not now")
			}
			return nil
		}))
		r.set(helve.Definition{Name: "lost", Risk: helve.R2}, returning(nil, context.DeadlineExceeded))
		r.call("jot", `{}`)
		id := r.ask("pay", `{}`)
		r.ask("pay", `{}`)
		expect.Equal(t, receive(t, heard), [2]string{id, "pending"})
		expect.Equal(t, receive(t, heard), [2]string{id, "pending"})
		id = r.call("lost", `{}`).Operation
		expect.Equal(t, receive(t, heard), [2]string{id, "unknown"})
	})
}

func TestTheHostHearsOfEveryEndWhereverItHappens(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		heard := make(chan string, 16)
		listen := govern.WithEnded(func(_ context.Context, op govern.Operation) error {
			heard <- op.ID + " " + string(op.State) + " " + string(op.Arguments)
			return nil
		})
		// The host takes the calls and stops. They end in a process that has no listener.
		host := open(t, database, listen)
		host.undoable()
		denied := host.ask("pay", `{"n":1}`)
		expired := host.ask("pay", `{"n":2}`)
		lost := host.ask("pay", `{"n":3}`)
		undone := host.ask("book", `{"n":4}`)
		expect.OK(t, host.Close())

		other := open(t, database, byHand)
		other.undoable()
		expect.Must(other.Deny(other.ctx, denied, ann, ""))
		other.step(expired)
		expect.Must(other.Approve(other.ctx, lost, ann))
		expect.OK(t, other.Crash(other.ctx, lost))
		other.step(lost)
		other.pass(undone)
		expect.Must(other.Undo(other.ctx, undone, ann))
		other.step(undone)

		open(t, database, listen)
		want := []string{
			denied + ` denied {"n":1,"unit":"kg"}`, expired + ` expired {"n":2,"unit":"kg"}`, lost + ` unknown {"n":3,"unit":"kg"}`,
			undone + ` succeeded {"n":4,"unit":"kg"}`, undone + ` undone {"n":4,"unit":"kg"}`,
		}
		var got []string
		for range want {
			got = append(got, receive(t, heard))
		}
		expect.Equal(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	})
}

func TestAWebhookGetsTheEventAsItWasUntilItAnswersGone(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		bodies := make(chan string)
		statuses := make(chan int)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			bodies <- string(expect.Must(io.ReadAll(r.Body)))
			w.WriteHeader(<-statuses)
		}))
		defer server.Close()
		r := open(t, database, govern.WithWebhook(server.URL, webhookSecret))
		id := r.ask("pay", `{}`)

		first := receive(t, bodies)
		r.pass(id)
		statuses <- http.StatusServiceUnavailable
		expect.Equal(t, receive(t, bodies), first)
		expect.Contains(t, first, `"type":"operation.pending"`, `"state":"pending"`)
		statuses <- http.StatusGone

		db := dbtest.Connect(t, database)
		eventually(t, "the notification was dropped", func() bool {
			var left int
			expect.OK(t, db.QueryRow(`SELECT count(*) FROM helve_parts WHERE name LIKE 'notification:%'`).Scan(&left))
			return left == 0
		})
	})
}

func TestSlackHearsOfTheStartAndTheEndWithoutASecret(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		bodies := make(chan string, 4)
		server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			bodies <- r.Header.Get("Webhook-Signature") + string(expect.Must(io.ReadAll(r.Body)))
		}))
		defer server.Close()
		events := []govern.Event{govern.EventPending, govern.EventEnded}
		r := open(t, database, govern.WithWebhooks(govern.Webhook{URL: server.URL, Format: govern.FormatSlack, Events: events}))
		id := r.ask("pay", `{"n":7}`)
		first := receive(t, bodies)
		expect.Contains(t, first, `{"text":"Approval needed: `, "n: 7", id)
		expect.Lacks(t, first, "v1,")
		expect.Must(r.Deny(r.ctx, id, ann, "not today"))
		expect.Contains(t, receive(t, bodies), `{"text":"Denied: `, "not today")
	})
}
