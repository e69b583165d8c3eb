package endpoint

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/helve/helve/internal/headertemplate"
	"github.com/helve/helve/internal/secret"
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

	// secrets, unless it is nil, is removed in place of the value.
	secrets []string
}

// APIKey sends a fixed key.
func APIKey(in Location, name, key string) Credential {
	return Credential{In: in, Name: name, Value: func(context.Context) (string, error) { return key, nil }}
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
	return Credential{In: InHeader, Name: "Authorization", Value: func(context.Context) (string, error) {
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

// PrincipalHeader sends a header that names the call's principal. In the template,
// {principal.id} and {principal.attributes.NAME} are filled in, and all else is plain text.
// No request is sent if there is no principal, or a value is missing or unfit for a header.
//
// The header's value is no secret. List any secrets that the template itself holds.
func PrincipalHeader(name, template string, secrets ...string) Credential {
	return Credential{
		In:      InHeader,
		Name:    name,
		Value:   func(ctx context.Context) (string, error) { return headertemplate.Fill(ctx, name, template) },
		secrets: append([]string{}, secrets...),
	}
}

// secretsIn returns what must not come back, given the credential's value.
func (c Credential) secretsIn(value string) []string {
	if c.secrets != nil {
		return c.secrets
	}
	return secret.InCredential(value)
}
