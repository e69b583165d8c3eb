package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// SessionLife is how long a console session lasts by default.
const SessionLife = 12 * time.Hour

// ErrNotAPerson is the error of a sign-in with a token that can decide nothing.
var ErrNotAPerson = errors.New("this token is an agent's or a monitor's, and cannot sign in")

// Authenticator checks credentials.
type Authenticator struct {
	Tokens
	// OIDC is nil unless an identity provider's tokens are accepted.
	OIDC *OIDC
	// SessionLife replaces the constant of that name, if it is set.
	SessionLife time.Duration
}

// Bearer returns whom a request's Authorization header stands for.
func (a Authenticator) Bearer(r *http.Request) (Caller, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return Caller{}, ErrUnauthenticated
	}
	c, _, err := a.check(r.Context(), secret)
	return a.withTenant(c), err
}

func (a Authenticator) withTenant(c Caller) Caller {
	c.Tenant = a.ledger().Tenant(helve.Principal{Attributes: c.Attributes})
	return c
}

func (a Authenticator) check(ctx context.Context, secret string) (_ Caller, expires time.Time, _ error) {
	switch secret = strings.TrimSpace(secret); {
	case strings.HasPrefix(secret, tokenPrefix):
		t, err := a.find(ctx, store.Tokens, secret)
		if err != nil {
			return Caller{}, expires, err
		}
		return Caller{ID: t.Principal, Role: Role(t.Role), Via: t.ID, Groups: t.Groups, Attributes: t.Attributes, Selector: t.Selector}, t.Expiry(), nil
	case a.OIDC != nil && strings.Count(secret, ".") == 2:
		return a.OIDC.verify(ctx, secret)
	}
	return Caller{}, expires, ErrUnauthenticated
}

// SignIn opens a console session with a person's token, and returns the secret for its
// cookie. The session ends no later than the token.
func (a Authenticator) SignIn(ctx context.Context, token string) (secret string, _ error) {
	c, expires, err := a.check(ctx, token)
	if err != nil {
		return "", err
	}
	if !c.IsPerson() {
		return "", ErrNotAPerson
	}
	return a.openSession(ctx, sessionIDPrefix+strings.ToLower(rand.Text()[:20]), c, expires)
}

// Lifetime returns how long a session lasts at most.
func (a Authenticator) Lifetime() time.Duration { return cmp.Or(a.SessionLife, SessionLife) }

// openSession returns the secret of a new session. It ends at expires, if that is set and
// within its lifetime.
func (a Authenticator) openSession(ctx context.Context, id string, c Caller, expires time.Time) (secret string, _ error) {
	if latest := time.Now().Add(a.Lifetime()); expires.IsZero() || expires.After(latest) {
		expires = latest
	}
	session, secret := newCredential(store.Sessions, sessionPrefix, Token{User: c.ID, Role: c.Role, Selector: c.Selector, Groups: c.Groups, Attributes: c.Attributes, ExpiresAt: expires})
	session.ID = id
	session.Parent = c.Via
	err := a.ledger().Write(ctx, func(t *ledger.Txn) error {
		existing, err := a.ledger().DB.Credential(t.Context, store.Sessions, id)
		if err != nil || existing != nil {
			return cmp.Or(err, refused("this sign-in was finished before"))
		}
		t.DeleteExpiredCredentials(store.Sessions, t.Now.UnixMicro())
		t.SaveCredential(session)
		t.Note(c.Principal(), "ok", "signed in to the console")
		return nil
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Session returns whom a session's secret stands for.
func (a Authenticator) Session(ctx context.Context, secret string) (Caller, error) {
	session, err := a.find(ctx, store.Sessions, secret)
	if err != nil {
		return Caller{}, err
	}
	// A revocation deletes a token's sessions, but not one that was being opened just then.
	if strings.HasPrefix(session.Parent, idPrefix) {
		token, err := a.ledger().DB.Credential(ctx, store.Tokens, session.Parent)
		if err == nil {
			_, err = a.openLive(ctx, token)
		}
		if err != nil {
			return Caller{}, err
		}
	}
	c := Caller{ID: session.Principal, Role: Role(session.Role), Via: session.Parent, Groups: session.Groups, Attributes: session.Attributes, Selector: session.Selector}
	return a.withTenant(c), nil
}

// SignOut ends a session.
func (a Authenticator) SignOut(ctx context.Context, secret string) error {
	return a.ledger().Write(ctx, func(t *ledger.Txn) error {
		t.DeleteCredential(store.Sessions, hash(secret))
		return nil
	})
}
