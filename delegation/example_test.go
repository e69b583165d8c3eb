package delegation_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/helve/helve"
	"github.com/helve/helve/delegation"
	"github.com/helve/helve/endpoint"
)

func Example() {
	key, err := delegation.NewSecret([]byte(rand.Text() + rand.Text()))
	if err != nil {
		log.Fatal(err)
	}

	verifier := delegation.Verifier{Key: key, Audience: "room-desk"}
	handler := verifier.Middleware(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, _ := helve.PrincipalFrom(r.Context())
		fmt.Fprintf(w, "Hello, %s.", user.ID)
	}))
	server := httptest.NewServer(handler)

	credential, err := delegation.Signer{Key: key, Audience: "room-desk"}.Credential()
	if err != nil {
		log.Fatal(err)
	}
	service := endpoint.Service{BaseURL: server.URL, Credentials: []endpoint.Credential{credential}}

	tools, err := service.Tools(endpoint.Operation{Definition: helve.Definition{Name: "greet"}, Method: "GET", Path: "/greeting"})
	if err != nil {
		log.Fatal(err)
	}
	reg := helve.NewRegistry()
	if err := reg.Add(tools...); err != nil {
		log.Fatal(err)
	}
	ctx := helve.WithPrincipal(context.Background(), helve.Principal{ID: "u17"})
	fmt.Println(reg.Call(ctx, helve.Call{Name: "greet"}).Text())
	server.Close()
	// Output: Hello, u17.
}
