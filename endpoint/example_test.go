package endpoint_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
)

// registryOf returns a registry with the tools of some operations.
func registryOf(service endpoint.Service, operations ...endpoint.Operation) *helve.Registry {
	tools, err := service.Tools(operations...)
	if err != nil {
		log.Panic(err)
	}
	reg := helve.NewRegistry(helve.WithGate(helve.Confirm(func(context.Context, *helve.Request) (bool, error) { return true, nil })))
	if err := reg.Add(tools...); err != nil {
		log.Panic(err)
	}
	return reg
}

// Parameters and the fields of a body become the arguments of one tool.
func ExampleOperation() {
	op := endpoint.Operation{
		Definition: helve.Definition{Name: "book_room"},
		Method:     "POST",
		Path:       "/rooms/{id}/bookings",
		Params:     []endpoint.Param{{Name: "notify", In: endpoint.InQuery, Schema: []byte(`{"type":"boolean"}`)}},
		Body:       &endpoint.Body{Schema: []byte(`{"type":"object","properties":{"guest":{"type":"string"}}}`)},
	}
	arguments, _ := op.Arguments()
	for _, argument := range arguments {
		fmt.Println(argument.Name, argument.In)
	}
	fmt.Println(op.Risk())
	// Unordered output:
	// id path
	// notify query
	// guest body
	// R3
}

// A write can name the read that shows an approver what it will change, and how it is undone.
func ExampleOperation_before() {
	router := http.NewServeMux()
	router.HandleFunc("GET /rooms/7", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"name":"Attic","beds":1}`) })
	tools, _ := endpoint.Service{Handler: router}.Tools(endpoint.Operation{
		Definition: helve.Definition{Name: "edit_room"},
		Method:     "PATCH",
		Path:       "/rooms/{id}",
		Body:       &endpoint.Body{Schema: []byte(`{"type":"object","properties":{"beds":{"type":"integer"}}}`)},
		Before:     "GET /rooms/{args.id}",
		Undo:       "restore",
	})
	show := func(ctx context.Context, req *helve.Request) (bool, error) {
		preview, err := req.Preview(ctx)
		for _, change := range preview.Changes {
			fmt.Printf("%s: %s to %s\n", change.Path, change.Before, change.After)
		}
		return false, err
	}
	reg := helve.NewRegistry(helve.WithGate(helve.Confirm(show)))
	_ = reg.Add(tools...)
	reg.Call(context.Background(), helve.Call{Name: "edit_room", Arguments: []byte(`{"id":7,"beds":2}`)})
	// Output: /beds: 1 to 2
}

// A credential goes with each request, and is taken out of whatever comes back.
func ExampleBearer() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer key-of-the-hotel" {
			fmt.Fprint(w, "Signed in with key-of-the-hotel.")
		}
	}))
	defer api.Close()

	service := endpoint.Service{BaseURL: api.URL, Credentials: []endpoint.Credential{endpoint.Bearer("key-of-the-hotel")}}
	reg := registryOf(service, endpoint.Operation{Definition: helve.Definition{Name: "whoami"}, Method: "GET", Path: "/me"})
	fmt.Println(reg.Call(context.Background(), helve.Call{Name: "whoami"}).Text())
	// Output: Signed in with [secret].
}

// A write that gets a 5xx may have taken effect, unless the service is known to say otherwise by it.
func ExampleService_noEffectStatuses() {
	busy := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	pay := endpoint.Operation{Definition: helve.Definition{Name: "pay"}, Method: "POST", Path: "/payments"}

	for _, service := range []endpoint.Service{{Handler: busy}, {Handler: busy, NoEffectStatuses: []int{503}}} {
		fmt.Println(registryOf(service, pay).Call(context.Background(), helve.Call{Name: "pay"}).Failure.Code)
	}
	// Output:
	// outcome_unknown
	// tool_error
}
