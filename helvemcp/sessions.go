package helvemcp

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// trustFor is how long the direct path serves a session after the SDK last did. The next
// request goes to the SDK again, which therefore never takes a busy session for an idle one.
const trustFor = time.Minute

// sessions is what the direct path knows of the SDK's sessions. It learns all of it by
// watching what the SDK accepts, so the SDK alone opens and ends them.
type sessions struct{ byID sync.Map }

type session struct {
	owner        string
	capabilities *mcp.ClientCapabilities

	mu           sync.Mutex
	trustedUntil time.Time
	// running has the requests that the direct path is answering, by their ids.
	running map[any]context.CancelFunc
}

// observe is middleware that notes each message that the SDK has accepted in a session.
func (s *sessions) observe(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		sdk := req.GetSession().(*mcp.ServerSession)
		if sdk.ID() == "" || sdk.InitializeParams() == nil {
			return next(ctx, method, req)
		}
		known := s.remember(sdk, exchangeOf(req.GetExtra()))
		known.trustUntil(time.Now().Add(trustFor))
		if canceled, ok := req.GetParams().(*mcp.CancelledParams); ok && canceled != nil {
			known.cancel(canceled.RequestID)
		}
		return next(ctx, method, req)
	}
}

// remember returns the entry for a session, which lasts until the SDK has closed that.
func (s *sessions) remember(sdk *mcp.ServerSession, x *exchange) *session {
	fresh := &session{owner: x.owner(), capabilities: sdk.InitializeParams().Capabilities, running: map[any]context.CancelFunc{}}
	known, wasKnown := s.byID.LoadOrStore(sdk.ID(), fresh)
	if !wasKnown {
		go func() {
			_ = sdk.Wait() // it has ended, whatever the cause
			s.byID.Delete(sdk.ID())
		}()
	}
	return known.(*session)
}

// find returns the session that a request names, if it is that caller's own and still trusted.
func (s *sessions) find(x *exchange) *session {
	value, _ := s.byID.Load(x.r.Header.Get(sessionHeader))
	known, _ := value.(*session)
	if known == nil || known.owner != x.owner() {
		return nil
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	if time.Now().After(known.trustedUntil) {
		return nil
	}
	return known
}

// distrust leaves a session to the SDK at once, since its owner is about to end it.
func (s *sessions) distrust(x *exchange) {
	if known := s.find(x); known != nil {
		known.trustUntil(time.Time{})
	}
}

func (s *session) trustUntil(end time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trustedUntil = end
}

// start returns a context that the client can cancel by the request's id, and a function
// to call at the end. It returns false if a request with that id is running already.
func (s *session) start(ctx context.Context, id any) (_ context.Context, end func(), ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[id] != nil {
		return nil, nil, false
	}
	ctx, cancel := context.WithCancel(ctx)
	s.running[id] = cancel
	return ctx, func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, id)
	}, true
}

func (s *session) cancel(requestID any) {
	id, err := jsonrpc.MakeID(requestID)
	if err != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[id.Raw()]; cancel != nil {
		cancel()
	}
}
