package access

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/store"
)

// OIDCSettings is gateway.OIDC, which describes the fields.
type OIDCSettings struct {
	Issuer, Audience, DecisionAudience string
	UserClaim, RolesClaim              string
	Approvers, Admins                  []string
}

// OIDC accepts the tokens of an identity provider.
type OIDC struct {
	OIDCSettings

	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
	failure  error
	failedAt time.Time
}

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
	}
	return nil
}

// discover asks the provider for its keys when they are first needed, so that a provider
// which is down holds up neither start-up nor other tokens.
func (o *OIDC) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.verifier == nil && time.Since(o.failedAt) > 5*time.Second {
		provider, err := oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), &http.Client{Timeout: 10 * time.Second}), o.Issuer)
		o.failure = err
		o.failedAt = time.Now()
		if err == nil {
			o.verifier = provider.Verifier(&oidc.Config{SkipClientIDCheck: true}) // verify checks the two audiences
		}
	}
	if o.verifier == nil {
		return nil, fmt.Errorf("the OIDC issuer could not be reached: %w", o.failure)
	}
	return o.verifier, nil
}

func (o *OIDC) verify(ctx context.Context, raw string) (_ Caller, expires time.Time, _ error) {
	verifier, err := o.discover(ctx)
	if err != nil {
		return Caller{}, expires, err
	}
	token, err := verifier.Verify(ctx, raw)
	var text json.RawMessage
	if err != nil || token.Claims(&text) != nil {
		return Caller{}, expires, ErrUnauthenticated
	}
	claims, _ := jsontree.Parse(string(text))
	claim := func(name string) *jsontree.Value {
		return cmp.Or(claims.Get(name), claims.At(strings.Split(name, ".")...))
	}
	c := Caller{ID: claim(cmp.Or(o.UserClaim, "sub")).Str(), Via: "oidc", Groups: claim(cmp.Or(o.RolesClaim, "roles")).Strings()}
	member := func(groups []string) bool {
		return slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(c.Groups, group) })
	}
	switch {
	case c.ID == "" || c.ID != store.Clean(c.ID), o.UserClaim == "email" && claims.Get("email_verified").IsFalse():
		return Caller{}, expires, ErrUnauthenticated
	case slices.Contains(token.Audience, o.Audience): // whatever else it is for, an agent may hold it
		c.Role = Agent
	case o.DecisionAudience == "" || !slices.Contains(token.Audience, o.DecisionAudience):
		return Caller{}, expires, ErrUnauthenticated
	case member(o.Admins):
		c.Role = Admin
	case member(o.Approvers):
		c.Role = Approver
	default:
		c.Role = User
	}
	return c, token.Expiry, nil
}
