package delivery

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"

	"github.com/helve/helve/internal/accepted"
)

// Guard watches the HTTP requests of one write. It holds a request back if the gate has
// lost its claim, and knows whether the write may have run. It is safe for concurrent use.
type Guard struct {
	// NoEffect must be set before the first request.
	NoEffect NoEffectStatuses

	mu sync.Mutex
	// stopped says why no more requests may go out.
	stopped error
	// connected is set once a request has had a connection to go out on.
	connected bool
	// untraced is set while a transport has a request and has reported no dialling.
	// Such a transport may have sent it by any means.
	untraced bool
}

// RoundTrip sends a request through next. It checks the claim first, and again when the
// request has its connection, since a process can be paused while it dials.
// The request's context must end when the call does.
func (g *Guard) RoundTrip(next http.RoundTripper, r *http.Request) (*http.Response, error) {
	ranBefore := g.mayHaveRun()
	if err := g.admit(r.Context(), &g.untraced); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(r.Context())
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.untraced = false
		},
		GotConn: func(info httptrace.GotConnInfo) {
			if err := g.admit(r.Context(), &g.connected); err != nil {
				cancel(err)
				closeUnlessShared(info.Conn)
			}
		},
	})
	response, err := next.RoundTrip(r.WithContext(ctx))

	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case err != nil && g.stopped != nil:
		err = g.stopped
	case err != nil && failedToConnect(err):
		g.untraced = false
	case err == nil && g.NoEffect.Covers(response.StatusCode):
		g.connected = false
		g.untraced = false
	}
	g.connected = g.connected || ranBefore
	return response, err
}

// admit sets a flag of the guard if a request may go on, and otherwise says why it may not.
func (g *Guard) admit(ctx context.Context, flag *bool) error {
	lost := accepted.CheckClaim(ctx)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopped == nil {
		g.stopped = lost
	}
	if g.stopped == nil {
		*flag = true
	}
	return g.stopped
}

func (g *Guard) mayHaveRun() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.connected || g.untraced
}

// Stop lets no more requests out, and reports whether the write may have run.
func (g *Guard) Stop() (mayHaveRun bool) {
	g.mu.Lock()
	if g.stopped == nil {
		g.stopped = errors.New("the call has ended")
	}
	g.mu.Unlock()
	return g.mayHaveRun()
}

// closeUnlessShared keeps a canceled request off the wire. Over HTTP/1, net/http writes
// it all the same. Over HTTP/2 it does not, and other calls may be using the connection.
func closeUnlessShared(conn net.Conn) {
	secure, isTLS := conn.(*tls.Conn)
	if !isTLS || secure.ConnectionState().NegotiatedProtocol != "h2" {
		_ = conn.Close()
	}
}

func failedToConnect(err error) bool {
	network, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return untrusted || network != nil && (network.Op == "dial" || network.Op == "proxyconnect")
}
