//go:build linux

package signin

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
	"github.com/helve/helve/peers/internal/gitea"
)

// serve starts a gateway with the tool whoami, and returns its URL. The provider is set up in
// between, since each must know the other's address.
func serve(t *testing.T, base string, provider func(gatewayURL string) gateway.OIDC) string {
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	address := "http://" + server.Listener.Addr().String() + base
	settings := provider(address)
	settings.Audience = address + "/mcp"
	settings.RolesClaim = "groups"
	settings.SignInScopes = []string{"profile", "groups"}
	settings.Approvers = []string{"leads"}

	governor := expect.Must(govern.Open(t.Context(), dbtest.SQLite(t), govern.WithKey([]byte(strings.Repeat("k", 32)))))
	t.Cleanup(func() { governor.Close() })
	tools := helve.NewRegistry(helve.WithGate(governor))
	def := helve.Definition{Name: "whoami", Description: "Names the caller.", Risk: helve.R1, InputSchema: []byte(`{"type":"object"}`)}
	expect.OK(t, tools.Add(expect.Must(helve.New(def, func(ctx context.Context, _ json.RawMessage) (any, error) {
		caller, _ := helve.PrincipalFrom(ctx)
		return fmt.Sprint(caller.ID, " ", caller.Roles), nil
	}))))
	gw := expect.Must(gateway.New(governor, tools, gateway.Config{URL: address, OIDC: &settings}))
	t.Cleanup(gw.Close)
	server.Config.Handler = http.StripPrefix(base, gw)
	server.Start()
	return address
}

var (
	formPattern   = regexp.MustCompile(`(?s)<form[^>]* action="([^"]*)".*?</form>`)
	hiddenPattern = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)"`)
)

// browse opens a page, and submits each form with the answers until it is at a URL that
// starts with goal. It returns that URL and its page.
func browse(t *testing.T, start, goal string, answers url.Values) (*url.URL, string) {
	t.Helper()
	client := http.Client{Jar: expect.Must(cookiejar.New(nil)), Timeout: time.Minute}
	response, err := client.Get(start)
	var page string
	for range 4 {
		expect.OK(t, err)
		page = string(expect.Must(io.ReadAll(response.Body)))
		response.Body.Close()
		at := response.Request.URL
		if strings.HasPrefix(at.String(), goal) {
			return at, page
		}
		form := formPattern.FindStringSubmatch(page)
		if form == nil {
			break
		}
		values := expect.Must(url.ParseQuery(answers.Encode()))
		for _, field := range hiddenPattern.FindAllStringSubmatch(form[0], -1) {
			values.Set(field[1], html.UnescapeString(field[2]))
		}
		response, err = client.PostForm(expect.Must(at.Parse(html.UnescapeString(form[1]))).String(), values)
	}
	t.Fatalf("%s was not reached. The last page:\n%s", goal, page)
	return nil, ""
}

func TestWithOIDCProvider(t *testing.T) {
	address := serve(t, "", func(gatewayURL string) gateway.OIDC {
		issuer := nodetest.Start(t, "provider.mjs", gatewayURL).Line("http")
		return gateway.OIDC{Issuer: issuer, Scopes: []string{"mcp"}, ClientID: "helve", ClientSecret: "hush"}
	})
	bob := url.Values{"login": {"bob"}, "password": {"any"}}

	t.Run("a person signs in to the console", func(t *testing.T) {
		_, page := browse(t, address+"/sign-in/start?next=/tools", address+"/tools", bob)
		expect.Contains(t, strings.ToLower(page), ">bob<", "<small>approver")
	})
	t.Run("the TypeScript MCP client signs in by discovery", func(t *testing.T) {
		callback := httptest.NewServer(http.NotFoundHandler())
		defer callback.Close()
		client := nodetest.Start(t, "client.mjs", address+"/mcp", callback.URL)
		back, _ := browse(t, client.Line("http"), callback.URL, bob)
		expect.Equal(t, back.Query().Get("error"), "")
		client.Say(back.Query().Get("code"))
		expect.Contains(t, client.Line("{"), "bob [agent]")
	})
}

func TestWithGitea(t *testing.T) {
	const password = "a-Password-4-tests"
	server := gitea.Start(t)
	server.Do(t, "POST", "/admin/users", `{"username":"bob","email":"bob@example.com","password":"`+password+`","must_change_password":false}`)
	server.Do(t, "POST", "/admin/users/bob/orgs", `{"username":"leads"}`)
	address := serve(t, "/helve", func(gatewayURL string) gateway.OIDC {
		app := server.Do(t, "POST", "/user/applications/oauth2", `{"name":"Helve","confidential_client":true,"redirect_uris":["`+gatewayURL+`/sign-in/callback"]}`)
		return gateway.OIDC{Issuer: server.URL, UserClaim: "preferred_username", ClientID: app.Get("client_id").Str(), ClientSecret: app.Get("client_secret").Str()}
	})
	_, page := browse(t, address+"/sign-in/start?next=/tools", address+"/tools", url.Values{"user_name": {"bob"}, "password": {password}, "granted": {"true"}})
	expect.Contains(t, strings.ToLower(page), ">bob<", "<small>approver")
}
