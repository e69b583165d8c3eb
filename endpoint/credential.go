package endpoint

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Credential is a secret that goes with every request. A parameter of the same name
// is hidden from the model, and the secret is removed from whatever comes back.
type Credential struct {
	// In is InHeader, InQuery or InCookie.
	In   Location
	Name string
	// Value is called for each request, with the call's context. If it fails, the
	// request is not sent and the model reads the error.
	Value func(context.Context) (string, error)
}

// APIKey sends a fixed key.
func APIKey(in Location, name, key string) Credential {
	return Credential{in, name, func(context.Context) (string, error) { return key, nil }}
}

// Bearer sends a fixed bearer token.
func Bearer(token string) Credential { return APIKey(InHeader, "Authorization", "Bearer "+token) }

// Basic sends a user name and password.
func Basic(user, password string) Credential {
	return APIKey(InHeader, "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

// OAuth2 gets bearer tokens by the client credentials grant, and keeps each until it expires.
func OAuth2(tokenURL, clientID, clientSecret string, scopes ...string) Credential {
	client := &http.Client{
		Timeout:       30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	config := clientcredentials.Config{TokenURL: tokenURL, ClientID: clientID, ClientSecret: clientSecret, Scopes: scopes}
	tokens := config.TokenSource(context.WithValue(context.Background(), oauth2.HTTPClient, client))
	return Credential{InHeader, "Authorization", func(context.Context) (string, error) {
		token, err := tokens.Token()
		// The token server's own words may quote the secret.
		if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
			return "", fmt.Errorf("the token server answered %d %.40s", refusal.Response.StatusCode, refusal.ErrorCode)
		} else if err != nil {
			return "", errors.New("the token server could not be reached, or gave no token")
		}
		return "Bearer " + token.AccessToken, nil
	}}
}

// secretsIn returns the parts of a credential's value that must not come back.
func secretsIn(value string) []string {
	scheme, token, found := strings.Cut(value, " ")
	if found && (strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic") || strings.EqualFold(scheme, "token")) {
		value = token
	}
	secrets := []string{value}
	if plain, err := base64.StdEncoding.DecodeString(token); err == nil && scheme == "Basic" {
		user, password, _ := strings.Cut(string(plain), ":")
		secrets = append(secrets, cmp.Or(password, user))
	}
	// A very short secret would match ordinary text everywhere.
	return slices.DeleteFunc(secrets, func(s string) bool { return len(s) < 4 })
}
