package helvemcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
)

// sessionIdle bounds what clients that vanish leave behind. It is long because
// many clients do not recover from losing a session.
const sessionIdle = 24 * time.Hour

const (
	versionHeader = "Mcp-Protocol-Version"
	sessionHeader = "Mcp-Session-Id"
)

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
	h := &handler{outlet: newOutlet(context.Background(), tools, options), hosts: map[string]bool{}}
	for _, origin := range h.origins {
		if err := h.protection.AddTrustedOrigin(origin); err != nil {
			return nil, fmt.Errorf("helvemcp: %w", err)
		}
		_, host, _ := strings.Cut(origin, "://")
		h.hosts[host] = true
	}
	h.serverInfo, _ = json.Marshal(h.implementation) // it holds two strings
	h.scope = unpack
	h.serveAlone()
	h.server.AddReceivingMiddleware(h.sessions.observe, h.markClients)

	// The SDK serves the newest revision only without sessions, and tells older
	// clients of changes only with them. ServeHTTP has checked the Host for both.
	server := func(*http.Request) *mcp.Server { return h.server }
	h.sdkWithoutSessions = mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{
		Stateless: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true,
	})
	h.sdkWithSessions = mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{
		SessionTimeout: sessionIdle, DisableLocalhostProtection: true,
	})
	return h, nil
}

// handler checks where a request comes from and for whom. It then answers an ordinary call
// or list itself (direct.go), and leaves all else to the SDK.
type handler struct {
	*outlet
	protection http.CrossOriginProtection
	hosts      map[string]bool // of the trusted origins

	serverInfo json.RawMessage // the implementation, encoded
	sessions   sessions
	questions  questions

	sdkWithSessions, sdkWithoutSessions http.Handler
}

// exchange is one HTTP request with its response.
type exchange struct {
	w http.ResponseWriter
	r *http.Request
	// ctx is the request's context, with its principal.
	ctx context.Context
	// unread is what is left of the body, once the direct path has read it.
	unread io.Reader

	// revision is the one that the header names, if any.
	revision  string
	inSession bool
	// takesEvents is false for a client that accepts only JSON.
	takesEvents, takesJSON bool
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
	if !h.acceptsHost(r) {
		http.Error(w, fmt.Sprintf("Forbidden: invalid Host header %q", r.Host), http.StatusForbidden)
		return
	}

	x := &exchange{w: w, r: r, ctx: ctx, revision: r.Header.Get(versionHeader)}
	x.inSession = !h.stateless && x.revision < sessionlessRevision
	x.takesJSON, x.takesEvents = readAccept(r.Header)
	// Otherwise nginx holds back the events of a stream until it ends.
	w.Header().Set("X-Accel-Buffering", "no")
	if !h.serveDirectly(x) {
		h.leaveToSDK(x)
	}
}

// acceptsHost refuses a foreign Host on loopback, which is how a web page whose name has been
// pointed at 127.0.0.1 would reach a local server.
func (h *handler) acceptsHost(r *http.Request) bool {
	if h.hosts[r.Host] || isLoopback(r.Host) {
		return true
	}
	local, known := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return !known || !isLoopback(local.String())
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}

func (h *handler) leaveToSDK(x *exchange) {
	next := h.sdkWithoutSessions
	if x.inSession {
		next = h.sdkWithSessions
	}
	if x.inSession && x.r.Method == http.MethodDelete {
		h.sessions.distrust(x)
	}
	ctx := pack(x)
	listens := x.r.Method == http.MethodGet || x.r.Header.Get("Mcp-Method") == "subscriptions/listen"
	if listens {
		var done context.CancelFunc
		ctx, done = until(ctx, h.lifetime)
		defer done()
	}
	r := x.r.WithContext(ctx)
	if x.takesJSON && !x.takesEvents && !listens {
		serveAsJSON(next, x.w, r)
		return
	}
	next.ServeHTTP(x.w, r)
}

// toolContext returns the context in which the toolset answers the exchange.
func (x *exchange) toolContext() context.Context {
	if x.inSession {
		// In a session, a client cancels by saying so and not by disconnecting.
		return context.WithoutCancel(x.ctx)
	}
	return x.ctx
}
