package gateway

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

func (g *Gateway) listOperations(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	f, ok := govern.OperationFilter{Principal: query.Get("principal"), Tool: query.Get("tool"), Conversation: query.Get("conversation")}, false
	if f.Limit, f.Before, ok = paging(w, r, 100, 1000); !ok {
		return
	}
	for state := range strings.FieldsFuncSeq(strings.Join(query["state"], ","), func(r rune) bool { return r == ',' }) {
		if f.States = append(f.States, govern.State(state)); !slices.Contains(access.States, govern.State(state)) || len(f.States) > len(access.States) {
			fail(w, http.StatusBadRequest, fmt.Sprint("state is a list of some of ", access.States))
			return
		}
	}
	operations, next, err := g.authorizer.Operations(r.Context(), f)
	g.respond(w, r, page("operations", operations, next), err)
}

func (g *Gateway) getOperation(w http.ResponseWriter, r *http.Request) {
	op, err := g.authorizer.Operation(r.Context(), r.PathValue("id"))
	g.respond(w, r, op, err)
}

func (g *Gateway) decide(verb string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		text, ok := readBody(w, r)
		if !ok {
			return
		}
		var body struct {
			Reason     string `json:"reason"`
			TookEffect *bool  `json:"tookEffect"`
			Force      bool   `json:"force"`
		}
		if len(bytes.TrimSpace(text)) > 0 && json.Unmarshal(text, &body) != nil || verb == "settle" && body.TookEffect == nil {
			fail(w, http.StatusBadRequest, `the body is empty or {"reason":"…"}, and to settle it needs "tookEffect": true or false`)
			return
		}
		decision := access.Decision{Verb: verb, Reason: body.Reason, TookEffect: body.TookEffect != nil && *body.TookEffect, Force: body.Force}
		op, err := g.authorizer.Decide(r.Context(), r.PathValue("id"), decision)
		g.respond(w, r, op, err)
	}
}

func (g *Gateway) undoConversation(w http.ResponseWriter, r *http.Request) {
	undone, err := g.authorizer.UndoConversation(r.Context(), r.PathValue("id"))
	g.respond(w, r, page("operations", undone, 0), err)
}
