package helvemcp

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/awaiting"
)

// sessionlessRevision is the first protocol revision that has no sessions.
// Revisions are dates, so they compare as text.
const sessionlessRevision = "2026-07-28"

var (
	errNoToolset       = errors.New("helvemcp: the toolset is nil")
	errUnauthenticated = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the request's credentials were not accepted"}
)

// outlet answers a server's requests for tools from one toolset.
type outlet struct {
	settings
	tools  helve.Toolset
	server *mcp.Server
	cache  toolCache
	// isGoverned says that calls can wait for a person.
	isGoverned bool

	// scope returns the context that the toolset sees, and a function to call when
	// the request has been answered.
	scope func(context.Context, *mcp.RequestExtra) (context.Context, context.CancelFunc, error)
}

func newOutlet(lifetime context.Context, tools helve.Toolset, options []Option) *outlet {
	catalog, _ := tools.Catalog()
	return &outlet{settings: newSettings(lifetime, options), tools: tools, isGoverned: awaiting.IsGoverned(catalog)}
}

// serveAlone gives the outlet a server that has no other tools. Requests go
// straight to the toolset, which spares the SDK reading a schema at each call.
func (o *outlet) serveAlone() {
	options := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{}}
	if o.isGoverned {
		options.Instructions = instructions
	}
	o.server = mcp.NewServer(&o.implementation, options)
	o.server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch req := req.(type) {
			case *mcp.ListToolsRequest:
				return o.list(ctx, req, listing{pageSize: mcp.DefaultPageSize})
			case *mcp.CallToolRequest:
				return o.call(ctx, req)
			}
			return next(ctx, method, req)
		}
	})
	_, changed := o.tools.Catalog()
	o.announce()
	go o.watch(changed, func([]helve.Definition) {})
}

// identify puts the request's principal in its context.
func (o *outlet) identify(ctx context.Context, extra *mcp.RequestExtra) (context.Context, error) {
	if o.principal == nil {
		return ctx, nil
	}
	if extra == nil {
		extra = new(mcp.RequestExtra)
	}
	principal, err := o.principal(ctx, *extra)
	if err != nil {
		return nil, errUnauthenticated
	}
	return helve.WithPrincipal(ctx, principal), nil
}

// until returns a context like ctx that also ends when other does.
func until(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
