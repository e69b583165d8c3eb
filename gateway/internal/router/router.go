// Package router has a multiplexer that can list its routes, so that a test can check
// who may use each of them.
package router

import "net/http"

// Mux is an [http.ServeMux] that remembers its patterns. The zero value is ready for use.
type Mux struct {
	http.ServeMux
	patterns []string
}

// Handle adds a route.
func (m *Mux) Handle(pattern string, handler http.Handler) {
	m.ServeMux.Handle(pattern, handler)
	m.patterns = append(m.patterns, pattern)
}

// HandleFunc adds a route.
func (m *Mux) HandleFunc(pattern string, handler http.HandlerFunc) { m.Handle(pattern, handler) }

// Patterns returns those of all routes.
func (m *Mux) Patterns() []string { return m.patterns }
