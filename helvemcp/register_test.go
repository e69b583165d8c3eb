package helvemcp

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func addOwn(server *mcp.Server, name string) {
	mcp.AddTool(server, &mcp.Tool{Name: name}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "the server's own"}}}, nil, nil
	})
}

func TestATakenNameIsAnErrorAndChangesNothing(t *testing.T) {
	server := newServer(nil)
	addOwn(server, "b")
	expect.Error(t, Register(server, registry(t, ranked("a", 5), ranked("b", 5))), `already has a tool named "b"`)
	c := connect(t, inMemory(t, server), sessionRevision)
	expect.Equal(t, c.names(), "b")
	expect.Equal(t, c.text("b"), "the server's own")
}

func TestTheServersOwnToolWinsALaterClash(t *testing.T) {
	server, reg := newServer(nil), registry(t, ranked("a", 5))
	addOwn(server, "b")
	expect.OK(t, Register(server, reg, WithContext(t.Context())))
	addOwn(server, "a")
	c := connect(t, inMemory(t, server), sessionRevision)
	for _, change := range []func(){func() { expect.OK(t, reg.Add(ranked("b", 5))) }, func() { reg.Remove("a", "b") }} {
		change()
		<-c.changed
		expect.Equal(t, c.names(), "a b")
		expect.Equal(t, c.text("a")+", "+c.text("b"), "the server's own, the server's own")
	}
}

func TestToolsetsShareAServer(t *testing.T) {
	server := newServer(nil)
	expect.OK(t, Register(server, owned{registry(t, ranked("all_a", 5), ranked("bob_a", 5))}, WithContext(t.Context())))
	expect.Error(t, Register(server, registry(t, ranked("bob_a", 5))), `"bob_a"`)
	expect.OK(t, Register(server, owned{registry(t, ranked("all_b", 5))}, WithContext(t.Context())))
	c := connect(t, inMemory(t, server), sessionlessRevision)
	expect.Equal(t, c.names(), "all_b all_a")
	expect.Equal(t, c.text("all_a")+c.text("all_b"), "all_aall_b")
	expect.Equal(t, c.refusal("bob_a"), c.refusal("missing"))
}

func TestTheServersMiddlewareCanSetThePrincipal(t *testing.T) {
	server := newServer(nil)
	expect.OK(t, Register(server, owned{registry(t, ranked("ann_a", 5), ranked("bob_a", 5))}, WithContext(t.Context())))
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			return next(helve.WithPrincipal(ctx, helve.Principal{ID: "ann"}), method, req)
		}
	})
	c := connect(t, inMemory(t, server), sessionRevision)
	expect.Equal(t, c.names()+" "+c.text("ann_a"), "ann_a ann_a")
}

func TestRegisterSaysWhatIsWrong(t *testing.T) {
	expect.Error(t, Register(nil, helve.NewRegistry()), "server is nil")
	expect.Error(t, Register(newServer(nil), nil), "toolset is nil")
	for _, refuse := range []mcp.MethodHandler{
		func(context.Context, string, mcp.Request) (mcp.Result, error) { return nil, errors.New("sign in") },
		func(_ context.Context, _ string, req mcp.Request) (mcp.Result, error) {
			return nil, errors.New(req.GetExtra().TokenInfo.UserID)
		},
	} {
		server := newServer(nil)
		server.AddReceivingMiddleware(func(mcp.MethodHandler) mcp.MethodHandler { return refuse })
		expect.Error(t, Register(server, helve.NewRegistry()), "add its middleware after Register")
	}
}

// The bubble fails the test if the goroutine that watches outlives its context.
func TestTheToolsetStillAnswersOnceWatchingEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(context.Background())
		server, reg := newServer(nil), registry(t, ranked("old", 5))
		expect.OK(t, Register(server, reg, WithContext(ctx)))
		c := connect(t, inMemory(t, server), sessionlessRevision)
		stop()
		expect.OK(t, reg.Replace([]string{"old"}, ranked("new", 5)))
		expect.Equal(t, c.names()+" "+c.text("new"), "new new")
		expect.Equal(t, c.refusal("old").Code, jsonrpc.CodeInvalidParams)
	})
}
