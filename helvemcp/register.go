package helvemcp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// Register adds a toolset to a server, beside the tools that the server has, and
// tells its clients when the toolset changes. A name that the server has already
// is an error. If names clash later, the server's own tool is the one served.
//
// Add the server's receiving middleware after Register, so that it wraps the
// toolset's lists as well as its calls.
//
// In an HTTP session the SDK gives every request the context of the first. Tell
// callers apart there with [WithPrincipal], or use [NewHandler].
func Register(server *mcp.Server, tools helve.Toolset, options ...Option) error {
	if server == nil {
		return errors.New("helvemcp: the server is nil")
	}
	if tools == nil {
		return errNoToolset
	}
	m := &mirror{outlet: newOutlet(context.Background(), tools, options)}
	m.server = server
	m.scope = func(ctx context.Context, extra *mcp.RequestExtra) (context.Context, context.CancelFunc, error) {
		ctx, err := m.identify(ctx, extra)
		return ctx, func() {}, err
	}
	// Middleware that changes nothing is the only way to reach the server's handler.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		m.inner = next
		return next
	})
	catalog, changed := tools.Catalog()
	held, err := m.survey()
	if err == nil {
		err = held.clashes(catalog)
	}
	if err != nil {
		return err
	}
	// The middleware comes first, so that no client sees a stub.
	server.AddReceivingMiddleware(m.middleware)
	m.update(held, catalog)
	m.announce()
	go m.watch(changed, func(catalog []helve.Definition) {
		held, err := m.survey()
		if err == nil {
			m.update(held, catalog)
			err = held.clashes(catalog)
		}
		if err != nil {
			slog.ErrorContext(m.lifetime, "helvemcp: following a change to the toolset", "error", err)
		}
	})
	return nil
}

func (m *mirror) middleware(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch req := req.(type) {
		case *mcp.ListToolsRequest:
			if ctx.Value(surveyKey{}) != nil {
				break
			}
			held, err := m.read(ctx, next, *req)
			if err != nil {
				return nil, err
			}
			return m.list(ctx, req, held)
		case *mcp.CallToolRequest:
			result, err := next(ctx, method, req)
			if m.isLeftToUs(err, req.Params.Name) {
				return m.call(ctx, req)
			}
			return result, err
		}
		return next(ctx, method, req)
	}
}

// isLeftToUs reports whether a call found no tool and has yet to reach the
// toolset, which may know more than the mirror does.
func (m *mirror) isLeftToUs(err error, name string) bool {
	if unknown, ok := errors.AsType[unknownTool](err); ok {
		return unknown.to != m.outlet
	}
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && refusal.Code == jsonrpc.CodeInvalidParams && refusal.Message == fmt.Sprintf("unknown tool %q", name)
}
