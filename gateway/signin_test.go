package gateway_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestASignInEndsOnAnotherReplicaAndKeepsItsLink(t *testing.T) {
	p := startProvider(t)
	database := dbtest.SQLite(t)
	config := gateway.Config{URL: "/helve", OIDC: p.settings(), SessionLifetime: 3 * time.Hour}
	first, second := open(t, database, config), open(t, database, config)
	id := first.do(p.sign(), "POST /v1/tools/write/call", "").at("operation", "id")
	b := first.browser()
	expect.Contains(t, b.get("/operations/"+id).text, `href="/helve/sign-in/start?next=%2foperations%2f`+id)
	callback := b.visit(p, "/operations/"+id, nil)
	b.visit(p, "/in-another-tab", nil)

	b.site = second
	expect.Equal(t, b.get(callback).header.Get("Location"), "/helve/operations/"+id)
	b.post("/operations/"+id+"/approve", "")
	expect.Equal(t, first.state(id), govern.Succeeded)
	session := expect.Must(access.Tokens{Governor: first.governor}.Sessions(t.Context(), access.Person{ID: "u1"}))[0]
	expect.Equal(t, session.ExpiresAt.Sub(session.CreatedAt).Round(time.Minute), 3*time.Hour)
}

func TestABadCallbackSignsNoOneIn(t *testing.T) {
	p := startProvider(t)
	s := open(t, dbtest.SQLite(t), gateway.Config{OIDC: p.settings()})
	refused := func(b *browser, callback string) {
		t.Helper()
		expect.Equal(t, []int{b.get(callback).status, b.get("/").status}, []int{401, 401})
	}
	for _, wrong := range []claims{
		{"nonce": "other"}, {"nonce": nil}, {"aud": "mcp"}, {"azp": "other"}, {"iss": "http://127.0.0.1:1"}, {"exp": 1},
		{"sub": "u1\r\nSudo: root"}, {"roles": []string{"a\nb"}},
	} {
		b := s.browser()
		refused(b, b.visit(p, "/", wrong))
	}
	b := s.browser()
	refused(b, b.visit(p, "/", nil)+"x")
	refused(b, b.visit(p, "/", nil)+"&iss=other")
	refused(b, b.visit(p, "/", nil)+"&error=access_denied")
	refused(b, strings.Replace(b.visit(p, "/", nil), "code=", "code=x", 1))
	refused(b, s.browser().visit(p, "/", nil))

	b = s.browser()
	callback := b.visit(p, "/", nil)
	home := expect.Must(url.Parse(s.url))
	ticket := b.Jar.Cookies(home)[0]
	holding := func(name, value string) *browser {
		other := s.browser()
		other.Jar.SetCookies(home, []*http.Cookie{{Name: name, Value: value}}) //nolint:gosec // a client's cookie has no attributes
		return other
	}
	refused(holding(ticket.Name+"x", ticket.Value), callback+"x")
	for _, forged := range []string{"1.", "1.AAAA", "-1.AAAA", "99" + ticket.Value, ticket.Value + "AAAA"} {
		refused(holding(ticket.Name, forged), callback)
	}
	expect.Equal(t, b.get(callback).status, http.StatusSeeOther)
	refused(holding(ticket.Name, ticket.Value), callback)

	for _, elsewhere := range []string{"https://example.com", "//example.com", `/\example.com`, "/\t/example.com", "/" + strings.Repeat("a", 5000)} {
		expect.Equal(t, b.get(b.visit(p, elsewhere, nil)).header.Get("Location"), "/")
	}
}

func TestSettingsThatAreNotSafeAreRefused(t *testing.T) {
	for want, settings := range map[string]access.OIDCSettings{
		"client_id must differ": {ClientID: "mcp"},
		"pass for a bearer":     {ClientID: "people", DecisionAudience: "people"},
		"needs a client_id":     {ClientSecret: "hush"},
		"not an OIDC scope":     {Scopes: []string{`a"b`}},
		"cannot be set":         {Attributes: map[string]string{"via": "sub"}},
	} {
		settings.Issuer = "https://login.example.com"
		settings.Audience = "mcp"
		expect.Error(t, (&access.OIDC{OIDCSettings: settings}).Check(), want)
	}
}

