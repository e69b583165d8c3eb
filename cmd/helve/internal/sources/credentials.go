package sources

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/helve/helve"
	"github.com/helve/helve/delegation"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/connection"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/headertemplate"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/plugin"
	"github.com/helve/helve/internal/secret"
)

// credentials are what a source's requests carry, besides its fixed headers.
type credentials struct {
	// shared are the same for everyone.
	shared []endpoint.Credential
	// templates are the headers that name the principal, by name.
	templates map[string]string
	// templateSecrets are the secrets in the templates' own text.
	templateSecrets []string
	delegation      *endpoint.Credential
	// perUser is nil unless each person connects their own account.
	perUser     *connection.Source
	connections *connection.Manager
}

func (set *Set) credentialsOf(s *Source) (*credentials, error) {
	c := &credentials{templates: map[string]string{}, connections: set.connections}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		value := s.Headers[name]
		for _, slip := range headertemplate.Slips(value) {
			set.warn(s, "the header %s has %s; write exactly {principal.id} or {principal.attributes.NAME} to name the person", name, slip)
		}
		if headertemplate.Is(value) {
			c.templates[name] = value
			c.templateSecrets = append(c.templateSecrets, set.secretsInTemplate(s, name)...)
		}
	}
	if s.Delegation != nil {
		credential, err := set.delegation(s)
		if err != nil {
			return nil, set.config.Errorf(s.at+"/delegation", "%v", err)
		}
		c.delegation = &credential
	}
	auth := s.Auth
	if auth == nil {
		return c, nil
	}
	switch {
	case auth.Bearer != "":
		c.shared = append(c.shared, endpoint.Bearer(auth.Bearer))
	case auth.Basic != nil:
		c.shared = append(c.shared, endpoint.Basic(auth.Basic.User, auth.Basic.Password))
	case auth.OAuth2 != nil:
		c.shared = append(c.shared, endpoint.ClientCredentials{
			TokenURL:     auth.OAuth2.TokenURL,
			ClientID:     auth.OAuth2.ClientID,
			ClientSecret: auth.OAuth2.ClientSecret,
			Scopes:       auth.OAuth2.Scopes,
			Audience:     auth.OAuth2.Audience,
			Resource:     auth.OAuth2.Resource,
		}.Credential())
	}
	if key := auth.APIKey; key != nil {
		c.shared = append(c.shared, endpoint.APIKey(endpoint.Location(key.In), key.Name, key.Value))
	}
	if p := auth.PerUser; p != nil {
		c.perUser = &connection.Source{Name: s.Name, Header: cmp.Or(p.Header, "Authorization")}
		if p.Header == "" {
			provider := oauth2.Endpoint{AuthURL: p.AuthorizeURL, TokenURL: p.TokenURL}
			c.perUser.OAuth = &oauth2.Config{Endpoint: provider, ClientID: p.ClientID, ClientSecret: p.ClientSecret, Scopes: p.Scopes}
		}
	}
	return c, nil
}

func (s *Source) isPublicHeader(name string) bool {
	return slices.ContainsFunc(s.PublicHeaders, func(public string) bool { return strings.EqualFold(public, name) })
}

// secretsInTemplate returns what variables put in a header, and the long words of one that
// is named like a secret. Short ones, such as "Bearer" or "user", turn up in ordinary text.
func (set *Set) secretsInTemplate(s *Source, name string) []string {
	const shortestWord = 8
	if s.isPublicHeader(name) {
		return nil
	}
	var secrets []string
	for _, value := range set.config.Variables(s.at + jsontree.Pointer("headers", name)) {
		secrets = append(secrets, secret.InCredential(value)...)
	}
	if !secret.IsName(name) {
		return secrets
	}
	text := strings.Join(headertemplate.Literals(s.Headers[name]), " ")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(` :;,="`, r) }) {
		if len(word) >= shortestWord {
			secrets = append(secrets, word)
		}
	}
	return secrets
}

func (set *Set) delegation(s *Source) (_ endpoint.Credential, err error) {
	d := s.Delegation
	signer := delegation.Signer{Audience: d.Audience, Issuer: d.Issuer, Lifetime: d.TTL}
	var pem []byte
	if d.KeyFile == "" {
		signer.Key, err = delegation.NewSecret([]byte(d.Secret))
	} else if pem, err = document.ReadFile(set.config.Path(d.KeyFile)); err == nil {
		signer.Key, err = delegation.ParsePEM(pem)
	}
	if err != nil {
		return endpoint.Credential{}, err
	}
	return signer.Credential()
}

