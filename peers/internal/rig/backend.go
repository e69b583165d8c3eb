//go:build linux

package rig

import (
	_ "embed" // for the description
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

//go:embed openapi.yaml
var description []byte

// The backend's tools. Each takes the name of a thing, and each write has an undo.
const (
	Read         = "read"
	WriteR2      = "write_r2"
	WriteR3      = "write_r3"
	WriteR4      = "write_r4"
	IdempotentR2 = "idempotent_r2"
	IdempotentR3 = "idempotent_r3"
	// Undo is the Tool of a request that takes a write back.
	Undo = "undo"
)

// Request is one that has reached the backend whole.
type Request struct {
	Tool, Name, IdempotencyKey string
}

// Backend starts the service behind the tools, and returns its URL. The handler is
// called concurrently, and chooses the status of each answer.
func Backend(tb testing.TB, handle func(Request) (status int)) string {
	serve := func(w http.ResponseWriter, r *http.Request, tool string) {
		if _, err := io.Copy(io.Discard, r.Body); err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		name := r.PathValue("name")
		status := handle(Request{tool, name, r.Header.Get("Idempotency-Key")})
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"id":%q}`, name) //nolint:gosec // it is JSON, for a test
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /things/{name}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, Read) })
	mux.HandleFunc("DELETE /things/{name}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, Undo) })
	mux.HandleFunc("POST /{tool}/{name}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, r.PathValue("tool")) })
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	return server.URL
}

// Recorder is a backend's handler that accepts every request, and remembers it.
type Recorder struct {
	mu   sync.Mutex
	seen []string
}

// Handle is the handler to give to [Backend].
func (r *Recorder) Handle(request Request) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen = append(r.seen, request.Tool+" "+request.Name)
	return http.StatusOK
}

// Seen returns the tool and name of each request so far, such as "read a".
func (r *Recorder) Seen() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.seen)
}
