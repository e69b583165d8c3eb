package gateway_test

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/openapi"
)

const listOverMCP = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

// Each request is about an operation of u1's, made for it. The columns are no token, a
// wrong one, u1's agent, u1, u2's agent, u2, an approver, an admin and a monitor.
var routes = map[string]string{ //nolint:gosec // statuses, not credentials
	"GET /healthz": "200 200 200 200 200 200 200 200 200",
	"GET /readyz":  "200 200 200 200 200 200 200 200 200",
	"GET /.well-known/oauth-protected-resource": "404 404 404 404 404 404 404 404 404",
	"GET /v1/tools":                              "401 401 200 200 200 200 200 200 403",
	"POST /v1/tools/{name}/call":                 "401 401 200 200 200 200 200 200 403",
	"GET /v1/operations":                         "401 401 200 200 200 200 200 200 403",
	"GET /v1/operations/{id}":                    "401 401 200 200 404 404 200 200 403",
	"POST /v1/operations/{id}/approve":           "401 401 403 200 403 403 200 200 403",
	"POST /v1/operations/{id}/deny":              "401 401 403 200 403 403 200 200 403",
	"POST /v1/operations/{id}/cancel":            "401 401 403 200 403 403 200 200 403",
	"POST /v1/operations/{id}/settle":            "401 401 403 409 403 403 409 409 403",
	"POST /v1/operations/{id}/undo":              "401 401 403 200 403 403 200 200 403",
	"POST /v1/operations/{id}/undo-conversation": "401 401 403 200 403 403 200 200 403",
	"GET /v1/operations/{id}/undo-conversation":  "401 401 403 200 403 403 200 200 403",
	"POST /v1/operations/{id}/revise":            "401 401 403 200 403 403 200 200 403",
	"POST /v1/undos":                             "401 401 403 202 403 403 202 202 403",
	"GET /v1/undos/{id}":                         "401 401 200 200 404 404 200 200 403",
	"GET /v1/grants":                             "401 401 403 200 403 200 200 200 403",
	"POST /v1/grants/{id}/revoke":                "401 401 403 404 403 404 404 404 403",
	"GET /v1/audit":                              "401 401 403 403 403 403 403 200 403",
	"GET /v1/audit/verify":                       "401 401 403 403 403 403 403 200 403",
	"GET /v1/audit/export":                       "401 401 403 403 403 403 403 200 403",
	"GET /v1/openapi.json":                       "401 401 200 200 200 200 200 200 200",
	"GET /v1/nothing":                            "401 401 404 404 404 404 404 404 404",
	"POST /mcp":                                  "401 401 200 200 200 200 200 200 403",
	"POST /mcp/":                                 "401 401 200 200 200 200 200 200 403",
	"GET /metrics":                               "401 401 200 200 200 200 200 200 200",
	"GET /":                                      "401 401 403 200 403 200 200 200 403",
	"GET /operations/{id}":                       "401 401 403 200 403 404 200 200 403",
	"GET /audit":                                 "401 401 403 403 403 403 403 200 403",
	"GET /status":                                "401 401 403 403 403 403 403 200 403",
	"GET /decisions/new":                         "401 401 403 200 403 404 200 200 403",
	"POST /decisions":                            "401 401 403 303 403 303 303 303 403",
	"GET /operations":                            "401 401 403 200 403 200 200 200 403",
	"POST /operations/{id}/deny":                 "401 401 403 303 403 403 303 303 403",
	"POST /operations/{id}/revise":               "401 401 403 409 403 404 409 409 403",
	"GET /operations/{id}/undo-conversation":     "401 401 403 200 403 403 200 200 403",
	"POST /operations/{id}/undo-conversation":    "401 401 403 303 403 403 303 303 403",
	"GET /operations/{id}/images/{part}":         "401 401 403 404 403 404 404 404 403",
	"GET /undos/new":                             "401 401 403 200 403 403 200 200 403",
	"POST /undos":                                "401 401 403 303 403 403 303 303 403",
	"GET /undos/{id}":                            "401 401 403 200 403 404 200 200 403",
	"GET /tools":                                 "401 401 403 200 403 200 200 200 403",
	"GET /tools/{name}":                          "401 401 403 200 403 200 200 200 403",
	"POST /tools/{name}":                         "401 401 403 200 403 200 200 200 403",
	"POST /audit/verify":                         "401 401 403 403 403 403 403 200 403",
	"GET /audit/export":                          "401 401 403 403 403 403 403 200 403",
	"GET /overview":                              "401 401 403 403 403 403 200 200 403",
	"POST /sign-out":                             "401 401 403 303 403 303 303 303 403",
	"GET /nothing":                               "401 401 403 404 403 404 404 404 403",
	"GET /v1/status":                             "401 401 403 403 403 403 403 200 403",
	"GET /v1/sessions":                           "401 401 403 403 403 403 403 200 403",
	"DELETE /v1/sessions":                        "401 401 403 403 403 403 403 400 403",
	"GET /grants":                                "401 401 403 200 403 200 200 200 403",
	"POST /grants/{id}/revoke":                   "401 401 403 404 403 404 404 404 403",
	"GET /tokens":                                "401 401 403 200 403 200 200 200 403",
	"POST /tokens":                               "401 401 403 400 403 400 400 400 403",
	"POST /tokens/revoke":                        "401 401 403 404 403 404 404 404 403",
	"GET /connections":                           "401 401 403 200 403 200 200 200 403",
	"GET /connections/{source}":                  "401 401 403 404 403 404 404 404 403",
	"GET /connections/{source}/callback":         "401 401 403 404 403 404 404 404 403",
	"POST /connections/{source}/connect":         "401 401 403 404 403 404 404 404 403",
	"POST /connections/{source}/disconnect":      "401 401 403 404 403 404 404 404 403",
	"GET /people":                                "401 401 403 403 403 403 403 200 403",
	"POST /people/end-sessions":                  "401 401 403 403 403 403 403 400 403",
	"GET /sign-in/start":                         "404 404 404 404 404 404 404 404 404",
	"GET /sign-in/callback":                      "404 404 404 404 404 404 404 404 404",
	"POST /sign-in":                              "401 401 401 401 401 401 401 401 401",
	"GET /sign-in":                               "200 200 200 200 200 200 200 200 200",
	"GET /static/console.css":                    "200 200 200 200 200 200 200 200 200",
	"GET /static/console.js":                     "200 200 200 200 200 200 200 200 200",
	"GET /static/inbox.js":                       "200 200 200 200 200 200 200 200 200",
	"GET /static/form.css":                       "200 200 200 200 200 200 200 200 200",
	"GET /static/icon.svg":                       "200 200 200 200 200 200 200 200 200",
}

