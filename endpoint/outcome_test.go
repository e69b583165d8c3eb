package endpoint_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/gatetest"
)

func TestAWriteFailsOnlyIfItsStatusShowsNoEffect(t *testing.T) {
	handler := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(expect.Must(strconv.Atoi(path.Base(r.URL.Path))))
	}
	for _, s := range []endpoint.Service{{BaseURL: serve(t, handler)}, {Handler: http.HandlerFunc(handler)}} {
		s.NoEffectStatuses = []int{529}
		reg := tools(t, s)
		for code, statuses := range map[helve.Code][]int{
			helve.CodeToolError:      {301, 400, 401, 404, 409, 422, 429, 529},
			helve.CodeOutcomeUnknown: {300, 302, 408, 499, 500, 501, 502, 503, 504, 520, 524},
		} {
			for _, status := range statuses {
				args := fmt.Sprintf(`{"id":%d}`, status)
				expect.Contains(t, helvetest.Fail(t, reg, "write", args, code), fmt.Sprint("HTTP ", status))
				helvetest.Fail(t, reg, "read", args, helve.CodeToolError)
			}
		}
	}
	_, err := endpoint.Service{NoEffectStatuses: []int{200}}.Tools()
	expect.Error(t, err, "the status 200")
}

func TestAWriteThatGetsNoConnectionDidNotRun(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	withoutTLS := "https" + serve(t, nil)[len("http"):]
	for _, url := range []string{closed.URL, withoutTLS} {
		expect.Contains(t, helvetest.Fail(t, tools(t, endpoint.Service{BaseURL: url}), "write", `{"id":1}`, helve.CodeToolError), "did not run")
	}
}

// rated returns the tool "t", whose risk a gate has changed.
func rated(t *testing.T, s endpoint.Service, method string, risk helve.Risk) *helve.Registry {
	reg := helve.NewRegistry(helve.WithGate(gatetest.Rating(risk)))
	expect.OK(t, reg.Add(expect.Must(s.Tools(endpoint.Operation{Definition: helve.Definition{Name: "t"}, Method: method, Path: "/{id}"}))...))
	return reg
}

func TestARequestWhoseRiskIsChangedIsSentOnce(t *testing.T) {
	for _, c := range []struct {
		method string
		risk   helve.Risk
		want   helve.Code
	}{
		{"GET", helve.R3, helve.CodeOutcomeUnknown},
		{"POST", helve.R1, helve.CodeToolError},
	} {
		for _, transport := range []http.RoundTripper{nil, new(http.Transport)} {
			var requests atomic.Int32
			url := serve(t, func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				expect.Equal(t, r.Header.Get("Idempotency-Key"), "k")
				expect.Equal(t, r.Close, transport == nil)
				expect.Equal(t, r.ContentLength, 0)
				if r.URL.Path == "/drop" {
					panic(http.ErrAbortHandler)
				}
				w.WriteHeader(http.StatusServiceUnavailable)
			})
			reg := rated(t, endpoint.Service{BaseURL: url, Transport: transport}, c.method, c.risk)
			for _, args := range []string{`{"id":"busy"}`, `{"id":"drop"}`} {
				result := reg.Call(t.Context(), helve.Call{Name: "t", Arguments: []byte(args), IdempotencyKey: "k"})
				expect.Equal(t, result.Failure.Code, c.want)
				expect.Equal(t, requests.Swap(0), 1)
			}
		}
	}
}

func TestAClaimThatIsLostWhileDiallingSendsNothing(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the write was sent") }))
		server.EnableHTTP2 = http2
		server.StartTLS()
		var dialled atomic.Bool
		transport := server.Client().Transport.(*http.Transport)
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			dialled.Store(true)
			return new(net.Dialer).DialContext(ctx, network, address)
		}
		ctx := accepted.WithClaim(t.Context(), func() error {
			if dialled.Load() {
				return errors.New("the claim was lost")
			}
			return nil
		})
		reg := rated(t, endpoint.Service{BaseURL: server.URL, Transport: transport}, "DELETE", helve.R3)
		result := reg.Call(ctx, helve.Call{Name: "t", Arguments: []byte(`{"id":"a"}`)})
		expect.Contains(t, result.Text(), "tool_error", "did not run", "the claim was lost")
		server.Close()
	}
}

func TestAnUndoHasTheIDAsItCame(t *testing.T) {
	var undone []string
	handler := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			say(w, `{"data":{"id":"north-4"},"note":"for north"}`)
			return
		}
		undone = append(undone, r.URL.Path)
		http.Error(w, "trouble with "+r.URL.Path, http.StatusInternalServerError)
	}
	for _, service := range []endpoint.Service{{BaseURL: serve(t, handler)}, {Handler: http.HandlerFunc(handler)}} {
		undone = nil
		org := "north"
		service.Credentials = []endpoint.Credential{{In: endpoint.InHeader, Name: "X-Org", Value: func(context.Context) (string, error) { return org, nil }}}
		gate := new(keeper)
		reg := helve.NewRegistry(helve.WithGate(gate))
		op := endpoint.Operation{Definition: helve.Definition{Name: "make"}, Method: "POST", Path: "/a", Undo: "DELETE /a/{data.id}"}
		expect.OK(t, reg.Add(expect.Must(service.Tools(op))...))
		expect.Lacks(t, reg.Call(t.Context(), helve.Call{Name: "make"}).Text(), "north")
		expect.Lacks(t, string(gate.outcome.Receipt), "for north")

		expect.Error(t, gate.Undo(gatetest.ClaimLostAfter(t.Context(), 0), gate.stored, gate.outcome.Receipt), "did not run")
		expect.Error(t, gate.Undo(t.Context(), gate.stored, []byte(`{"data":{"id":"[secret]-4"}}`)), "a secret was removed")

		org = "replaced"
		failure, _ := errors.AsType[*helve.Failure](gate.Undo(t.Context(), gate.stored, gate.outcome.Receipt))
		expect.Equal(t, failure.Code, helve.CodeOutcomeUnknown)
		expect.Lacks(t, failure.Error()+failure.Unwrap().Error(), "north")
		expect.Equal(t, undone, []string{"/a/north-4"})
	}
}
