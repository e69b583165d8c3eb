package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
)

// A gateway is an http.Handler. Here an agent asks for a write, and a person approves it.
func ExampleNew() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "helve")
	defer os.RemoveAll(dir)
	const url = "https://tools.example"
	gov, err := govern.Open(ctx, filepath.Join(dir, "helve.db"), gateway.Links(url))
	if err != nil {
		log.Panic(err)
	}
	defer gov.Close()
	reg := helve.NewRegistry(helve.WithGate(gov))
	_ = reg.Add(hotelTools()...)
	gw, err := gateway.New(gov, reg, gateway.Config{URL: url})
	if err != nil {
		log.Panic(err)
	}
	defer gw.Close()

	agent, _ := gw.CreateToken(ctx, gateway.Token{User: "u17", Role: gateway.RoleAgent})
	person, _ := gw.CreateToken(ctx, gateway.Token{User: "u17", Role: gateway.RoleUser})
	var answer struct{ Operation govern.Operation }
	_ = json.Unmarshal(postAs(agent, gw, "/v1/tools/book_room/call").Body.Bytes(), &answer)
	fmt.Println(answer.Operation.State)

	approve := "/v1/operations/" + answer.Operation.ID + "/approve"
	fmt.Println("the agent:", postAs(agent, gw, approve).Code)
	fmt.Println("the person:", postAs(person, gw, approve).Code)
	op, _ := gov.Wait(ctx, answer.Operation.ID)
	fmt.Println(op.State)
	// Output:
	// pending
	// the agent: 403
	// the person: 200
	// succeeded
}

// A token can be limited to some tools. The others do not exist for it.
func ExampleGateway_CreateToken() {
	gw, stop := hotelGateway(gateway.Config{})
	defer stop()

	token := gateway.Token{User: "u17", Role: gateway.RoleAgent, Selector: "risk<=R1"}
	reader, _ := gw.CreateToken(context.Background(), token)
	fmt.Println(postAs(reader, gw, "/v1/tools/list_rooms/call").Code)
	fmt.Println(postAs(reader, gw, "/v1/tools/book_room/call").Code)
	// Output:
	// 200
	// 404
}

// A profile puts a token's user in groups, which rules and tools can read.
func ExampleProfile() {
	gw, stop := hotelGateway(gateway.Config{}, govern.WithRules(govern.Rule{When: `!("staff" in principal.roles)`, Deny: true}))
	defer stop()

	for _, group := range []string{"staff", "guests"} {
		profile := &gateway.Profile{Groups: []string{group}}
		token, _ := gw.CreateToken(context.Background(), gateway.Token{User: "u17", Role: gateway.RoleAgent, Profile: profile})
		fmt.Println(group, postAs(token, gw, "/v1/tools/list_rooms/call").Code)
	}
	// Output:
	// staff 200
	// guests 403
}

// MCP clients connect at /mcp. With Disclose they see the pinned tools, and search for the rest.
func ExampleConfig_disclose() {
	ctx := context.Background()
	gw, stop := hotelGateway(gateway.Config{Disclose: true, Pinned: []string{"list_rooms"}})
	defer stop()
	server := httptest.NewServer(gw)
	defer server.Close()

	token, _ := gw.CreateToken(ctx, gateway.Token{User: "u17", Role: gateway.RoleAgent})
	signedIn := oauth2.NewClient(ctx, oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token}))
	client := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: server.URL + "/mcp", HTTPClient: signedIn}, nil)
	if err != nil {
		log.Panic(err)
	}
	defer session.Close()
	for tool := range session.Tools(ctx, nil) {
		fmt.Println(tool.Name)
	}
	// Unordered output:
	// list_rooms
	// search_tools
	// call_tool
	// get_operation_outcome
}

// With OIDC, MCP clients and people sign in at the company's provider.
func ExampleOIDC() {
	gw, stop := hotelGateway(gateway.Config{OIDC: &gateway.OIDC{
		Issuer:    "https://id.example",
		Audience:  "https://tools.example/mcp",
		Approvers: []string{"leads"},
	}})
	defer stop()

	// A client that comes without a token is told where to learn of the provider.
	fmt.Println(postAs("", gw, "/mcp").Header().Get("WWW-Authenticate"))
	// Output: Bearer realm="helve", resource_metadata="https://tools.example/.well-known/oauth-protected-resource"
}

func hotelTools() []helve.Tool {
	list, _ := helve.Func(helve.Definition{Name: "list_rooms", Risk: helve.R1}, func(context.Context, struct{}) ([]int, error) { return []int{7}, nil })
	book, _ := helve.Func(helve.Definition{Name: "book_room", Risk: helve.R3}, func(context.Context, struct{}) (string, error) { return "Booked.", nil })
	return []helve.Tool{list, book}
}

// hotelGateway sets a gateway up as the example of New does.
func hotelGateway(config gateway.Config, options ...govern.Option) (_ *gateway.Gateway, stop func()) {
	dir, _ := os.MkdirTemp("", "helve")
	gov, err := govern.Open(context.Background(), filepath.Join(dir, "helve.db"), options...)
	if err != nil {
		log.Panic(err)
	}
	reg := helve.NewRegistry(helve.WithGate(gov))
	_ = reg.Add(hotelTools()...)
	config.URL = "https://tools.example"
	gw, err := gateway.New(gov, reg, config)
	if err != nil {
		log.Panic(err)
	}
	return gw, func() {
		gw.Close()
		gov.Close()
		os.RemoveAll(dir)
	}
}

func postAs(token string, gw http.Handler, path string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "https://tools.example"+path, strings.NewReader("{}"))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response := httptest.NewRecorder()
	gw.ServeHTTP(response, request)
	return response
}
