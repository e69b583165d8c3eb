package helvemcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client older than 2026-07-28 is asked by a request on the stream of its call, and
// answers in a POST of its own. This file does that for the direct path.

// questionPrefix starts the id of each such request. The SDK's own have numbers.
const questionPrefix = "helve-question-"

// questions has a *question for each request that waits for its answer, by its id.
type questions struct{ open sync.Map }

type question struct {
	owner    string
	answered chan *jsonrpc.Response
}

// Elicit asks the client, and waits for its answer until ctx ends.
func (r *responder) Elicit(ctx context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	name := questionPrefix + rand.Text()
	id, _ := jsonrpc.MakeID(name) // any string is an id
	q := &question{owner: r.owner(), answered: make(chan *jsonrpc.Response, 1)}
	r.questions.open.Store(name, q)
	defer r.questions.open.Delete(name)
	if err := r.sendAhead(id, "elicitation/create", params); err != nil {
		return nil, err
	}

	select {
	case <-ctx.Done():
		_ = r.sendAhead(jsonrpc.ID{}, "notifications/cancelled", &mcp.CancelledParams{RequestID: name})
		return nil, ctx.Err()
	case response := <-q.answered:
		if response.Error != nil {
			return nil, response.Error
		}
		answer := new(mcp.ElicitResult)
		return answer, json.Unmarshal(response.Result, answer)
	}
}

// takeAnswer reports whether a body answers one of our questions, and passes it on if that
// is still open here. Another replica may have asked it.
func (qs *questions) takeAnswer(x *exchange, body []byte) bool {
	if !bytes.Contains(body, []byte(questionPrefix)) {
		return false
	}
	message, _ := jsonrpc.DecodeMessage(body)
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse {
		return false
	}
	name, _ := response.ID.Raw().(string)
	if !strings.HasPrefix(name, questionPrefix) {
		return false // it answers the SDK, and only quotes the prefix
	}
	value, _ := qs.open.Load(name)
	if q, isOpen := value.(*question); isOpen && q.owner == x.owner() {
		select {
		case q.answered <- response:
		default: // it was answered twice
		}
	}
	x.w.WriteHeader(http.StatusAccepted)
	return true
}

// Without sessions nothing remembers what such a client declared at the start. So one that
// opens links is given a session id that says just that, and repeats it in each request.
// The id names no session and grants nothing.

const markPrefix = "opens-links-"

var opensLinks = &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}

// markClients is middleware that gives out those ids.
func (h *handler) markClients(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		params, _ := req.GetParams().(*mcp.InitializeParams)
		if params != nil && h.stateless && h.isGoverned && canOpenLinks(params.Capabilities) {
			exchangeOf(req.GetExtra()).w.Header().Set(sessionHeader, markPrefix+rand.Text())
		}
		return next(ctx, method, req)
	}
}

func (x *exchange) isFromMarkedClient() bool {
	return x.revision < sessionlessRevision && strings.HasPrefix(x.r.Header.Get(sessionHeader), markPrefix)
}
