// Package gateway puts authentication, a REST API, MCP and a web console in front of
// governed tools, as one http.Handler.
//
//	gov, err := govern.Open(ctx, "helve.db", gateway.Links(url))
//	reg := helve.NewRegistry(helve.WithGate(gov))
//	gw, err := gateway.New(gov, reg, gateway.Config{URL: url})
//
// Only /healthz, /readyz, sign-in and OAuth metadata answer without credentials. A gateway
// keeps nothing in memory between requests, so any replica can answer any of them.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway/internal/console"
	"github.com/helve/helve/gateway/internal/router"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/hosted"
	"github.com/helve/helve/search"
)

// Config configures a gateway.
type Config struct {
	// URL is where people and agents reach it. If that has a path, mount the gateway
	// there with [http.StripPrefix].
	URL string
	// OIDC, if set, also accepts the tokens of an identity provider.
	OIDC *OIDC
	// SessionLifetime is how long someone stays signed in to the console: 12 hours by default.
	SessionLifetime time.Duration
	// Disclose shows MCP clients only the Pinned tools, and two with which to search for
	// and call the others.
	Disclose bool
	Pinned   []string
	// Search configures every search for tools: over MCP, over REST and in the console.
	Search []search.Option
	// Logger gets a line for each request, at debug level for a GET that succeeds. By
	// default it is [slog.Default].
	Logger *slog.Logger
}

// OIDC says whose tokens are accepted, and as what.
type OIDC struct {
	Issuer string `json:"issuer"`
	// Audience is that of agents' tokens. Any token for it is an agent's, whoever its user is.
	Audience string `json:"audience"`
	// DecisionAudience is that of people's tokens. No agent must be able to get one.
	// Without it, only Helve's own tokens decide.
	DecisionAudience string `json:"decision_audience,omitempty"`
	// UserClaim names the person: "sub" by default.
	UserClaim string `json:"user_claim,omitempty"`
	// RolesClaim lists their groups: "roles" by default. Dots lead into a nested claim.
	RolesClaim string `json:"roles_claim,omitempty"`
	// Approvers are the groups that have the role approver.
	Approvers []string `json:"approvers,omitempty"`
	// Admins are the groups that have the role admin. Someone with neither role is a user.
	Admins []string `json:"admins,omitempty"`
	// Attributes names the claim for each attribute of the principal.
	Attributes map[string]string `json:"attributes,omitempty"`
	// Scopes are those that MCP clients are told to ask for.
	Scopes []string `json:"scopes,omitempty"`

	// ClientID, if set, lets people sign in to the console at the provider. It must be neither
	// of the audiences. Its redirect URI is the gateway's URL with /sign-in/callback.
	ClientID     string `json:"client_id,omitempty"`
	ClientSecret string `json:"client_secret,omitempty" helve:"secret"`
	// SignInScopes are those that the console asks for besides "openid": by default "profile" and "email".
	SignInScopes []string `json:"sign_in_scopes,omitempty"`
}

// Links makes a governor point to the console of the gateway at a URL.
func Links(gatewayURL string) govern.Option {
	return govern.WithLink(func(id string) string { return strings.TrimSuffix(gatewayURL, "/") + "/operations/" + id })
}

// Gateway is the handler.
type Gateway struct {
	config        Config
	url           *url.URL
	governor      *govern.Governor
	sources       hosted.Tools
	authenticator access.Authenticator
	authorizer    *access.Authorizer
	metrics       *metrics
	mux           router.Mux
	console       console.Handler
	stop          context.CancelFunc
	writeTimeout  time.Duration
}

// New returns a gateway for tools whose gate is the governor.
func New(governor *govern.Governor, tools helve.Toolset, config Config) (*Gateway, error) {
	g := &Gateway{config: config, governor: governor, authenticator: access.Authenticator{Tokens: access.Tokens{Governor: governor}}}
	g.config.Logger = cmp.Or(config.Logger, slog.Default())
	g.writeTimeout = writeTimeout
	g.sources = hosted.Of(tools)
	if err := g.configure(g.sources.Toolset); err != nil {
		return nil, fmt.Errorf("gateway: %w", err)
	}
	g.metrics = newMetrics(governor, g.sources)
	g.authorizer = access.NewAuthorizer(governor, measured{access.Visible(g.sources.Toolset), g.metrics}, config.Search...)

	offered := g.authorizer.Tools
	if config.Disclose {
		offered = undisclosedMeasured{g.authorizer.Index.Disclose(config.Pinned...), g.metrics}
	}
	var life context.Context
	life, g.stop = context.WithCancel(context.Background())
	mcp, err := helvemcp.NewHandler(offered, helvemcp.WithoutSessions(), helvemcp.WithContext(life), helvemcp.WithOrigins(g.url.Scheme+"://"+g.url.Host))
	if err != nil {
		g.stop()
		return nil, err
	}
	g.console = console.New(console.Config{
		Governor:      governor,
		Authenticator: g.authenticator,
		Authorizer:    g.authorizer,
		Connections:   g.sources.Connections,
		Status:        g.sources.CurrentStatus,
		URL:           g.url.String(),
		Base:          g.url.Path,
		Secure:        g.url.Scheme == "https",
		Log:           g.config.Logger,
	})
	g.route(mcp, g.console)
	return g, nil
}

func (g *Gateway) configure(tools helve.Toolset) (err error) {
	if g.governor == nil || tools == nil {
		return errors.New("it needs a governor and tools")
	}
	if all, _ := tools.Catalog(); !slices.ContainsFunc(all, func(def helve.Definition) bool { return def.Builtin }) {
		return errors.New("the tools are not governed; make their registry with helve.WithGate(governor)")
	}
	g.url, err = url.Parse(strings.TrimSuffix(g.config.URL, "/"))
	if err != nil || g.url.Host == "" || g.url.Scheme != "http" && g.url.Scheme != "https" || g.url.User != nil || g.url.RawQuery+g.url.Fragment != "" {
		return errors.New("its URL must be http:// or https://, a host and at most a path")
	}
	if life := g.config.SessionLifetime; life != 0 && life < time.Second {
		return errors.New("the lifetime of a session must be at least a second")
	}
	g.authenticator.SessionLife = g.config.SessionLifetime
	if o := g.config.OIDC; o != nil {
		g.authenticator.OIDC = &access.OIDC{OIDCSettings: access.OIDCSettings(*o), RedirectURL: g.url.String() + console.CallbackPath}
		return g.authenticator.OIDC.Check()
	}
	return nil
}

// Close ends the streams on which MCP clients wait for changes, which would hold up a
// server's Shutdown. Other requests are still answered.
func (g *Gateway) Close() { g.stop() }
