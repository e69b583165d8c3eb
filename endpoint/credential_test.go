package endpoint_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/testkit/expect"
)

func ExamplePrincipalHeader() {
	backend := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { say(w, "Hello, ", r.Header.Get("Sudo")) })
	sudo := endpoint.PrincipalHeader("Sudo", "{principal.id}")
	service := endpoint.Service{Handler: backend, Credentials: []endpoint.Credential{sudo}}
	tools, _ := service.Tools(endpoint.Operation{Definition: helve.Definition{Name: "greet"}, Method: "GET", Path: "/"})
	reg := helve.NewRegistry()
	_ = reg.Add(tools...)
	ctx := helve.WithPrincipal(context.Background(), helve.Principal{ID: "annabel"})
	fmt.Println(reg.Call(ctx, helve.Call{Name: "greet"}).Text())
	// Output: Hello, annabel
}

func TestAPrincipalArrivesAsItselfOrNothingIsSent(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) { say(w, "got ", r.Header.Get("X-Auth")) })
	header := endpoint.PrincipalHeader("X-Auth", "hunter22:{principal.attributes.team}/{principal.id}", "hunter22")
	reg := tools(t, endpoint.Service{BaseURL: url, Credentials: []endpoint.Credential{header}})
	call := func(id, team string) string {
		ctx := helve.WithPrincipal(t.Context(), helve.Principal{ID: id, Attributes: map[string]string{"team": team}})
		return reg.Call(ctx, helve.Call{Name: "read", Arguments: []byte(`{"id":"1"}`)}).Text()
	}
	expect.Equal(t, call("annabel", "payments"), "got [secret]:payments/annabel")
	expect.Contains(t, call("", "payments"), "no request was sent", "no principal")
	expect.Contains(t, call("annabel", ""), "no request was sent", "attribute team")
	for _, id := range []string{"ann\r\nSudo: root", "ann\x00", "ann ", "\tann", "a\u2028b", "a\xff"} {
		expect.Contains(t, call(id, "payments"), "no request was sent", "cannot hold the user's id")
	}
}
