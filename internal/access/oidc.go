package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/ledger"
)

// OIDCSettings is gateway.OIDC, which describes the fields.
type OIDCSettings struct {
	Issuer, Audience, DecisionAudience string
	UserClaim, RolesClaim              string
	Approvers, Admins                  []string
	Attributes                         map[string]string
	Scopes                             []string
	ClientID, ClientSecret             string
	SignInScopes                       []string
}

// OIDC accepts the tokens of an identity provider, and signs people in with it.
type OIDC struct {
	OIDCSettings
	// RedirectURL is where the provider sends people back to.
	RedirectURL string

	discovery discovery
}

// scopeSyntax is that of RFC 6749, which also makes a scope safe to quote in a header.
var scopeSyntax = regexp.MustCompile(`^[!#-\[\]-~]+$`)

// Check reports a mistake in the settings.
func (o *OIDC) Check() error {
	issuer, err := url.Parse(o.Issuer)
	switch {
	case err != nil || issuer.Host == "" || issuer.Scheme != "https" && issuer.Scheme != "http":
		return errors.New("the OIDC issuer must be a URL")
	case o.Audience == "":
		return errors.New("OIDC needs the audience of agents' tokens")
	case o.Audience == o.DecisionAudience:
		return errors.New("the audience for deciding must differ from that of agents, or an agent could approve its own calls")
	case o.ClientID == "" && (o.ClientSecret != "" || len(o.SignInScopes) > 0):
		return errors.New("OIDC needs a client_id to sign people in")
	case o.ClientID != "" && (o.ClientID == o.Audience || o.ClientID == o.DecisionAudience):
		return errors.New("the OIDC client_id must differ from audience and decision_audience, or an ID token would pass for a bearer token")
	}
	for _, scope := range slices.Concat(o.Scopes, o.SignInScopes) {
		if !scopeSyntax.MatchString(scope) {
			return fmt.Errorf("%q is not an OIDC scope; list each by itself, with no spaces or quotes", scope)
		}
	}
	for name, claim := range o.Attributes {
		if claim == "" {
			return fmt.Errorf("the OIDC attribute %q needs the name of a claim", name)
		}
	}
	return checkProfile(nil, o.Attributes)
}

// refused returns an [ErrUnauthenticated] with a cause, which is for the log.
func refused(format string, args ...any) error {
	return fmt.Errorf("%w: %.300s", ErrUnauthenticated, fmt.Sprintf(format, args...))
}

// verify returns whom a bearer token stands for.
func (o *OIDC) verify(ctx context.Context, raw string) (_ Caller, expires time.Time, _ error) {
	token, claims, err := o.open(ctx, raw)
	if err != nil {
		return Caller{}, expires, err
	}
	c, err := o.person(claims)
	switch {
	case err != nil:
		return Caller{}, expires, err
	case o.isForConsole(token.Audience, claims):
		return Caller{}, expires, refused("it is an ID token of the console, and no bearer token")
	case slices.Contains(token.Audience, o.Audience): // whatever else it is for, an agent may hold it
		c.Role = Agent
	case o.DecisionAudience == "" || !slices.Contains(token.Audience, o.DecisionAudience):
		return Caller{}, expires, refused("the audience must be %q, and is %q", o.Audience, token.Audience)
	}
	return c, token.Expiry, nil
}

// isForConsole reports whether a token was issued to the console's client, for its own use.
func (o *OIDC) isForConsole(audience []string, claims *jsontree.Value) bool {
	issuedTo := cmp.Or(claims.Get("azp").Str(), o.ClientID)
	return o.ClientID != "" && issuedTo == o.ClientID && slices.Contains(audience, o.ClientID)
}

func (o *OIDC) userClaim() string  { return cmp.Or(o.UserClaim, "sub") }
func (o *OIDC) rolesClaim() string { return cmp.Or(o.RolesClaim, "roles") }

// claim returns nil if there is none of that name. Dots lead into a nested claim.
func claim(claims *jsontree.Value, name string) *jsontree.Value {
	return cmp.Or(claims.Get(name), claims.At(strings.Split(name, ".")...))
}

// person returns whom some claims describe, in the role that their groups give them.
func (o *OIDC) person(claims *jsontree.Value) (Caller, error) {
	c := Caller{
		ID:         claim(claims, o.userClaim()).Str(),
		Role:       User,
		Via:        ledger.ViaProvider,
		Groups:     claim(claims, o.rolesClaim()).Strings(),
		Attributes: map[string]string{},
	}
	if c.ID == "" || !isPlain(c.ID) {
		return Caller{}, refused("the claim %q is missing, or is not plain text", o.userClaim())
	}
	for name, source := range o.Attributes {
		value := claim(claims, source)
		if value == nil || value.Is(jsontree.Null) {
			continue
		}
		if !value.IsScalar() {
			return Caller{}, refused("the claim %q is not a single value, so it cannot be an attribute", source)
		}
		c.Attributes[name] = value.Text
	}
	if err := checkProfile(c.Groups, c.Attributes); err != nil {
		return Caller{}, refused("%v", err)
	}
	if slices.Contains(o.identifyingClaims(), "email") && emailIsUnverified(claims) {
		return Caller{}, refused("the provider has not verified the email address")
	}
	isMember := func(group string) bool { return slices.Contains(c.Groups, group) }
	switch {
	case slices.ContainsFunc(o.Admins, isMember):
		c.Role = Admin
	case slices.ContainsFunc(o.Approvers, isMember):
		c.Role = Approver
	}
	return c, nil
}

// identifyingClaims names those that become the principal's id and attributes.
func (o *OIDC) identifyingClaims() []string {
	names := []string{o.userClaim()}
	for _, name := range o.Attributes {
		names = append(names, name)
	}
	return names
}

// emailIsUnverified allows for providers that send the claim as a string, or not at all.
func emailIsUnverified(claims *jsontree.Value) bool {
	verified := claims.Get("email_verified")
	return verified != nil && !strings.EqualFold(verified.Text, "true")
}
