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
	"github.com/helve/helve/internal/traceparent"
)

const maxRetries = 3

// send makes a request and returns the tool's result. A read is retried while the service is busy.
//
// Any request is sent once more if it gets a 401, and a credential then has a new value.
// That status says that the request was not applied.
func (s *Service) send(ctx context.Context, r *request) (reply, error) {
	key := r.keyToSend()
	hasRenewed := false
	for try := 0; ; try++ {
		credentials, err := s.credentialValues(ctx)
		if err != nil {
			return reply{}, withoutEffect(ctx, r, "no request was sent", err)
		}
		req, err := s.prepare(ctx, r, key, credentials)
		if err != nil {
			return reply{}, withoutEffect(ctx, r, "no request was sent", err)
		}
		// Those of earlier tries stay, since a response may quote a token that it has refused.
		for i, c := range s.Credentials {
			r.secrets = append(r.secrets, c.secretsIn(credentials[i])...)
		}
		scrub := secret.NewScrubber(r.secrets...)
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
		if response.StatusCode == http.StatusUnauthorized && !hasRenewed {
			if hasRenewed, err = s.renew(ctx, credentials); err != nil {
				response.Body.Close()
				return reply{}, withoutEffect(ctx, r, "HTTP 401 Unauthorized, and no new token was to be had", err)
			}
			if hasRenewed {
				response.Body.Close()
				continue
			}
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

// withoutEffect returns the error for a request that has certainly done nothing.
func withoutEffect(ctx context.Context, r *request, what string, cause error) error {
	if ctx.Err() != nil && !r.isRead {
		return delivery.NotRun("the call", cause.Error()) // a plain error would now count as an interruption
	}
	return fmt.Errorf("%s: %w", what, cause)
}

// prepare makes one try's request, with its idempotency key and the values of the service's credentials.
func (s *Service) prepare(ctx context.Context, r *request, key string, credentials []string) (req *http.Request, err error) {
	if req, err = http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body)); err != nil {
		return nil, errors.New("its URL is not valid")
	}
	req.Header = http.Header{"Accept": {"application/json, */*;q=0.8"}, "User-Agent": {"helve"}}
	if parent := traceparent.From(ctx); parent != "" {
		req.Header.Set(traceparent.Header, parent)
	}
	for _, header := range []http.Header{r.header, s.Header} {
		for name, values := range header {
			req.Header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
		}
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	if key != "" {
		// The name is in lower case, because net/http retries a request that has the canonical one.
		req.Header["idempotency-key"] = []string{key}
	}
	query, cookies := slices.Clone(r.query), slices.Clone(r.cookies)
	for i, c := range s.Credentials {
		value := credentials[i]
		switch {
		case strings.ContainsAny(value, "\r\n\x00"):
			return nil, fmt.Errorf("the credential %s has a line break in it", c.Name)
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
	return req, nil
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
