package browser

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/crm/app"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

// site is the example CRM behind a gateway, with the agent of user u17 connected over MCP.
type site struct {
	t        *testing.T
	url      string
	gov      *govern.Governor
	tools    *helve.Registry
	database string
	gw       *gateway.Gateway
	agent    *mcp.ClientSession
	// governors has that of each replica.
	governors []*govern.Governor
}

func needChromium(t *testing.T) {
	t.Helper()
	expect.Available(t, os.Getenv("HELVE_CHROMIUM") != "", "Chromium, named by HELVE_CHROMIUM")
}

// newSite starts a site, with any more tools, that lasts until the test ends. It skips the
// test if there is no Chromium, or fails it under HELVE_NO_SKIP.
func newSite(t *testing.T, more ...helve.Tool) *site {
	t.Helper()
	return startSite(t, dbtest.SQLite(t), 1, more)
}

// onEachDatabase runs a test on SQLite, and on two replicas that share PostgreSQL and answer
// requests in turn.
func onEachDatabase(t *testing.T, test func(*testing.T, *site), more ...helve.Tool) {
	t.Run("sqlite", func(t *testing.T) { test(t, newSite(t, more...)) })
	t.Run("postgres", func(t *testing.T) { test(t, startSite(t, dbtest.Postgres(t), 2, more)) })
}

func startSite(t *testing.T, database string, replicas int, more []helve.Tool, options ...govern.Option) *site {
	needChromium(t)

	// The gateway needs its own URL, so the server listens before it has a handler.
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	s := &site{t: t, url: "http://" + server.Listener.Addr().String(), database: database}
	crm := expect.Must(app.New(t.Context(), ":memory:"))
	t.Cleanup(func() { expect.OK(t, crm.Close()) })

	options = append(options, govern.WithKeyFile(filepath.Join(t.TempDir(), "helve.key")), gateway.Links(s.url))
	var gateways []*gateway.Gateway
	for range replicas {
		gov := expect.Must(govern.Open(t.Context(), database, options...))
		reg := helve.NewRegistry(helve.WithGate(gov))
		expect.OK(t, reg.Add(slices.Concat(crm.Tools, more)...))
		gw := expect.Must(gateway.New(gov, reg, gateway.Config{URL: s.url}))
		t.Cleanup(func() {
			gw.Close()
			server.Close()
			expect.OK(t, gov.Close())
		})
		gateways = append(gateways, gw)
		s.gov, s.tools, s.gw = gov, reg, gw
		s.governors = append(s.governors, gov)
	}
	var turn atomic.Int64
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		gateways[int(turn.Add(1))%replicas].ServeHTTP(w, r)
	})
	server.Start()

	s.agent = s.connectAgent(s.token("u17", gateway.RoleAgent))
	return s
}

// connectAgent opens an MCP session with an agent's token.
func (s *site) connectAgent(token string) *mcp.ClientSession {
	transport := &mcp.StreamableClientTransport{
		Endpoint:   s.url + "/mcp",
		HTTPClient: &http.Client{Transport: bearer(token)},
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil)
	session := expect.Must(client.Connect(s.t.Context(), transport, nil))
	s.t.Cleanup(func() { session.Close() })
	return session
}

func (s *site) token(user string, role gateway.Role) string {
	return expect.Must(s.gw.CreateToken(s.t.Context(), gateway.Token{User: user, Role: role}))
}

// call has the agent call a tool, and returns the text of the result.
func (s *site) call(tool string, arguments map[string]any) string {
	return s.callAs(s.agent, tool, arguments)
}

func (s *site) callAs(agent *mcp.ClientSession, tool string, arguments map[string]any) string {
	params := &mcp.CallToolParams{Name: tool, Arguments: arguments}
	result := expect.Must(agent.CallTool(s.t.Context(), params))
	return result.Content[0].(*mcp.TextContent).Text
}

// ask has the agent make a call that needs approval, and returns its operation's id.
func (s *site) ask(tool string, arguments map[string]any) string {
	s.t.Helper()
	text := s.call(tool, arguments)
	newest := expect.Must(s.gov.Operations(s.t.Context(), govern.OperationFilter{Limit: 1}))[0]
	expect.Contains(s.t, text, s.url+"/operations/"+newest.ID)
	return newest.ID
}

// followUp asks for a write on someone's behalf, and returns its operation's id.
func (s *site) followUp(user, conversation, title string) string {
	arguments := expect.Must(json.Marshal(map[string]any{"customer_id": 1, "title": title}))
	call := helve.Call{Name: "create_followup", Arguments: arguments, Conversation: conversation}
	return s.tools.Call(helve.WithPrincipal(s.t.Context(), helve.Principal{ID: user}), call).Operation
}

// state returns an operation's, once no work on it is under way.
func (s *site) state(id string) govern.State {
	return expect.Must(s.gov.Wait(s.t.Context(), id)).State
}

// setRules puts rules in force on every replica.
func (s *site) setRules(rules ...govern.Rule) {
	for _, gov := range s.governors {
		expect.OK(s.t, gov.SetRules(rules...))
	}
}

// colleague decides operations behind the back of the person at the browser.
var colleague = helve.Principal{ID: "kim", Roles: []string{govern.RoleApprover}}

// bearer is an HTTP transport that sends itself as the token of each request.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}
