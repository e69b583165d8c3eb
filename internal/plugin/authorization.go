package plugin

import (
	"context"
	"net/http"
	"slices"

	"github.com/helve/helve/internal/secret"
)

// Authorization is the credentials of one request to a plugin at a URL.
type Authorization struct {
	// Header replaces what the settings' Header has under the same names.
	Header http.Header
	// Secrets must not come back from the server.
	Secrets []string
	// Person is the same for calls that may share a session. It is "" for the plugin's own
	// session, in which its tools are listed.
	Person string
	// Renewals each try to replace one credential after a 401, and report whether they have.
	Renewals []func(context.Context) (bool, error)
}

// renew reports whether the next request will have other credentials.
func (a Authorization) renew(ctx context.Context) (isRenewed bool, _ error) {
	for _, renewal := range a.Renewals {
		isNew, err := renewal(ctx)
		if err != nil {
			return false, err
		}
		isRenewed = isRenewed || isNew
	}
	return isRenewed, nil
}

// Authorizer gives a plugin's requests their credentials. Its errors reach the model.
type Authorizer interface {
	// ForListing returns the credentials of the plugin's own session, which has no principal.
	ForListing(context.Context) (Authorization, error)
	// ForCall returns those of a call, given its context.
	ForCall(context.Context) (Authorization, error)
}

// reader turns the server's answer to one call into the tool's.
type reader struct {
	*Plugin
	// scrub also knows the credentials of the call and of its session.
	scrub secret.Scrubber
}

func (p *Plugin) readerFor(secrets ...[]string) reader {
	all := slices.Concat(secrets...)
	if len(all) == 0 {
		return reader{p, p.scrub}
	}
	return reader{p, secret.NewScrubber(append(all, p.secrets...)...)}
}

// authorization returns the credentials of a request on a link. call is nil unless it is a call.
func (p *Plugin) authorization(ctx context.Context, l *link, call *exchange) (Authorization, error) {
	switch {
	case p.Authorizer == nil:
		return Authorization{}, nil
	case call != nil:
		return call.authorization, nil
	case l.first.Person != "":
		return *l.latest.Load(), nil
	}
	a, err := p.Authorizer.ForListing(ctx)
	if err == nil {
		l.latest.Store(&a)
	}
	return a, err
}

// secrets returns those with which a link was opened, and last used.
func (l *link) secrets() []string { return slices.Concat(l.first.Secrets, l.latest.Load().Secrets) }
