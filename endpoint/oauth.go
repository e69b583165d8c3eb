package endpoint

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// ClientCredentials are the settings of OAuth2's client credentials grant.
type ClientCredentials struct {
	TokenURL, ClientID, ClientSecret string
	Scopes                           []string
	// Audience and Resource name the API that a token is for, if the token server asks for that.
	Audience, Resource string
}

// OAuth2 is short for the Credential of [ClientCredentials].
func OAuth2(tokenURL, clientID, clientSecret string, scopes ...string) Credential {
	return ClientCredentials{TokenURL: tokenURL, ClientID: clientID, ClientSecret: clientSecret, Scopes: scopes}.Credential()
}

// Credential gets bearer tokens, and keeps each until it expires or the service refuses it.
func (c ClientCredentials) Credential() Credential {
	tokens := &tokenCache{config: clientcredentials.Config{
		TokenURL:       c.TokenURL,
		ClientID:       c.ClientID,
		ClientSecret:   c.ClientSecret,
		Scopes:         slices.Clone(c.Scopes),
		EndpointParams: url.Values{},
	}}
	if c.Audience != "" {
		tokens.config.EndpointParams.Set("audience", c.Audience)
	}
	if c.Resource != "" {
		tokens.config.EndpointParams.Set("resource", c.Resource)
	}
	return Credential{In: InHeader, Name: "Authorization", Value: tokens.value, Refused: tokens.forget}
}

// tokenCache has the token that all calls share. One call at a time asks for a new one.
type tokenCache struct {
	config clientcredentials.Config

	mu    sync.Mutex
	token *oauth2.Token
}

func (c *tokenCache) value(context.Context) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.token.Valid() {
		token, err := c.fetch()
		if err != nil {
			return "", err
		}
		c.token = token
	}
	return "Bearer " + c.token.AccessToken, nil
}

// forget drops a token, unless another call has replaced it already.
func (c *tokenCache) forget(_ context.Context, value string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.token != nil && value == "Bearer "+c.token.AccessToken {
		c.token = nil
	}
}

// fetch does not end with any one call, since others may be waiting for the token.
func (c *tokenCache) fetch() (*oauth2.Token, error) {
	client := &http.Client{
		Timeout:       30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	token, err := c.config.Token(context.WithValue(context.Background(), oauth2.HTTPClient, client))
	// The token server's own words may quote the secret.
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return nil, fmt.Errorf("the token server answered %d %.40s", refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if err != nil {
		return nil, errors.New("the token server could not be reached, or gave no token")
	}
	return token, nil
}
