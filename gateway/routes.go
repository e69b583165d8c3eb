package gateway

import (
	_ "embed"
	"errors"
	"net/http"
	"strings"

	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/document"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// Who may use a route. The authorizer then decides about each tool and operation.
func anyone(access.Caller) bool      { return true }
func usesTools(c access.Caller) bool { return c.Role != access.Monitor }

func (g *Gateway) route(mcp, console http.Handler) {
	bodies := newBodyLimiter()
	guard := func(pattern string, may func(access.Caller) bool, handler http.HandlerFunc) {
		g.mux.Handle(pattern, g.guard(may, bodies.limit(handler)))
	}
	guard("GET /v1/tools", usesTools, g.listTools)
	guard("POST /v1/tools/{name}/call", usesTools, g.callTool)
	guard("GET /v1/operations", usesTools, g.listOperations)
	guard("GET /v1/operations/{id}", usesTools, g.getOperation)
	for _, verb := range access.Verbs {
		guard("POST /v1/operations/{id}/"+verb, usesTools, g.decide(verb))
	}
	guard("POST /v1/operations/{id}/revise", usesTools, g.revise)
	guard("GET /v1/operations/{id}/undo-conversation", usesTools, g.planConversationUndo)
	guard("POST /v1/operations/{id}/undo-conversation", usesTools, g.undoConversation)
	guard("POST /v1/undos", usesTools, g.startUndoJob)
	guard("GET /v1/undos/{id}", usesTools, g.getUndoJob)
	guard("GET /v1/grants", access.Caller.IsPerson, g.listGrants)
	guard("POST /v1/grants/{id}/revoke", access.Caller.IsPerson, g.revokeGrant)
	guard("GET /v1/audit", access.Caller.Audits, g.listRecords)
	guard("GET /v1/audit/verify", access.Caller.Audits, g.verify)
	guard("GET /v1/audit/export", access.Caller.Audits, g.export)
	guard("GET /v1/sessions", access.Caller.ManagesPeople, g.listSessions)
	guard("DELETE /v1/sessions", access.Caller.ManagesPeople, g.endSessions)
	guard("GET /v1/status", access.Caller.Audits, g.status)
	guard("GET /v1/openapi.json", anyone, g.describe)
	guard("/v1/", anyone, func(w http.ResponseWriter, _ *http.Request) {
		fail(w, http.StatusNotFound, "there is no such route for this method; see /v1/openapi.json")
	})
	guard("/mcp", usesTools, mcp.ServeHTTP)
	guard("/mcp/{$}", usesTools, mcp.ServeHTTP)
	guard("GET /metrics", access.Caller.IsUnconfined, g.metrics.handler().ServeHTTP)

	g.mux.HandleFunc("GET /healthz", live)
	g.mux.HandleFunc("GET /readyz", g.ready)
	g.mux.HandleFunc("/.well-known/", g.resourceMetadata)
	g.mux.Handle("/", console)
}

// guard lets a request through only with a bearer token whose caller may use the route.
func (g *Gateway) guard(may func(access.Caller) bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch c, err := g.authenticator.Bearer(r); {
		case errors.Is(err, access.ErrUnauthenticated):
			g.challenge(w, r, err)
		case err != nil:
			g.broken(w, r, err)
		case !may(c):
			fail(w, http.StatusForbidden, "this token may not use this route")
		default:
			r.Header.Del("Authorization") // nothing behind here can pass it on
			next.ServeHTTP(w, r.WithContext(access.Admit(w, r, c)))
		}
	})
}

// challenge refuses a request, and tells the client how to get a token (RFC 6750).
func (g *Gateway) challenge(w http.ResponseWriter, r *http.Request, cause error) {
	challenge := `Bearer realm="helve"`
	if scheme, _, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		challenge += `, error="invalid_token"`
		g.config.Logger.WarnContext(r.Context(), "helve: a token was refused", "route", r.Pattern, "cause", cause)
	}
	if o := g.config.OIDC; o != nil {
		challenge += `, resource_metadata="` + g.url.String() + metadataPath + `"`
		if len(o.Scopes) > 0 {
			challenge += `, scope="` + strings.Join(o.Scopes, " ") + `"`
		}
	}
	w.Header().Set("WWW-Authenticate", challenge)
	fail(w, http.StatusUnauthorized, "this needs a valid bearer token")
}

// resourceMetadata tells MCP clients which issuer to sign in with (RFC 9728).
func (g *Gateway) resourceMetadata(w http.ResponseWriter, r *http.Request) {
	if g.config.OIDC == nil || !strings.HasPrefix(r.URL.Path, metadataPath) {
		fail(w, http.StatusNotFound, "this gateway has no such metadata")
		return
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	reply(w, http.StatusOK, struct {
		Resource string   `json:"resource"`
		Servers  []string `json:"authorization_servers"`
		Methods  []string `json:"bearer_methods_supported"`
		Scopes   []string `json:"scopes_supported,omitempty"`
	}{g.url.String() + "/mcp", []string{g.config.OIDC.Issuer}, []string{"header"}, g.config.OIDC.Scopes})
}

//go:embed openapi.yaml
var description []byte

func (g *Gateway) describe(w http.ResponseWriter, r *http.Request) {
	api, err := document.Parse(description)
	if err != nil {
		g.broken(w, r, err)
		return
	}
	api.At("servers", "0", "url").Text = g.url.String()
	reply(w, http.StatusOK, api)
}
