package connection

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/oauth2"

	"github.com/helve/helve/internal/headertemplate"
)

const (
	providerTimeout = 15 * time.Second
	// refreshMargin is how long before its expiry a token is replaced, at most.
	refreshMargin = 30 * time.Second
)

// providerContext makes x/oauth2 follow no redirect, which would take secrets elsewhere.
func providerContext(ctx context.Context) context.Context {
	return context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Timeout:       providerTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
}

// exchange trades a code for tokens. It finds out how the provider takes the client's
// secret. Left to itself, x/oauth2 would try both ways at each refresh, and so send a
// refresh token twice.
func exchange(ctx context.Context, client oauth2.Config, code, verifier string) (a account, err error) {
	styles := []oauth2.AuthStyle{oauth2.AuthStyleInHeader, oauth2.AuthStyleInParams}
	if client.ClientSecret == "" {
		styles = styles[1:]
	}
	for _, style := range styles {
		client.Endpoint.AuthStyle = style
		var token *oauth2.Token
		token, err = client.Exchange(providerContext(ctx), code, oauth2.VerifierOption(verifier))
		if err == nil {
			a.AuthStyle = style
			return a.with(token)
		}
		if !errors.As(err, new(*oauth2.RetrieveError)) {
			break
		}
	}
	return a, explain(err)
}

// renew returns an account with new tokens, for one request to the provider.
func renew(ctx context.Context, client oauth2.Config, a account) (account, error) {
	client.Endpoint.AuthStyle = a.AuthStyle
	token, err := client.TokenSource(providerContext(ctx), &oauth2.Token{RefreshToken: a.RefreshToken}).Token()
	if err != nil {
		return a, explain(err)
	}
	a.Refreshes++
	return a.with(token)
}

func (a account) with(token *oauth2.Token) (account, error) {
	if !headertemplate.Fits(token.AccessToken) {
		return a, errors.New("the provider gave a token that no header can hold")
	}
	a.Secret = token.AccessToken
	a.RefreshToken = token.RefreshToken // x/oauth2 keeps the old one if there is no new one
	a.ExpiresAt = token.Expiry
	a.RefreshAt = time.Time{}
	if !token.Expiry.IsZero() {
		a.RefreshAt = token.Expiry.Add(-min(refreshMargin, time.Until(token.Expiry)/4))
	}
	return a, nil
}

// refusedError says that the provider will not take a grant, now or later.
type refusedError struct{ error }

// passingCodes are the OAuth errors that say nothing against the person's grant.
var passingCodes = []string{"invalid_client", "server_error", "temporarily_unavailable", "slow_down"}

var otherCodes = []string{"access_denied", "invalid_grant", "invalid_request", "invalid_scope", "unauthorized_client", "unsupported_grant_type"}

// knownCode quotes an error's code if it is a standard one. Any other text may hold a secret.
func knownCode(code string) string {
	if slices.Contains(passingCodes, code) || slices.Contains(otherCodes, code) {
		return " (" + code + ")"
	}
	return ""
}

// explain replaces an error of x/oauth2, which quotes the provider's answer.
func explain(err error) error {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return errors.New("the provider could not be reached, or gave no token")
	}
	status := answer.Response.StatusCode
	err = fmt.Errorf("the provider answered %d%s", status, knownCode(answer.ErrorCode))
	refuses := status == http.StatusBadRequest || status == http.StatusUnauthorized
	if answer.ErrorCode != "" && (status == http.StatusOK || status == http.StatusForbidden) {
		refuses = true // as GitHub and Auth0 do
	}
	if refuses && !slices.Contains(passingCodes, answer.ErrorCode) {
		return refusedError{err}
	}
	return err
}
