package gateway

import (
	"net/http"
	"slices"
)

// Patterns returns those of all routes, the console's included.
func (g *Gateway) Patterns() []string { return slices.Concat(g.mux.Patterns(), g.console.Patterns) }

// Guarded puts a handler behind the guard of the REST API and MCP.
func (g *Gateway) Guarded(next http.HandlerFunc) http.Handler { return g.guard(anyone, next) }
