package helvemcp_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
)

func greeter() *helve.Registry {
	greet, err := helve.Func(helve.Definition{Name: "greet", Description: "Greets the user.", Risk: helve.R0},
		func(ctx context.Context, _ struct{}) (string, error) {
			user, _ := helve.PrincipalFrom(ctx)
			return "Hello, " + user.ID, nil
		})
	check(err)
	reg := helve.NewRegistry()
	check(reg.Add(greet))
	return reg
}

// greet calls the tool as any MCP client would.
func greet(ctx context.Context, transport mcp.Transport) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(ctx, transport, nil)
	check(err)
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "greet"})
	check(err)
	fmt.Println(result.Content[0].(*mcp.TextContent).Text)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleRegister() {
	ctx, stop := context.WithCancel(helve.WithPrincipal(context.Background(), helve.Principal{ID: "ann"}))
	defer stop()
	reg := greeter()

	server := mcp.NewServer(&mcp.Implementation{Name: "crm", Version: "1.0.0"}, nil)
	err := helvemcp.Register(server, reg, helvemcp.WithContext(ctx))
	check(err)

	near, far := mcp.NewInMemoryTransports()
	_, err = server.Connect(ctx, far, nil)
	check(err)
	greet(ctx, near)
	// Output: Hello, ann
}

// authenticate stands for a program's own check of a request's credentials.
func authenticate(r *http.Request) (helve.Principal, error) {
	name, password, _ := r.BasicAuth()
	if password != "example" {
		return helve.Principal{}, errors.New("wrong password")
	}
	return helve.Principal{ID: name}, nil
}

func ExampleNewHandler() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	reg := greeter()
	mux := http.NewServeMux()

	handler, err := helvemcp.NewHandler(reg, helvemcp.WithContext(ctx))
	check(err)

	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		user, err := authenticate(r)
		if err != nil {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r.WithContext(helve.WithPrincipal(r.Context(), user)))
	})

	server := httptest.NewServer(mux)
	defer server.Close()
	greet(ctx, &mcp.StreamableClientTransport{Endpoint: "http://bob:example@" + server.Listener.Addr().String() + "/mcp"})
	// Output: Hello, bob
}