func TestARefusedTokenIsToldFromAProviderThatIsDown(t *testing.T) {
	p := startProvider(t)
	log := expect.Must(os.Create(filepath.Join(t.TempDir(), "log")))
	t.Cleanup(func() { log.Close() })
	settings := p.settings()
	settings.Scopes = []string{"mcp", "tools"}
	settings.UserClaim = "email"
	s := open(t, dbtest.SQLite(t), gateway.Config{OIDC: settings, Logger: slog.New(slog.NewTextHandler(log, nil))})
	ann := claims{"email": "ann@example.com"}
	ask := func(more claims) answer { return s.do(p.sign(ann, more), "GET /v1/tools", "") }

	p.keysDown.Store(true)
	expect.Equal(t, ask(nil).status, 503)
	p.keysDown.Store(false)
	for verified, want := range map[any]int{true: 200, "true": 200, false: 401, "false": 401, 0: 401} {
		expect.Equal(t, ask(claims{"email_verified": verified}).status, want)
	}
	for _, audience := range []any{"console", []string{"console", "people"}, []string{"console", "mcp"}} {
		expect.Equal(t, ask(claims{"aud": audience}).status, 401)
	}
	expect.Contains(t, ask(claims{"aud": "elsewhere"}).header.Get("WWW-Authenticate"), `error="invalid_token"`, `scope="mcp tools"`)
	expect.Lacks(t, s.do("", "GET /v1/tools", "").header.Get("WWW-Authenticate"), "error=")
	expect.Contains(t, s.do("", "GET /.well-known/oauth-protected-resource", "").text, `"scopes_supported":["mcp","tools"]`)
	logged := string(expect.Must(os.ReadFile(log.Name())))
	expect.Contains(t, logged, "elsewhere", "could not be reached")
	expect.Lacks(t, logged, "eyJ")
}

func TestNothingBehindTheGuardSeesTheToken(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Authorization", "Bearer "+s.token("u1", gateway.RoleAgent))
	seen := "it was not called"
	s.Guarded(func(_ http.ResponseWriter, r *http.Request) { seen = r.Header.Get("Authorization") }).ServeHTTP(httptest.NewRecorder(), r)
	expect.Equal(t, seen, "")
}

func TestAnAdminEndsOnePersonsSessions(t *testing.T) {
	p := startProvider(t)
	s := open(t, dbtest.SQLite(t), gateway.Config{OIDC: p.settings()})
	admin := s.signedIn(p, claims{"sub": "boss", "roles": []string{"platform"}})
	laptop, phone, other := s.signedIn(p, nil), s.pasted(s.token("u1", gateway.RoleUser)), s.signedIn(p, claims{"sub": "u2"})
	expect.Contains(t, admin.get("/people").text, "user=u1", "user=u2")
	admin.post("/people/end-sessions", "user=u1")
	expect.Equal(t, []int{laptop.get("/").status, phone.get("/").status, other.get("/").status}, []int{401, 401, 200})
	expect.Contains(t, admin.get("/audit/export").text, "ended the sessions of u1 (2)")

	token := s.token("boss", gateway.RoleAdmin)
	expect.Equal(t, s.do(token, "GET /v1/sessions?user=u2", "").at("sessions", "0", "via"), "oidc")
	expect.Equal(t, s.do(token, "DELETE /v1/sessions?user=u2", "").at("ended"), "1")
	expect.Equal(t, other.get("/").status, 401)
}

var (
	secretPattern  = regexp.MustCompile(`hlv_\w+`)
	tokenIDPattern = regexp.MustCompile(`tok_\w+`)
)

func TestPeopleManageTheirOwnAgentTokens(t *testing.T) {
	p := startProvider(t)
	settings := p.settings()
	settings.Attributes = map[string]string{"team": "org.team"}
	s := open(t, dbtest.SQLite(t), gateway.Config{OIDC: settings})
	b := s.signedIn(p, claims{"roles": []string{"ops", "admin"}, "org": claims{"team": "red"}})
	made := b.post("/tokens", "label=laptop&days=7").text
	expect.Contains(t, made, "mcpServers", s.url+"/mcp")
	agent, id := secretPattern.FindString(made), tokenIDPattern.FindString(made)
	expect.Lacks(t, b.get("/tokens").text, agent)
	op := expect.Must(s.governor.Operation(t.Context(), s.do(agent, "POST /v1/tools/write/call", "").at("operation", "id")))
	expect.Equal(t, op.Principal, helve.Principal{ID: "u1", Roles: []string{"agent", "ops"}, Attributes: map[string]string{"team": "red", "via": id}})

	stranger := s.pasted(s.token("u2", gateway.RoleApprover))
	expect.Equal(t, stranger.post("/tokens/revoke", "user=u1&token="+id).status, 404)
	b.post("/tokens/revoke", "token="+id)
	expect.Equal(t, s.do(agent, "GET /v1/tools", "").status, 401)

	for _, form := range []string{"", "days=0", "days=91", "days=1&label=a%0Ab"} {
		expect.Equal(t, b.post("/tokens", form).status, 400)
	}
	for range access.MaxAgentTokens {
		expect.Equal(t, b.post("/tokens", "days=1").status, 200)
	}
	expect.Contains(t, b.post("/tokens", "days=1").text, "which is the limit")
	admin := s.pasted(s.token("boss", gateway.RoleAdmin))
	admin.post("/tokens/revoke", "user=u1&token="+tokenIDPattern.FindString(b.get("/tokens").text))
	expect.Equal(t, strings.Count(admin.get("/people?user=u1").text, `name="token"`), access.MaxAgentTokens-1)
}

