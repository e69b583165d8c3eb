// Package apitest stands in for the model APIs. Its server answers with scripted
// replies, and refuses with 400 whatever the real API is known to refuse. The
// rules are written apart from the code that they check.
package apitest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/helve/helve/internal/jsontree"
)

type value = jsontree.Value

// Reply is what the model says in one turn.
type Reply struct {
	Text  string
	Calls []Call
	// Cut ends the reply at the token limit, and Broken ends its stream with no reason.
	Cut, Broken bool
	// Stop is the reason why the reply ends, in the API's own word, if it is not the usual one.
	Stop string
}

// Call is a call, whose arguments may be cut off.
type Call struct{ Name, Arguments string }

// Server serves all four APIs.
type Server struct {
	URL string

	mu       sync.Mutex
	replies  []Reply
	requests []*value
}

// api is one API: what it refuses, and how it says a reply.
type api interface {
	check(c *checker, request *value)
	whole(r Reply, turn int) any
	events(r Reply, turn int) []object
}

type object = map[string]any

// Serve starts a server that gives the replies in turn, and then says "Done.".
func Serve(tb testing.TB, replies ...Reply) *Server {
	s := &Server{replies: replies}
	mux := http.NewServeMux()
	for pattern, api := range map[string]api{
		"POST /chat/completions": chat{}, "POST /responses": responses{}, "POST /v1/messages": messages{}, "POST /{version}/models/": gemini{},
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(api, w, r) })
	}
	server := httptest.NewServer(mux)
	tb.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Last returns the last request that was accepted.
func (s *Server) Last() *jsontree.Value {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[len(s.requests)-1]
}

func (s *Server) serve(api api, w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request, err := jsontree.Parse(string(body))
	var c checker
	c.refuseIf(err != nil, "the body is not JSON: %v", err)
	api.check(&c, request)
	w.Header().Set("Content-Type", "application/json")
	if c.faults != nil {
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(object{"error": object{"code": 400, "message": strings.Join(c.faults, "; ")}})
		return
	}

	s.mu.Lock()
	turn := len(s.requests)
	reply := Reply{Text: "Done."}
	s.requests = append(s.requests, request)
	if turn < len(s.replies) {
		reply = s.replies[turn]
	}
	s.mu.Unlock()
	if !request.Get("stream").IsTrue() && !strings.Contains(r.URL.Path, ":stream") {
		_ = json.NewEncoder(w).Encode(api.whole(reply, turn))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	events := api.events(reply, turn)
	if reply.Broken {
		events = events[:len(events)-1]
	}
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
}

type checker struct{ faults []string }

func (c *checker) refuseIf(fault bool, format string, args ...any) {
	if fault {
		c.faults = append(c.faults, fmt.Sprintf(format, args...))
	}
}

func callID(turn, i int) string { return fmt.Sprintf("call_%d_%d", turn, i) }

func halves(text string) []string { return []string{text[:len(text)/2], text[len(text)/2:]} }

// input is what an API that sends arguments as an object makes of the text.
func input(text string) json.RawMessage {
	if !json.Valid([]byte(text)) {
		text = "{}"
	}
	return json.RawMessage(text)
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