// public are the only routes that answer without credentials.
var public = []string{
	"GET /healthz", "GET /readyz", "GET /.well-known/oauth-protected-resource", "GET /sign-in", "GET /sign-in/start", "GET /sign-in/callback",
	"GET /static/console.css", "GET /static/console.js", "GET /static/inbox.js", "GET /static/form.css", "GET /static/icon.svg",
}

// examples has the row that stands for a pattern, where the two are written differently.
var examples = map[string]string{
	"/":                            "GET /nothing",
	"/v1/":                         "GET /v1/nothing",
	"/mcp":                         "POST /mcp",
	"/mcp/{$}":                     "POST /mcp/",
	"/.well-known/":                "GET /.well-known/oauth-protected-resource",
	"GET /{$}":                     "GET /",
	"POST /operations/{id}/{verb}": "POST /operations/{id}/deny",
}

func TestTheTableHasTheRoutersRoutesAndEachIsGuarded(t *testing.T) {
	routed := map[string]bool{}
	for _, pattern := range open(t, dbtest.SQLite(t), gateway.Config{}).Patterns() {
		route := cmp.Or(examples[pattern], pattern)
		routed[route] = true
		if routes[route] == "" {
			t.Errorf("%s is missing from the table of routes", route)
		}
	}
	for route, statuses := range routes {
		if !routed[route] {
			t.Errorf("%s is in the table, and not in the router", route)
		}
		if !strings.HasPrefix(statuses, "401 401 ") && !slices.Contains(public, route) {
			t.Errorf("%s answers without credentials", route)
		}
	}
}

