package endpoint_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestARefusedTokenIsReplacedOnce(t *testing.T) {
	var issued, good, requests, status atomic.Int32
	var isDown atomic.Bool
	tokenURL := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if isDown.Load() || r.FormValue("audience") != "crm" || r.FormValue("resource") != "urn:crm" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		say(w, `{"access_token":"token-`, issued.Add(1), `"}`) // which never expires
	})
	baseURL := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch {
		case status.Load() != 0:
			w.WriteHeader(int(status.Load()))
		case r.Header.Get("Authorization") != fmt.Sprint("Bearer token-", good.Load()):
			w.WriteHeader(http.StatusUnauthorized)
		}
		say(w, "not token-", good.Load()-1)
	})
	client := endpoint.ClientCredentials{TokenURL: tokenURL, ClientID: "helve", ClientSecret: "hunter22", Audience: "crm", Resource: "urn:crm"}
	reg := tools(t, endpoint.Service{BaseURL: baseURL, Credentials: []endpoint.Credential{client.Credential()}})
	const args = `{"id":"1"}`

	good.Store(1)
	helvetest.Call[string](t, reg, "read", args)
	good.Store(2)
	expect.Equal(t, helvetest.Call[string](t, reg, "write", args), "not [secret]")
	expect.Equal(t, requests.Load(), 3)

	good.Store(3)
	var crowd sync.WaitGroup
	for range 10 {
		crowd.Go(func() {
			if result := reg.Call(t.Context(), helve.Call{Name: "read", Arguments: []byte(args)}); result.Failure != nil {
				t.Error(result.Failure)
			}
		})
	}
	crowd.Wait()
	expect.Equal(t, issued.Load(), 3)

	for _, c := range []struct {
		status, requests int32
		code             helve.Code
	}{{500, 1, helve.CodeOutcomeUnknown}, {403, 1, helve.CodeToolError}, {401, 2, helve.CodeToolError}} {
		requests.Store(0)
		status.Store(c.status)
		helvetest.Fail(t, reg, "write", args, c.code)
		expect.Equal(t, requests.Load(), c.requests)
	}
	isDown.Store(true)
	expect.Contains(t, helvetest.Fail(t, reg, "write", args, helve.CodeToolError), "401", "the token server answered 400")
}
