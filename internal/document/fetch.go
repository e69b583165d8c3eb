package document

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// IsURL reports whether a location names a document on the web, rather than a file.
func IsURL(location string) bool {
	return strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://")
}

// Name returns a location without the parts of a URL that may hold a secret.
func Name(location string) string {
	if !IsURL(location) {
		return location
	}
	u, err := url.Parse(location)
	if err != nil {
		return "the URL"
	}
	return u.Scheme + "://" + u.Host + u.Path
}

// Fetch reads a file or a URL. It follows no redirect to another host.
func Fetch(ctx context.Context, location string, header http.Header) ([]byte, error) {
	if !IsURL(location) {
		return ReadFile(location)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid URL", Name(location))
	}
	for name, values := range header {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	client := http.Client{Timeout: time.Minute, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > 5 || next.URL.Host != req.URL.Host || next.URL.Scheme != req.URL.Scheme && next.URL.Scheme != "https" {
			return fmt.Errorf("it redirects to %s; if you trust that, give it as the location", Name(next.URL.String()))
		}
		return nil
	}}
	response, err := client.Do(req)
	if outer, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s: %w", Name(location), outer.Err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", Name(location), response.Status)
	}
	return ReadAll(response.Body, Name(location))
}
