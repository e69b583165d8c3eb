package endpoint

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/helve/helve/internal/delivery"
)

// transports returns one for reads and one for writes. A write gets a connection of
// its own, because net/http repeats some requests that fail on a reused one, and
// because such a failure would leave it unknown whether the write ran.
var transports = sync.OnceValues(func() (reads, writes http.RoundTripper) {
	dialer := &net.Dialer{Timeout: 10 * time.Second}
	pooled := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dialer.DialContext,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
	}
	single := pooled.Clone()
	single.DisableKeepAlives = true
	return pooled, single
})

// transport returns what carries a request. The guard watches it if it is a write over a network.
func (s *Service) transport(r *request, guard *delivery.Guard) http.RoundTripper {
	forReads, forWrites := transports()
	switch {
	case s.Handler != nil:
		return inProcess{s.Handler, s.MaxResponseBytes}
	case s.Transport != nil && r.mayRepeat:
		return s.Transport
	case s.Transport != nil:
		return guarded{guard, noReplay{s.Transport}}
	case r.mayRepeat:
		return forReads
	}
	return guarded{guard, forWrites}
}

func (s *Service) client(r *request, guard *delivery.Guard) *http.Client {
	return &http.Client{Transport: s.transport(r, guard), CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0]
		otherOrigin := next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host
		// A write that a redirect turns into a GET would seem to succeed, whatever became of it.
		becomesGet := !r.mayRepeat && next.Response.StatusCode < http.StatusTemporaryRedirect
		if len(via) > 5 || otherOrigin || becomesGet {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// guarded sends a write through its guard.
type guarded struct {
	guard *delivery.Guard
	next  http.RoundTripper
}

func (t guarded) RoundTrip(r *http.Request) (*http.Response, error) {
	return t.guard.RoundTrip(t.next, r)
}

// noReplay is for a user's transport, which may reuse connections. When a reused one
// fails, net/http repeats a GET and its like, unless it has a body that cannot be read again.
type noReplay struct{ next http.RoundTripper }

func (t noReplay) RoundTrip(r *http.Request) (*http.Response, error) {
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace:
		r = r.Clone(r.Context())
		r.GetBody = nil
		if r.ContentLength == 0 {
			r.Body = io.NopCloser(new(bytes.Buffer))
		}
	}
	return t.next.RoundTrip(r)
}
