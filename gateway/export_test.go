package gateway

import (
	"log/slog"
	"net/http"
	"slices"
	"time"
)

// Patterns returns those of all routes, the console's included.
func (g *Gateway) Patterns() []string { return slices.Concat(g.mux.Patterns(), g.console.Patterns) }

// Guarded puts a handler behind the guard of the REST API and MCP.
func (g *Gateway) Guarded(next http.HandlerFunc) http.Handler { return g.guard(anyone, next) }

// SetWriteTimeout changes how long the next Serve waits for a client that does not read.
func (g *Gateway) SetWriteTimeout(timeout time.Duration) { g.writeTimeout = timeout }

// NewServer returns the server that Serve uses, for any handler.
func NewServer(handler http.Handler) *http.Server {
	return newServer(handler, writeTimeout, slog.Default())
}
