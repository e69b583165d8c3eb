package webhooks

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var (
	key    = []byte(strings.Repeat("k", 32))
	secret = "whsec_" + base64.StdEncoding.EncodeToString(key)
)

// delivery is a request that the webhook's receiver got.
type delivery struct {
	*http.Request
	body []byte
}

func TestTheWebhookIsSignedAndRetriedButNotRedirected(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		var tries atomic.Int32
		delivered := make(chan delivery, 8)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			delivered <- delivery{req, expect.Must(io.ReadAll(req.Body))}
			if tries.Add(1) == 1 {
				http.Redirect(w, req, "/elsewhere", http.StatusTemporaryRedirect)
			}
		}))
		defer server.Close()
		reg := governedRegistry(t, database, server.URL+"/hook")

		ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: "ann"})
		result := reg.Call(ctx, helve.Call{Name: "pay", Arguments: []byte(`{"token":"hunter2"}`)})
		if result.Failure == nil || result.Failure.Code != helve.CodePending {
			t.Fatalf("the call is not pending: %s", result.Text())
		}

		first := receive(t, delivered)
		second := receive(t, delivered)
		expect.Equal(t, second.Header.Get("Webhook-Id"), first.Header.Get("Webhook-Id"))
		verifier := expect.Must(standardwebhooks.NewWebhook(secret))
		for _, d := range []delivery{first, second} {
			expect.OK(t, verifier.Verify(d.body, d.Header))
			var event struct {
				Type string
				Data govern.Operation
			}
			expect.OK(t, json.Unmarshal(d.body, &event))
			expect.Equal(t, d.URL.Path, "/hook")
			expect.Equal(t, event.Type, "operation.pending")
			expect.Equal(t, event.Data.ID, result.Operation)
			expect.JSON(t, event.Data.Arguments, `{"token":"[secret]","unit":"kg"}`)
		}
	})
}

// governedRegistry returns a registry whose governor sends webhooks to the URL. Its one
// tool, pay, needs approval, and has a secret argument and one with a default.
func governedRegistry(t *testing.T, database, url string) *helve.Registry {
	t.Helper()
	gov, err := govern.Open(t.Context(), database,
		govern.WithKey(key),
		govern.WithLogger(slog.New(slog.DiscardHandler)),
		govern.WithWebhook(url, secret))
	expect.OK(t, err)
	t.Cleanup(func() { expect.OK(t, gov.Close()) })

	const schema = `{"type":"object","additionalProperties":false,"properties":{
		"unit":{"type":"string","default":"kg"},
		"token":{"type":"string","writeOnly":true,"maxLength":40}}}`
	def := helve.Definition{Name: "pay", Risk: helve.R3, InputSchema: []byte(schema)}
	pay := expect.Must(helve.New(def, func(_ context.Context, args json.RawMessage) (any, error) {
		return args, nil
	}))
	reg := helve.NewRegistry(helve.WithGate(gov))
	expect.OK(t, reg.Add(pay))
	return reg
}

func receive(t *testing.T, delivered <-chan delivery) delivery {
	t.Helper()
	select {
	case d := <-delivered:
		return d
	case <-time.After(time.Minute):
		t.Fatal("no webhook was delivered")
		return delivery{}
	}
}
