package plugin

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// link is one connection to the server. For a command, each restart makes a new link.
type link struct {
	session *mcp.ClientSession
	ctx     context.Context
	fail    context.CancelCauseFunc
	process *process // nil for a URL
	// ended is set at the first sign that the connection is gone. The session takes
	// longer to say so, since it first hands out the answers that it has.
	ended atomic.Bool

	// first is the credentials with which it was opened, and latest those last used on it.
	first  Authorization
	latest atomic.Pointer[Authorization]
}

func (l *link) takesCalls() bool { return l != nil && l.ctx.Err() == nil && !l.ended.Load() }

// grace is how long a call in flight waits for its answer after the link has failed. A server
// that has lost the session is still there, and its answer shows whether the call ran.
func (l *link) grace() time.Duration {
	if errors.Is(context.Cause(l.ctx), mcp.ErrSessionMissing) {
		return probeTimeout
	}
	return 50 * time.Millisecond
}

func (p *Plugin) open(a Authorization) (*link, mcp.Transport, error) {
	l := &link{first: a}
	l.latest.Store(&a)
	l.ctx, l.fail = context.WithCancelCause(context.Background())
	meter := &meter{fail: l.fail}
	if p.URL == "" {
		transport, err := p.launch(l, meter)
		return l, transport, err
	}
	home, err := url.Parse(p.URL)
	if err != nil || home.Host == "" {
		return nil, nil, errors.New("the plugin's URL is not valid")
	}
	client := &http.Client{Transport: &roundTripper{plugin: p, link: l, home: home, meter: meter}}
	if p.SSE {
		return l, &mcp.SSEClientTransport{Endpoint: p.URL, HTTPClient: client}, nil
	}
	// Only the plugin's own session listens for changes to its tools.
	return l, &mcp.StreamableClientTransport{Endpoint: p.URL, HTTPClient: client, MaxRetries: 1, DisableStandaloneSSE: a.Person != ""}, nil
}

func (l *link) close() {
	if l.session != nil {
		go l.session.Close() // in the background, so that a server that hangs cannot delay the restart
	}
	if l.process != nil {
		l.process.end()
	}
	l.fail(errors.New("it was stopped"))
}

// cause says why a closed link failed.
func (l *link) cause() string {
	cause := context.Cause(l.ctx).Error()
	if l.process != nil {
		cause += l.process.exitSummary()
	}
	return cause
}

// roundTripper adds the operator's headers and the credentials, and keeps every request on the plugin's own host.
type roundTripper struct {
	plugin *Plugin
	link   *link
	home   *url.URL
	meter  *meter
}

func (t *roundTripper) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Scheme != t.home.Scheme || r.URL.Host != t.home.Host {
		return nil, errors.New("the plugin points to another host, which is not followed")
	}
	call := exchangeOf(r)
	a, err := t.plugin.authorization(r.Context(), t.link, call)
	if err != nil {
		return nil, err
	}
	r = r.Clone(r.Context())
	for _, header := range []http.Header{t.plugin.Header, a.Header} {
		for name, values := range header {
			r.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	var response *http.Response
	if call != nil {
		call.posted.Store(true)
	}
	if call != nil && call.guard != nil {
		response, err = call.guard.RoundTrip(transportForWrites(), r)
	} else {
		response, err = http.DefaultTransport.RoundTrip(r)
	}
	if err != nil {
		return nil, err
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{bodyForSDK(&metered{Reader: response.Body, meter: t.meter}, response.Header.Get("Content-Type")), response.Body}
	response.ContentLength = -1
	if call == nil && response.StatusCode == http.StatusUnauthorized {
		_, _ = a.renew(r.Context()) // for the next request, which reports any error
	}
	if call != nil && response.StatusCode >= http.StatusBadRequest {
		// The older transport names its session in the URL.
		inSession := t.plugin.SSE || r.Header.Get("Mcp-Session-Id") != ""
		refusal := readStatusError(response, inSession)
		call.refusal.Store(refusal)
		return nil, refusal
	}
	return response, nil
}

// transportForWrites gives a write a connection of its own. If a reused one turned out to
// be closed, it would be unknown whether the write ran.
func transportForWrites() http.RoundTripper {
	pooled, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	single := pooled.Clone()
	single.DisableKeepAlives = true
	return single
}