func TestEveryRouteWithEveryRole(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	tokens := []string{"", "hlv_wrong", s.token("u1", gateway.RoleAgent), s.token("u1", gateway.RoleUser), s.token("u2", gateway.RoleAgent), s.token("u2", gateway.RoleUser),
		s.token("u3", gateway.RoleApprover), s.token("u4", gateway.RoleAdmin), s.token("u1", gateway.RoleMonitor)}
	n := 0
	for route, want := range routes {
		var got []string
		for _, token := range tokens {
			n++
			id, body := s.do(tokens[2], "POST /v1/tools/write/call", fmt.Sprintf(`{"n":%d}`, n), "Helve-Conversation", fmt.Sprint(n)).at("operation", "id"), ""
			switch {
			case strings.Contains(route, "undo"):
				s.do(tokens[3], "POST /v1/operations/"+id+"/approve", "")
				expect.Equal(t, s.state(id), govern.Succeeded)
				switch route {
				case "POST /v1/undos":
					body = `{"operations":["` + id + `"]}`
				case "POST /undos":
					body = "operation=" + id
				case "GET /v1/undos/{id}", "GET /undos/{id}":
					s.do(tokens[3], "POST /v1/undos", `{"operations":["`+id+`"]}`)
				}
			case strings.Contains(route, "revise"):
				body = fmt.Sprintf(`{"arguments":{"n":%d}}`, -n)
			case route == "POST /decisions":
				body = "verb=deny&version=1&operation=" + id
			case strings.Contains(route, "settle"):
				body = `{"tookEffect":true}`
			case strings.Contains(route, "mcp"):
				body = listOverMCP
			}
			before := s.state(id)
			contentType := "application/x-www-form-urlencoded"
			if strings.Contains(route, "/v1/") || strings.HasPrefix(route, "POST /mcp") {
				contentType = "application/json"
			}
			a := s.do(token, strings.NewReplacer("{id}", id, "{name}", "read", "/new", "/new?operation="+id).Replace(route), body, "Content-Type", contentType)
			got = append(got, fmt.Sprint(a.status))
			if a.status >= 400 {
				expect.Equal(t, s.state(id), before)
			}
			if token == tokens[4] || token == tokens[5] {
				expect.Lacks(t, a.text, `"u1"`)
			}
			s.do(tokens[3], "POST /v1/operations/"+id+"/deny", "")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n got %s\nwant %s", route, strings.Join(got, " "), want)
		}
	}
}

func TestTheDescriptionIsValidAndHasEveryRoute(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	d := expect.Must(openapi.Load(t.Context(), s.url+"/v1/openapi.json", openapi.Options{Header: map[string][]string{"Authorization": {"Bearer " + s.token("u1", gateway.RoleAgent)}}}))
	expect.Equal(t, append(d.Warnings, d.Validate(t.Context())...), nil)
	described := map[string]bool{"GET /v1/openapi.json": true, "GET /v1/nothing": true}
	for _, op := range d.Operations {
		expect.Equal(t, op.Server, s.url)
		described[op.Method+" "+op.Path] = routes[op.Method+" "+op.Path] != ""
		expect.Equal(t, described[op.Method+" "+op.Path], true)
	}
	for route := range routes {
		expect.Equal(t, described[route], strings.Contains(route, "/v1/") || route == "GET /readyz")
	}
}

