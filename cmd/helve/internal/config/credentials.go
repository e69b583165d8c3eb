package config

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/helve/helve/internal/headertemplate"
)

// PerUser makes each person connect their own account. It has either a header or an OAuth client.
type PerUser struct {
	// Header carries a key that each person pastes.
	Header string `json:"header,omitempty"`

	AuthorizeURL string   `json:"authorize_url,omitempty"`
	TokenURL     string   `json:"token_url,omitempty"`
	ClientID     string   `json:"client_id,omitempty"`
	ClientSecret string   `json:"client_secret,omitempty" helve:"secret"`
	Scopes       []string `json:"scopes,omitempty"`
}

func (p *PerUser) check() error {
	hasClient := p.AuthorizeURL+p.TokenURL+p.ClientID+p.ClientSecret != "" || p.Scopes != nil
	switch {
	case hasClient == (p.Header != ""):
		return errors.New("give either header, or authorize_url, token_url and client_id")
	case !hasClient && !httpguts.ValidHeaderFieldName(p.Header):
		return errors.New("header must be the name of a header")
	case !hasClient:
		return nil
	case !isWebURL(p.AuthorizeURL):
		return errors.New("authorize_url must start with http:// or https:// and a host")
	case !isWebURL(p.TokenURL):
		return errors.New("token_url must start with http:// or https:// and a host")
	case p.ClientID == "":
		return errors.New("client_id is missing")
	}
	return nil
}

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// checkCredentials finds the mistakes in a source's auth, delegation and headers.
func (c *Config) checkCredentials(s Source, at string) (errs []error) {
	fail := func(pointer, format string, args ...any) { errs = append(errs, c.Errorf(pointer, format, args...)) }
	// These have the settings that set each header, for everyone and for each person.
	shared, personal := map[string][]string{}, map[string][]string{}
	sets := func(group map[string][]string, header, setting string) {
		header = http.CanonicalHeaderKey(header)
		group[header] = append(group[header], setting)
	}
	for _, key := range c.Keys(at + "/auth") {
		if key != "api_key" && key != "per_user" {
			sets(shared, "Authorization", key)
		}
	}
	if s.Delegation != nil {
		sets(personal, "Authorization", "delegation")
		if (s.Delegation.Secret == "") == (s.Delegation.KeyFile == "") {
			fail(at+"/delegation", "give either secret or key_file")
		}
	}
	for name, value := range s.Headers {
		if headertemplate.Is(value) {
			sets(personal, name, "headers")
		} else {
			sets(shared, name, "headers")
		}
	}
	exclusive := []string{"Authorization"}
	if s.Auth != nil && s.Auth.PerUser != nil {
		header := http.CanonicalHeaderKey(s.Auth.PerUser.Header)
		if header == "" {
			header = "Authorization"
		}
		sets(personal, header, "per_user")
		exclusive = slices.Compact(append(exclusive, header))
		if key := s.Auth.APIKey; key != nil && key.In == "header" && strings.EqualFold(key.Name, header) {
			sets(shared, header, "api_key")
		}
		if err := s.Auth.PerUser.check(); err != nil {
			fail(at+"/auth/per_user", "%v", err)
		}
		if strings.Contains(s.Name, "..") || s.Name == "." {
			fail(at+"/name", `with per_user the name is part of a link, so it cannot be "." or have ".." in it`)
		}
	}
	for _, header := range exclusive {
		groups := [][]string{slices.Concat(shared[header], personal[header])}
		if s.MCP != nil { // a shared credential lists a plugin's tools, and a person's replaces it in calls
			groups = [][]string{shared[header], personal[header]}
		}
		for _, settings := range groups {
			if len(settings) > 1 {
				fail(at, "%s would each set the %s header; keep one", strings.Join(settings, " and "), header)
			}
		}
	}
	switch {
	case s.MCP == nil:
	case s.MCP.URL == "" && (s.Auth != nil || s.Delegation != nil):
		fail(at+"/mcp", "auth and delegation go with a plugin's url, not its command")
	case s.Auth != nil && s.Auth.APIKey != nil && s.Auth.APIKey.In != "header":
		fail(at+"/auth/api_key/in", "a plugin takes a key only in a header; put any other in its url or headers")
	}
	return errs
}
