package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/helve/helve"
)

// user makes every request. A real backend takes the principal from its session.
var user = helve.Principal{ID: "ada"}

func (c *chat) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /chats/{id}", c.postMessage)
	mux.HandleFunc("GET /chats/{id}", getConversation)
	mux.HandleFunc("POST /operations/{id}/approve", c.approve)
	return http.NewCrossOriginProtection().Handler(mux)
}

func (c *chat) postMessage(w http.ResponseWriter, r *http.Request) {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<16))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	ctx := helve.WithPrincipal(r.Context(), user)
	if err := c.say(ctx, r.PathValue("id"), string(text), flushing{w}); err != nil {
		fmt.Fprintf(w, "\n[failed: %v]\n", err) // the status may have been sent already
	}
}

func getConversation(w http.ResponseWriter, r *http.Request) {
	conv, err := load(r.PathValue("id"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(conv)
}

func (c *chat) approve(w http.ResponseWriter, r *http.Request) {
	if _, err := c.gov.Approve(r.Context(), r.PathValue("id"), user); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	}
}

// flushing sends each piece of text as soon as it is written.
type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.w.Write(p)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.w).Flush()
}
