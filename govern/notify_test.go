package govern_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

var webhookSecret = "whsec_" + base64.StdEncoding.EncodeToString(testKey)

func TestTheHookHearsOfWhatNeedsAPersonUntilItSucceeds(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		var tries atomic.Int32
		heard := make(chan [2]string, 8)
		r := open(t, database, govern.WithNotify(func(_ context.Context, op govern.Operation) error {
			if heard <- [2]string{op.ID, string(op.State)}; tries.Add(1) == 1 {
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

func TestTheWebhookIsSignedAndRetriedButNotRedirected(t *testing.T) {
	each(t, func(t *testing.T, database string) {
		type delivery struct {
			*http.Request
			body []byte
		}
		var tries atomic.Int32
		delivered := make(chan delivery, 8)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if delivered <- (delivery{req, expect.Must(io.ReadAll(req.Body))}); tries.Add(1) == 1 {
				http.Redirect(w, req, "/elsewhere", http.StatusTemporaryRedirect)
			}
		}))
		defer server.Close()
		r := open(t, database, govern.WithWebhook(server.URL+"/hook", webhookSecret))
		id := r.ask("pay", `{"token":"hunter2"}`)

		first, second := receive(t, delivered), receive(t, delivered)
		expect.Equal(t, second.Header.Get("Webhook-Id"), first.Header.Get("Webhook-Id"))
		for _, d := range []delivery{first, second} {
			expect.OK(t, expect.Must(standardwebhooks.NewWebhook(webhookSecret)).Verify(d.body, d.Header))
			var event struct {
				Type string
				Data govern.Operation
			}
			expect.OK(t, json.Unmarshal(d.body, &event))
			expect.Equal(t, []string{d.URL.Path, event.Type, event.Data.ID}, []string{"/hook", "operation.pending", id})
			expect.JSON(t, event.Data.Arguments, `{"token":"[secret]","unit":"kg"}`)
		}
	})
}
