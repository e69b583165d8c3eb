package helvemcp

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// sessionIdle bounds what clients that vanish leave behind. It is long because
// many clients do not recover from losing a session.
const sessionIdle = 24 * time.Hour

// NewHandler returns a handler that serves a toolset over streamable HTTP, at
// whatever path it is given.
//
// It does not authenticate: wrap it in middleware that does, or use [WithPrincipal].
// The toolset sees the values of each request's own context, its principal included.
// Clients older than 2026-07-28 get a session, which only the principal who opened it
// can use. A request from another origin is refused with 403.
func NewHandler(tools helve.Toolset, options ...Option) (http.Handler, error) {
	if tools == nil {
		return nil, errNoToolset
	}
	h := &handler{outlet: &outlet{settings: newSettings(context.Background(), options), tools: tools}, hosts: map[string]bool{}}
	for _, origin := range h.origins {
		if err := h.protection.AddTrustedOrigin(origin); err != nil {
			return nil, fmt.Errorf("helvemcp: %w", err)
		}
		_, host, _ := strings.Cut(origin, "://")
		h.hosts[host] = true
	}
	h.scope = unpack
	h.serveAlone()

	// The SDK serves the newest revision only without sessions, and tells older
	// clients of changes only with them.
	server := func(*http.Request) *mcp.Server { return h.server }
	h.sessionless = mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	h.sessions = mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{SessionTimeout: sessionIdle})
	return h, nil
}

type handler struct {
	*outlet
	protection            http.CrossOriginProtection
	hosts                 map[string]bool // of the trusted origins
	sessionless, sessions http.Handler
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Asked as if of a POST, since the protocol exempts no method.
	if h.protection.Check(&http.Request{Method: http.MethodPost, Host: r.Host, URL: r.URL, Header: r.Header}) != nil {
		http.Error(w, "requests from this origin are not accepted", http.StatusForbidden)
		return
	}
	ctx, err := h.identify(r.Context(), &mcp.RequestExtra{Header: r.Header, TokenInfo: auth.TokenInfoFromContext(r.Context())})
	if err != nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, err.Error(), http.StatusUnauthorized)
		return
	}

	next, forTools := h.sessionless, ctx
	if !h.stateless && r.Header.Get("Mcp-Protocol-Version") < sessionlessRevision {
		// In a session, a client cancels by saying so and not by disconnecting.
		next, forTools = h.sessions, context.WithoutCancel(ctx)
	}
	ctx = pack(ctx, forTools)
	if h.hosts[r.Host] {
		// The SDK refuses a foreign Host only where it sees a loopback address.
		ctx = context.WithValue(ctx, http.LocalAddrContextKey, nil)
	}
	if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
		var done context.CancelFunc
		ctx, done = until(ctx, h.lifetime)
		defer done()
	}
	next.ServeHTTP(w, r.WithContext(ctx))
}
