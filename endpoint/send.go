package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/secret"
)

const maxRetries = 3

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

func (s *Service) client(r *request) *http.Client {
	transport, forWrites := transports()
	switch {
	case s.Handler != nil:
		transport = inProcess{s.Handler, s.MaxResponseBytes}
	case s.Transport != nil:
		transport = s.Transport
	case !r.isRead:
		transport = forWrites
	}
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0]
		otherOrigin := next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host
		// A write that a redirect turns into a GET would seem to succeed, whatever became of it.
		becomesGet := !r.isRead && next.Response.StatusCode < http.StatusTemporaryRedirect
		if len(via) > 5 || otherOrigin || becomesGet {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

// send makes a request and returns the tool's result. A read is retried while the service is busy.
func (s *Service) send(ctx context.Context, r *request) (any, error) {
	for try := 0; ; try++ {
		req, scrub, err := s.prepare(ctx, r)
		if err != nil {
			return nil, fmt.Errorf("no request was sent: %w", err)
		}
		response, err := s.client(r).Do(req)
		if err != nil {
			return nil, unanswered(ctx, r, scrub, err)
		}
		wait, again := retryAfter(ctx, response, try)
		if !again || !r.isRead {
			defer response.Body.Close()
			return s.interpret(r, response, scrub)
		}
		response.Body.Close()
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *Service) prepare(ctx context.Context, r *request) (req *http.Request, _ secret.Scrubber, err error) {
	if req, err = http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body)); err != nil {
		return nil, nil, errors.New("its URL is not valid")
	}
	req.Header = http.Header{"Accept": {"application/json, */*;q=0.8"}, "User-Agent": {"helve"}}
	for _, header := range []http.Header{r.header, s.Header} {
		for name, values := range header {
			req.Header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
		}
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	if r.idempotencyKey != "" && !r.isRead {
		// The name is in lower case, because net/http retries a request that has the canonical one.
		req.Header["idempotency-key"] = []string{escape(r.idempotencyKey)}
	}
	query, cookies := slices.Clone(r.query), slices.Clone(r.cookies)
	var secrets []string
	for _, c := range s.Credentials {
		value, err := c.Value(ctx)
		if err != nil {
			return nil, nil, err
		}
		secrets = append(secrets, secretsIn(value)...)
		switch {
		case strings.ContainsAny(value, "\r\n\x00"):
			return nil, nil, fmt.Errorf("the credential %s has a line break in it", c.Name)
		case c.In == InQuery:
			query = append(query, pair{c.Name, escape(value)})
		case c.In == InCookie:
			cookies = append(cookies, pair{c.Name, value})
		default:
			req.Header.Set(c.Name, value)
		}
	}
	req.URL.RawQuery = strings.Trim(req.URL.RawQuery+"&"+encode(query, "&"), "&")
	if cookies != nil {
		req.Header.Set("Cookie", strings.TrimPrefix(req.Header.Get("Cookie")+"; "+encode(cookies, "; "), "; "))
	}
	return req, secret.NewScrubber(secrets...), nil
}

// retryAfter says how long to wait before a read is tried again, if there is time for that.
func retryAfter(ctx context.Context, response *http.Response, try int) (wait time.Duration, again bool) {
	wait = 250 * time.Millisecond << try
	asked := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 64); err == nil {
		wait = time.Duration(min(seconds, 1e6)) * time.Second
	} else if at, err := http.ParseTime(asked); err == nil {
		wait = time.Until(at)
	}
	deadline, limited := ctx.Deadline()
	busy := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable
	return wait, busy && try < maxRetries && (!limited || wait < time.Until(deadline))
}

// unanswered explains a request that got no response.
func unanswered(ctx context.Context, r *request, scrub secret.Scrubber, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err // without the URL, which may hold a key
	}
	reason := scrub(err.Error())
	network, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	notConnected := network != nil && (network.Op == "dial" || network.Op == "proxyconnect")
	if r.isRead || untrusted || notConnected {
		return errors.New("the service could not be reached: " + reason)
	}
	return unknownOutcome("the service gave no answer (" + reason + ")")
}

func unknownOutcome(what string) error {
	return &helve.Failure{
		Code:    helve.CodeOutcomeUnknown,
		Message: what + ". The call may or may not have taken effect. Do not repeat it; check first, or tell the user",
	}
}
