package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/secret"
)

const maxRetries = 3

// send makes a request and returns the tool's result. A read is retried while the service is busy.
func (s *Service) send(ctx context.Context, r *request) (reply, error) {
	for try := 0; ; try++ {
		req, scrub, err := s.prepare(ctx, r)
		if err != nil && ctx.Err() != nil && !r.isRead {
			return reply{}, delivery.NotRun("the call", err.Error()) // a plain error would now count as an interruption
		}
		if err != nil {
			return reply{}, fmt.Errorf("no request was sent: %w", err)
		}
		// For a handler in this process, this is the last moment. A guard checks again after dialling.
		if !r.mayRepeat {
			if err := accepted.CheckClaim(ctx); err != nil {
				return reply{}, delivery.NotRun("the call", err.Error())
			}
		}
		guard := &delivery.Guard{NoEffect: s.NoEffectStatuses}
		response, err := s.client(r, guard).Do(req)
		if err != nil {
			return reply{}, unanswered(ctx, r, scrub, guard.Stop(), err)
		}
		wait, again := retryAfter(ctx, response, try)
		if !again || !r.mayRepeat {
			defer response.Body.Close()
			return s.interpret(r, response, scrub)
		}
		response.Body.Close()
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return reply{}, ctx.Err()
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
	if r.idempotencyKey != "" && !r.mayRepeat {
		// The name is in lower case, because net/http retries a request that has the canonical one.
		req.Header["idempotency-key"] = []string{escape(r.idempotencyKey)}
	}
	query, cookies := slices.Clone(r.query), slices.Clone(r.cookies)
	secrets := slices.Clone(r.secrets)
	for _, c := range s.Credentials {
		value, err := c.Value(ctx)
		if err != nil {
			return nil, nil, err
		}
		secrets = append(secrets, c.secretsIn(value)...)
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
func unanswered(ctx context.Context, r *request, scrub secret.Scrubber, mayHaveRun bool, err error) error {
	if ctx.Err() != nil && r.isRead {
		return ctx.Err()
	}
	if outer, ok := errors.AsType[*url.Error](err); ok {
		err = outer.Err // without the URL, which may hold a key
	}
	reason := scrub(err.Error())
	switch {
	case r.isRead:
		return errors.New("the service could not be reached: " + reason)
	case mayHaveRun:
		return delivery.Unknown("the service gave no answer (" + reason + ")")
	}
	return delivery.NotRun("the call", "the service could not be reached: "+reason)
}
