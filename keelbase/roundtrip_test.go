package keelbase_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/delegation"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/keelbase"
)

var (
	secret   = strings.Repeat("hush", 8)
	key      = expect.Must(delegation.NewSecret([]byte(secret)))
	verifier = delegation.Verifier{Key: key, Audience: "room-desk"}
)

// roomDesk starts a service that books rooms, and returns its URL.
func roomDesk(t *testing.T, bookings *ledger[int64]) string {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	baseURL, api := server.URL, http.NewServeMux()
	api.HandleFunc("POST /api/rooms/{room}/bookings", func(w http.ResponseWriter, r *http.Request) {
		var in struct{ Guests []struct{ Name string } }
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		by, _ := helve.PrincipalFrom(r.Context())
		bookings.mu.Lock()
		defer bookings.mu.Unlock()
		bookings.effects[7] = keelbase.Effect{Owner: by.ID}
		_ = json.NewEncoder(w).Encode(map[string]any{"id": 7, "saw": fmt.Sprintf("%s %s %s %v", by.ID, r.PathValue("room"), r.URL.RawQuery, in.Guests)})
	})
	operations := []endpoint.Operation{{
		Definition: helve.Definition{Name: "book_room"},
		Method:     "POST", BasePath: "/api", Path: "/rooms/{Room}/bookings",
		Params: []endpoint.Param{{Name: "notify", In: endpoint.InQuery, Schema: []byte(`{"type":"boolean"}`)}},
		Body:   body(`"guests":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"}}}}`, `"guests"`),
		Undo:   "DELETE /bookings/{id}",
	}}

	cancel, err := keelbase.Compensation[int64]{Find: bookings.find, Revoke: bookings.revoke, Audit: bookings.record}.Handler()

	expect.OK(t, err)

	api.Handle("DELETE /api/bookings/{id}", cancel)

	exporter := keelbase.Exporter{BaseURL: baseURL, Audience: "room-desk", Operations: operations, JSONText: true}
	mux.Handle("/keelbase/", exporter.Handler(verifier, "/api/"))
	mux.Handle("/api/", verifier.Middleware(exporter.DecodeJSONText(api)))
	return baseURL
}

// undoer is a gate that runs each call, and then takes it back twice.
type undoer struct {
	runner *helve.Runner
	errs   []error
}

func (u *undoer) Install(runner *helve.Runner) helve.Installation {
	u.runner = runner
	return helve.Installation{}
}

func (u *undoer) Pass(ctx context.Context, req *helve.Request, _ helve.Next) helve.Result {
	by, _ := helve.PrincipalFrom(ctx)
	stored := helve.StoredCall{Call: helve.Call{Name: req.Call().Name, Arguments: req.Arguments()}, Fingerprint: req.Fingerprint(), Principal: by}
	outcome := u.runner.Run(ctx, stored)
	if outcome.Result.Failure == nil {
		u.errs = append(u.errs, u.runner.Undo(ctx, stored, outcome.Receipt), u.runner.Undo(ctx, stored, outcome.Receipt))
	}
	return outcome.Result
}

func TestAnExportedServiceIsImportedCalledAndUndone(t *testing.T) {
	bookings := &ledger[int64]{effects: map[int64]keelbase.Effect{}}
	response, err := http.Get(roomDesk(t, bookings) + "/keelbase/proxy-tools/export")
	expect.OK(t, err)
	defer response.Body.Close()
	source := expect.Must(keelbase.Import(expect.Must(io.ReadAll(response.Body)), keelbase.Options{}))
	expect.Equal(t, source.Warnings, nil)

	gate := new(undoer)
	book := func(audience string) string {
		credential := expect.Must(delegation.Signer{Key: key, Audience: audience}.Credential())
		reg := helve.NewRegistry(helve.WithGate(gate))
		expect.OK(t, reg.Add(expect.Must(endpoint.Service{Credentials: []endpoint.Credential{credential}}.Tools(source.Operations...))...))
		call := helve.Call{Name: "book_room", Arguments: []byte(`{"room":"4","notify":true,"guests":"[{\"name\":\"Bo\"}]"}`)}
		return reg.Call(helve.WithPrincipal(t.Context(), helve.Principal{ID: "ann"}), call).Text()
	}
	expect.Contains(t, book("hr"), "403", "delegation.audience_mismatch")
	expect.JSON(t, book(source.Audience), `{"id":7,"saw":"ann 4 notify=true [{Bo}]"}`)
	expect.Equal(t, gate.errs, []error{nil, nil})
	ann := helve.Principal{ID: "ann"}
	expect.Equal(t, bookings.audit, []keelbase.Revocation[int64]{{By: ann, ID: 7, Outcome: keelbase.Revoked}, {By: ann, ID: 7, Outcome: keelbase.AlreadyRevoked}})
}
