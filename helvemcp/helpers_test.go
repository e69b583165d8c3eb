package helvemcp

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

const sessionRevision = "2025-11-25"

var revisions = []string{sessionRevision, sessionlessRevision}

type handlerFunc = func(context.Context, json.RawMessage) (any, error)

func returning(v any) handlerFunc {
	return func(context.Context, json.RawMessage) (any, error) { return v, nil }
}

func named(name string, handler handlerFunc) helve.Tool {
	return expect.Must(helve.New(helve.Definition{Name: name, Description: "A tool for a test."}, handler))
}

func ranked(name string, priority int) helve.Tool {
	return expect.Must(helve.New(helve.Definition{Name: name, Metadata: helve.Metadata{"priority": priority}}, returning(name)))
}

func registry(t *testing.T, tools ...helve.Tool) *helve.Registry {
	reg := helve.NewRegistry()
	expect.OK(t, reg.Add(tools...))
	return reg
}

// owned shows each caller the tools whose names start with their id, and "all_" ones.
type owned struct{ *helve.Registry }

func sees(ctx context.Context, name string) bool {
	p, _ := helve.PrincipalFrom(ctx)
	return strings.HasPrefix(name, p.ID+"_") || strings.HasPrefix(name, "all_")
}

func (o owned) Definitions(ctx context.Context) []helve.Definition {
	return slices.DeleteFunc(o.Registry.Definitions(ctx), func(def helve.Definition) bool { return !sees(ctx, def.Name) })
}

func (o owned) Lookup(ctx context.Context, name string) (helve.Definition, bool) {
	if !sees(ctx, name) {
		return helve.Definition{}, false
	}
	return o.Registry.Lookup(ctx, name)
}

func (o owned) Call(ctx context.Context, call helve.Call) helve.Result {
	if _, ok := o.Lookup(ctx, call.Name); !ok {
		return helve.Result{Failure: &helve.Failure{Code: helve.CodeUnknownTool, Message: "you have no such tool"}}
	}
	return o.Registry.Call(ctx, call)
}

func as(id string) Option {
	return WithPrincipal(func(context.Context, mcp.RequestExtra) (helve.Principal, error) { return helve.Principal{ID: id}, nil })
}

// way starts to serve a toolset and returns a transport that leads to it.
type way func(t *testing.T, tools helve.Toolset, options ...Option) mcp.Transport

func viaRegister(t *testing.T, tools helve.Toolset, options ...Option) mcp.Transport {
	server := newServer(nil)
	expect.OK(t, Register(server, tools, append(options, WithContext(t.Context()))...))
	return inMemory(t, server)
}

func viaStream(t *testing.T, tools helve.Toolset, options ...Option) mcp.Transport {
	near, far := mcp.NewInMemoryTransports()
	go serve(t.Context(), far, tools, options) //nolint:errcheck // it ends with the test
	return near
}

func viaHTTP(t *testing.T, tools helve.Toolset, options ...Option) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: listen(t, newHandler(t, tools, options...))}
}

// everyWay runs a test for each way to serve, in an old and a new revision.
func everyWay(t *testing.T, test func(t *testing.T, serve way, revision string)) {
	for name, serve := range map[string]way{"Register": viaRegister, "stream": viaStream, "HTTP": viaHTTP} {
		for _, revision := range revisions {
			t.Run(name+"/"+revision, func(t *testing.T) { test(t, serve, revision) })
		}
	}
}

func newServer(options *mcp.ServerOptions) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: "own"}, options)
}

func inMemory(t *testing.T, server *mcp.Server) mcp.Transport {
	near, far := mcp.NewInMemoryTransports()
	expect.Must(server.Connect(t.Context(), far, nil))
	return near
}

func newHandler(t *testing.T, tools helve.Toolset, options ...Option) http.Handler {
	return expect.Must(NewHandler(tools, append([]Option{WithContext(t.Context())}, options...)...))
}

func listen(t *testing.T, handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/mcp"
}

// client is the SDK's, with what the server has told it unasked.
type client struct {
	*mcp.ClientSession
	t        *testing.T
	changed  chan struct{}
	progress chan *mcp.ProgressNotificationParams
}

func connect(t *testing.T, transport mcp.Transport, revision string) client {
	t.Helper()
	c := client{t: t, changed: make(chan struct{}, 100), progress: make(chan *mcp.ProgressNotificationParams, 100)}
	var err error
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { c.changed <- struct{}{} },
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) { c.progress <- req.Params },
	}).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	expect.OK(t, err)
	t.Cleanup(func() { c.Close() })
	expect.Equal(t, c.InitializeResult().ProtocolVersion, revision)
	return c
}

func (c client) names() string {
	c.t.Helper()
	var names []string
	for tool, err := range c.Tools(c.t.Context(), nil) {
		expect.OK(c.t, err)
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func (c client) call(params *mcp.CallToolParams) *mcp.CallToolResult {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), params)
	expect.OK(c.t, err)
	return result
}

func (c client) text(tool string) string {
	c.t.Helper()
	return c.call(&mcp.CallToolParams{Name: tool}).Content[0].(*mcp.TextContent).Text
}

// refusal returns the JSON-RPC error that a call gets.
func (c client) refusal(tool string) jsonrpc.Error {
	c.t.Helper()
	_, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool})
	return wireError(c.t, err)
}

func wireError(t *testing.T, err error) jsonrpc.Error {
	t.Helper()
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok {
		t.Fatalf("got %v; want a JSON-RPC error", err)
	}
	return jsonrpc.Error{Code: refusal.Code, Message: refusal.Message}
}