func TestATokenIsLimitedExpiresAndIsRevoked(t *testing.T) {
	database := dbtest.SQLite(t)
	s := open(t, database, gateway.Config{})
	limited := func(role gateway.Role, selector string) string {
		return expect.Must(s.CreateToken(t.Context(), gateway.Token{User: "u1", Role: role, Selector: selector}))
	}
	agent := limited(gateway.RoleAgent, "name=write")
	expect.Lacks(t, s.do(agent, "GET /v1/tools", "").text+s.do(agent, "GET /v1/tools?q=wipe+read", "").text+s.do(agent, "POST /mcp", listOverMCP).text, `"wipe"`, `"read"`)
	expect.Equal(t, []int{s.do(agent, "POST /v1/tools/read/call", "").status, s.do(agent, "GET /metrics", "").status}, []int{404, 403})
	id := s.do(agent, "POST /v1/tools/write/call", "").at("operation", "id")
	expect.Equal(t, s.do(limited(gateway.RoleApprover, "name=wipe"), "POST /v1/operations/"+id+"/approve", "").status, 403)

	tokens := access.Tokens{Governor: s.governor}
	expect.OK(t, tokens.Revoke(t.Context(), expect.Must(tokens.List(t.Context()))[0].ID, helve.Principal{ID: "u9"}))
	expired := expect.Must(s.CreateToken(t.Context(), gateway.Token{User: "u1", Role: gateway.RoleUser, ExpiresAt: time.Now().Add(-time.Second)}))
	expect.Equal(t, []any{s.state(id), s.do(agent, "GET /v1/tools", "").status, s.do(expired, "GET /v1/tools", "").status}, []any{govern.Denied, 401, 401})

	stored := string(expect.Must(os.ReadFile(database))) + string(expect.Must(os.ReadFile(database+"-wal")))
	expect.Equal(t, []bool{strings.Contains(stored, id), strings.Contains(stored, agent)}, []bool{true, false})
}

func TestOnlyTheFirstRunMakesAnAdmin(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	var first, second strings.Builder
	expect.OK(t, s.Welcome(t.Context(), &first))
	expect.OK(t, s.Welcome(t.Context(), &second))
	tokens := regexp.MustCompile(`hlv_\w+`).FindAllString(first.String(), -1)
	expect.Equal(t, []any{second.String(), s.do(tokens[0], "GET /v1/audit", "").status, s.do(tokens[1], "GET /v1/audit", "").status}, []any{"", 200, 403})
}

func TestAnOIDCTokenForTheAgentsAudienceApprovesNothing(t *testing.T) {
	key, stranger := expect.Must(rsa.GenerateKey(rand.Reader, 2048)), expect.Must(rsa.GenerateKey(rand.Reader, 2048))
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(provider)
	defer issuer.Close()
	provider.SetIssuer(issuer.URL)
	s := open(t, dbtest.SQLite(t), gateway.Config{OIDC: &gateway.OIDC{Issuer: issuer.URL, Audience: "mcp", DecisionAudience: "people", RolesClaim: "realm.groups", Approvers: []string{"leads"}}})
	claims := func(user, audience, group string) string {
		return fmt.Sprintf(`{"iss":%q,"sub":%q,"aud":%s,"realm":{"groups":[%q]},"exp":4000000000}`, issuer.URL, user, audience, group)
	}
	sign := func(claims string) string { return oidctest.SignIDToken(key, "k", oidc.RS256, claims) }

	expect.Contains(t, s.do("", "POST /mcp", listOverMCP).header.Get("WWW-Authenticate"), `resource_metadata="`+s.url+"/.well-known/oauth-protected-resource")
	expect.Equal(t, s.do("", "GET /.well-known/oauth-protected-resource/mcp", "").at("authorization_servers", "0"), issuer.URL)
	id := s.do(sign(claims("u1", `"mcp"`, "")), "POST /v1/tools/wipe/call", "").at("operation", "id")
	good := claims("u1", `"people"`, "")
	for token, want := range map[string]int{
		sign(claims("u1", `"mcp"`, "leads")): 403, sign(claims("u1", `["people","mcp"]`, "leads")): 403, sign(claims("u2", `"people"`, "admin")): 403,
		sign(claims("u1", `"other"`, "")): 401, sign(strings.Replace(good, "http", "https", 1)): 401, sign(strings.Replace(good, "4000000000", "1", 1)): 401,
		oidctest.SignIDToken(stranger, "k", oidc.RS256, good): 401,
		// One person, by two credentials.
		sign(good): 200, s.token("u1", gateway.RoleAdmin): 200,
	} {
		expect.Equal(t, s.do(token, "POST /v1/operations/"+id+"/approve", "").status, want)
	}
	expect.Equal(t, s.state(id), govern.Pending)
	s.do(sign(claims("u2", `"people"`, "leads")), "POST /v1/operations/"+id+"/approve", "")
	expect.Equal(t, s.state(id), govern.Succeeded)
}
