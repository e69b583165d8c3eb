package helvemcp

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// ServeStdio serves a toolset on standard input and output, where nothing else may
// write. Calls get ctx's values, its principal included.
//
// It returns nil when the client closes the input. If ctx ends first, it cancels
// the calls that are running, waits for them, and returns ctx's error.
func ServeStdio(ctx context.Context, tools helve.Toolset, options ...Option) error {
	return serve(ctx, new(mcp.StdioTransport), tools, options)
}

func serve(ctx context.Context, transport mcp.Transport, tools helve.Toolset, options []Option) error {
	if tools == nil {
		return errNoToolset
	}
	o := newOutlet(ctx, tools, options)
	var stop context.CancelFunc
	o.lifetime, stop = context.WithCancel(o.lifetime)
	defer stop()
	o.scope = func(wire context.Context, extra *mcp.RequestExtra) (context.Context, context.CancelFunc, error) {
		scoped, err := o.identify(wire, extra)
		if err != nil {
			return nil, nil, err
		}
		scoped, done := until(scoped, ctx)
		return scoped, done, nil
	}
	o.serveAlone()
	return o.server.Run(ctx, transport)
}