// arePersonal reports whether requests differ from one person to the next.
func (c *credentials) arePersonal() bool {
	return len(c.templates) > 0 || c.delegation != nil || c.perUser != nil
}

// forService returns them as an HTTP source takes them.
func (c *credentials) forService() []endpoint.Credential {
	all := slices.Clone(c.shared)
	for _, name := range slices.Sorted(maps.Keys(c.templates)) {
		all = append(all, endpoint.PrincipalHeader(name, c.templates[name], c.templateSecrets...))
	}
	if c.delegation != nil {
		all = append(all, *c.delegation)
	}
	if c.perUser != nil {
		all = append(all, c.own())
	}
	return all
}

// own returns the credential that each person has connected.
func (c *credentials) own() endpoint.Credential {
	return endpoint.Credential{
		In:   endpoint.InHeader,
		Name: c.perUser.Header,
		Value: func(ctx context.Context) (string, error) {
			own, err := c.connections.Credential(ctx, c.perUser)
			return own.Value, err
		},
		Refused: func(ctx context.Context, value string) { c.connections.Refused(ctx, c.perUser, value) },
	}
}

// ForListing gives a plugin only the credentials that are no one's own.
func (c *credentials) ForListing(ctx context.Context) (plugin.Authorization, error) {
	a := plugin.Authorization{Header: http.Header{}}
	err := c.addShared(ctx, &a)
	return a, err
}

// ForCall gives a plugin the principal's credentials, and the shared ones that go in other headers.
func (c *credentials) ForCall(ctx context.Context) (plugin.Authorization, error) {
	a := plugin.Authorization{Header: http.Header{}, Secrets: slices.Clone(c.templateSecrets)}
	for name, template := range c.templates {
		value, err := headertemplate.Fill(ctx, name, template)
		if err != nil {
			return a, err
		}
		a.Header.Set(name, value)
	}
	if c.delegation != nil {
		value, err := c.delegation.Value(ctx)
		if err != nil {
			return a, err
		}
		setSecret(&a, c.delegation.Name, value)
	}
	var own connection.Credential
	if c.perUser != nil {
		var err error
		if own, err = c.connections.Credential(ctx, c.perUser); err != nil {
			return a, err
		}
		setSecret(&a, c.perUser.Header, own.Value)
		renewAfter401(&a, c.own(), own.Value)
	}
	if c.arePersonal() {
		// The attributes tell tenants apart. One person's tokens share a session.
		p, _ := helve.PrincipalFrom(ctx)
		attributes := maps.Clone(p.Attributes)
		delete(attributes, ledger.Via)
		a.Person = fmt.Sprintf("%q %q %q", p.ID, attributes, own.Account)
	}
	err := c.addShared(ctx, &a)
	return a, err
}

func (c *credentials) addShared(ctx context.Context, a *plugin.Authorization) error {
	for _, shared := range c.shared {
		if a.Header.Get(shared.Name) != "" {
			continue
		}
		value, err := shared.Value(ctx)
		if err != nil {
			return err
		}
		setSecret(a, shared.Name, value)
		renewAfter401(a, shared, value)
	}
	return nil
}

// renewAfter401 has a credential replaced if a plugin refuses its value.
func renewAfter401(a *plugin.Authorization, c endpoint.Credential, value string) {
	if c.Refused == nil {
		return
	}
	a.Renewals = append(a.Renewals, func(ctx context.Context) (bool, error) {
		c.Refused(ctx, value)
		now, err := c.Value(ctx)
		return err == nil && now != value, err
	})
}

func setSecret(a *plugin.Authorization, header, value string) {
	a.Header.Set(header, value)
	a.Secrets = append(a.Secrets, secret.InCredential(value)...)
}

// check returns an error if the context's principal has no credentials, and waiting would
// not give them any.
func (c *credentials) check(ctx context.Context) error {
	for name, template := range c.templates {
		if _, err := headertemplate.Fill(ctx, name, template); err != nil {
			return err
		}
	}
	if c.perUser == nil {
		return nil
	}
	if _, err := c.connections.Credential(ctx, c.perUser); errors.Is(err, change.ErrNotConnected) {
		return err
	}
	return nil
}