func TestWhatWasMadeWithATokenEndsWithIt(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{})
	pasted := gateway.Token{User: "u1", Role: gateway.RoleUser, Selector: "name=wipe", ExpiresAt: time.Now().Add(time.Hour), Profile: &gateway.Profile{Groups: []string{"ops"}}}
	b := s.pasted(expect.Must(s.CreateToken(t.Context(), pasted)))
	expect.Equal(t, b.post("/tokens", "days=7&select=name%3Dread").status, 400)
	agent := secretPattern.FindString(b.post("/tokens", "days=7").text)
	tokens := access.Tokens{Governor: s.governor}
	all := expect.Must(tokens.List(t.Context()))
	expect.Equal(t, []any{all[1].Selector, all[1].Groups, all[1].ExpiresAt}, []any{"name=wipe", []string{"ops"}, all[0].ExpiresAt})
	id := s.do(agent, "POST /v1/tools/wipe/call", "").at("operation", "id")
	b.post("/operations/"+id+"/approve", "")

	expect.OK(t, tokens.Revoke(t.Context(), all[0].ID, helve.Principal{ID: "boss"}))
	expect.Equal(t, []any{b.get("/").status, s.do(agent, "GET /v1/tools", "").status, s.state(id)}, []any{401, 401, govern.Denied})
	expect.Equal(t, len(expect.Must(ledger.Of(s.governor).DB.Credentials(t.Context(), store.Sessions))), 0)
}

func TestOneIDInTwoTenantsIsTwoPeople(t *testing.T) {
	s := open(t, dbtest.SQLite(t), gateway.Config{}, govern.WithTenant("org"))
	signIn := func(user string, role gateway.Role, org string) *browser {
		profile := &gateway.Profile{Attributes: map[string]string{"org": org}}
		return s.pasted(expect.Must(s.CreateToken(t.Context(), gateway.Token{User: user, Role: role, Profile: profile})))
	}
	red, blue, admin := signIn("u1", gateway.RoleUser, "red"), signIn("u1", gateway.RoleUser, "blue"), signIn("boss", gateway.RoleAdmin, "red")
	id := tokenIDPattern.FindString(blue.post("/tokens", "days=1").text)
	expect.Lacks(t, red.get("/tokens").text+admin.get("/people?user=u1").text, id)
	expect.Equal(t, []int{red.post("/tokens/revoke", "token="+id).status, admin.post("/tokens/revoke", "user=u1&token="+id).status}, []int{404, 404})
	expect.Equal(t, admin.get("/audit").status, 403)
	admin.post("/people/end-sessions", "user=u1")
	expect.Equal(t, []int{red.get("/").status, blue.get("/").status}, []int{401, 200})
}

func TestEndingSessionsWithoutTenantsWithdrawsInEveryTenant(t *testing.T) {
	database := dbtest.SQLite(t)
	s := open(t, database, gateway.Config{}, govern.WithTenant("org"))
	red := map[string]string{"org": "red"}
	id := s.ask(s.secretOf(access.Token{User: "u1", Role: access.Agent, Attributes: red}), "write", 1)
	lead := s.secretOf(access.Token{User: "lead", Role: access.Approver, Attributes: red})
	s.do(lead, "POST /v1/operations/"+id+"/approve", `{"grant":{"for":"1h"}}`)
	expect.Contains(t, s.do(lead, "GET /v1/grants", "").text, id)

	// The helve command is like this when it is given only the database.
	plain := open(t, database, gateway.Config{})
	plain.do(plain.token("boss", gateway.RoleAdmin), "DELETE /v1/sessions?user=lead", "")
	expect.Equal(t, s.do(lead, "GET /v1/grants", "").at("grants", "0", "id"), "")
}
