package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/store"
)

// SignInTime is how long someone has to sign in at the provider.
const SignInTime = 15 * time.Minute

// attempt is a sign-in that has begun. The browser keeps it, sealed, so that any replica
// can finish it.
type attempt struct {
	State     string    `json:"state"`
	Nonce     string    `json:"nonce"`
	Verifier  string    `json:"verifier"`
	Next      []byte    `json:"next"`
	ExpiresAt time.Time `json:"expiresAt"`
}

var attemptBinding = []string{"sign-in"}

// Redirect sends a browser to the provider.
type Redirect struct {
	URL string
	// State comes back in the callback, and the browser must keep Ticket until then.
	State, Ticket string
}

// HasProvider reports whether people can sign in with an identity provider.
func (a Authenticator) HasProvider() bool { return a.OIDC != nil && a.OIDC.ClientID != "" }

// BeginSignIn starts the authorization code flow. Next is the page to show afterwards.
func (a Authenticator) BeginSignIn(ctx context.Context, next string) (Redirect, error) {
	p, err := a.OIDC.discover(ctx)
	if err != nil {
		return Redirect{}, err
	}
	begun := attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: []byte(next), ExpiresAt: time.Now().Add(SignInTime)}
	text, _ := json.Marshal(begun) // it is plain data
	sealed := a.ledger().Keys.Ring().Seal(attemptBinding, text)
	return Redirect{
		URL:    a.OIDC.client(p).AuthCodeURL(begun.State, oidc.Nonce(begun.Nonce), oauth2.S256ChallengeOption(begun.Verifier)),
		State:  begun.State,
		Ticket: strconv.FormatInt(sealed.Generation, 10) + "." + base64.RawURLEncoding.EncodeToString(sealed.Data),
	}, nil
}

// FinishSignIn opens a session, given the browser's ticket and the query of the callback.
// It returns the session's secret, and the page to show, which may be known even after an error.
func (a Authenticator) FinishSignIn(ctx context.Context, ticket string, callback url.Values) (secret, next string, _ error) {
	begun, ok := a.openTicket(ctx, ticket)
	if !ok || subtle.ConstantTimeCompare([]byte(begun.State), []byte(callback.Get("state"))) != 1 {
		return "", "", refused("this browser began no sign-in with that state")
	}
	next = string(begun.Next)
	switch {
	case time.Now().After(begun.ExpiresAt):
		return "", next, refused("the sign-in took too long")
	case callback.Has("iss") && callback.Get("iss") != a.OIDC.Issuer:
		return "", next, refused("the callback is from another issuer")
	case callback.Has("error") || callback.Get("code") == "":
		return "", next, refused("the provider gave no code, and the error %q", callback.Get("error"))
	}
	c, err := a.OIDC.redeem(ctx, callback.Get("code"), begun)
	if err != nil {
		return "", next, err
	}
	// The id comes from the state, so a callback that is replayed opens no second session.
	secret, err = a.openSession(ctx, sessionIDPrefix+hash(begun.State)[:20], c, time.Time{})
	return secret, next, err
}

func (a Authenticator) openTicket(ctx context.Context, ticket string) (begun attempt, ok bool) {
	number, encoded, _ := strings.Cut(ticket, ".")
	generation, err := strconv.ParseInt(number, 10, 64)
	if err != nil || generation < 1 {
		return begun, false
	}
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return begun, false
	}
	text, err := a.ledger().Keys.Open(ctx, attemptBinding, store.Sealed{Generation: generation, Data: data})
	if err != nil {
		return begun, false
	}
	err = json.Unmarshal(text, &begun)
	return begun, err == nil
}

func (o *OIDC) client(p *provider) *oauth2.Config {
	scopes := o.SignInScopes
	if len(scopes) == 0 {
		scopes = []string{"profile", "email"}
	}
	if !slices.Contains(scopes, oidc.ScopeOpenID) {
		scopes = append([]string{oidc.ScopeOpenID}, scopes...)
	}
	endpoint := p.Endpoint()
	if o.ClientSecret == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: endpoint, RedirectURL: o.RedirectURL, Scopes: scopes}
}

// redeem exchanges a code for the person who signed in.
func (o *OIDC) redeem(ctx context.Context, code string, begun attempt) (Caller, error) {
	p, err := o.discover(ctx)
	if err != nil {
		return Caller{}, err
	}
	ctx = withClient(ctx)
	tokens, err := o.client(p).Exchange(ctx, code, oauth2.VerifierOption(begun.Verifier))
	if err != nil {
		return Caller{}, exchangeError(err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, claims, err := o.open(ctx, raw)
	switch {
	case err != nil:
		return Caller{}, err
	case !o.isForConsole(token.Audience, claims):
		return Caller{}, refused("the ID token is for %q, or was issued to another client", token.Audience)
	case token.Nonce != begun.Nonce:
		return Caller{}, refused("the ID token has the wrong nonce")
	}
	if err := o.addUserInfo(ctx, p, tokens, claims); err != nil {
		return Caller{}, err
	}
	return o.person(claims)
}

// exchangeError leaves out the body of the provider's answer, which may quote the request.
func exchangeError(err error) error {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !ok:
		return fmt.Errorf("%w: %w", ErrProviderDown, err)
	case answer.Response.StatusCode >= http.StatusInternalServerError:
		return fmt.Errorf("%w: its token endpoint answered %d", ErrProviderDown, answer.Response.StatusCode)
	}
	return refused("the provider refused the code with %q", answer.ErrorCode)
}

// addUserInfo asks for the claims that an ID token lacks. Some providers put little more
// than the subject there.
func (o *OIDC) addUserInfo(ctx context.Context, p *provider, tokens *oauth2.Token, claims *jsontree.Value) error {
	isMissing := func(name string) bool { return claim(claims, name) == nil }
	if p.UserInfoEndpoint() == "" || !slices.ContainsFunc(append(o.identifyingClaims(), o.rolesClaim()), isMissing) {
		return nil
	}
	info, err := p.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil { // it may quote the access token
		return fmt.Errorf("%w: its userinfo endpoint gave no claims", ErrProviderDown)
	}
	if info.Subject != claims.Get("sub").Str() {
		return refused("the userinfo endpoint describes someone else")
	}
	more, err := claimsOf(info)
	if err != nil {
		return err
	}
	for _, m := range more.Members {
		if claims.Get(m.Key) == nil {
			claims.Set(m.Key, m.Value)
		}
	}
	return nil
}
