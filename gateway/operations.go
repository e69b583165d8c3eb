package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/helve/helve"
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
	list := g.authorizer.Operations
	if query.Get("decidable") == "true" {
		list = g.authorizer.Decidable
	}
	operations, next, err := list(r.Context(), f)
	g.respond(w, r, page("operations", operations, next), err)
}

func (g *Gateway) getOperation(w http.ResponseWriter, r *http.Request) {
	op, err := g.authorizer.Operation(r.Context(), r.PathValue("id"))
	g.respond(w, r, op, err)
}

// decisionShapes has the body that each verb takes, for error messages.
var decisionShapes = map[string]string{
	"approve": `nothing, or any of {"version":N,"grant":{"for":"1h","uses":20}}`,
	"deny":    `nothing, or any of {"version":N,"reason":"…"}`,
	"cancel":  `nothing, or {"version":N}`,
	"settle":  `{"tookEffect":true} or false, with "version" and "reason" if you like`,
	"undo":    `nothing, or any of {"version":N,"force":true}`,
}

func (g *Gateway) decide(verb string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A verb ignores the keys of the others, so that a client can send all the same body.
		var body struct {
			Version    *int64          `json:"version"`
			Reason     string          `json:"reason"`
			TookEffect *bool           `json:"tookEffect"`
			Force      bool            `json:"force"`
			Arguments  json.RawMessage `json:"arguments"`
			Grant      *grantBody      `json:"grant"`
		}
		if !readJSON(w, r, &body, decisionShapes[verb]) {
			return
		}
		if body.Arguments != nil {
			fail(w, http.StatusBadRequest, "nothing was done: /"+verb+" takes no arguments. To change them, send them to /revise, and approve the operation that it returns")
			return
		}
		if verb == "settle" && body.TookEffect == nil {
			fail(w, http.StatusBadRequest, `to settle, the body needs "tookEffect": true or false`)
			return
		}
		terms, err := body.Grant.terms()
		if err != nil {
			fail(w, http.StatusBadRequest, "nothing was done: "+err.Error())
			return
		}
		op, err := g.authorizer.Decide(r.Context(), r.PathValue("id"), access.Decision{
			Verb:       verb,
			Version:    body.Version,
			Reason:     body.Reason,
			TookEffect: body.TookEffect != nil && *body.TookEffect,
			Force:      body.Force,
			Grant:      terms,
		})
		g.respond(w, r, op, err)
	}
}

func (g *Gateway) revise(w http.ResponseWriter, r *http.Request) {
	const shape = `{"arguments":{…}}, with "version" if you like`
	var body struct {
		Version   *int64          `json:"version"`
		Arguments json.RawMessage `json:"arguments"`
	}
	if !readJSON(w, r, &body, shape) {
		return
	}
	if !bytes.HasPrefix(body.Arguments, []byte("{")) {
		fail(w, http.StatusBadRequest, "nothing was done, since the body has no object of arguments. Send "+shape)
		return
	}
	op, err := g.authorizer.Revise(r.Context(), r.PathValue("id"), body.Version, body.Arguments)
	if failure, ok := errors.AsType[*helve.Failure](err); ok {
		reply(w, statusOf(failure), answer{Failure: failure})
		return
	}
	g.respond(w, r, op, err)
}
