package browser

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/examples/crm/app"
	"github.com/helve/helve/gateway"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// site is the example CRM behind a gateway, with the agent of user u17 connected over MCP.
type site struct {
	t     *testing.T
	url   string
	gov   *govern.Governor
	tools helve.Toolset
	gw    *gateway.Gateway
	agent *mcp.ClientSession
}

func needChromium(t *testing.T) {
	t.Helper()
	expect.Available(t, os.Getenv("HELVE_CHROMIUM") != "", "Chromium, named by HELVE_CHROMIUM")
}

// newSite starts a site, with any more tools, that lasts until the test ends. It skips the
// test if there is no Chromium, or fails it under HELVE_NO_SKIP.
func newSite(t *testing.T, more ...helve.Tool) *site {
	t.Helper()
	needChromium(t)

	// The gateway needs its own URL, so the server listens before it has a handler.
	server := httptest.NewUnstartedServer(nil)
	s := &site{t: t, url: "http://" + server.Listener.Addr().String()}

	crm := expect.Must(app.New(t.Context(), ":memory:"))
	database := filepath.Join(t.TempDir(), "helve.db")
	s.gov = expect.Must(govern.Open(t.Context(), database, gateway.Links(s.url)))
	reg := helve.NewRegistry(helve.WithGate(s.gov))
	expect.OK(t, reg.Add(crm.Tools...))
	expect.OK(t, reg.Add(more...))
	s.tools = reg
	s.gw = expect.Must(gateway.New(s.gov, reg, gateway.Config{URL: s.url}))

	server.Config.Handler = s.gw
	server.Start()
	t.Cleanup(func() {
		s.gw.Close()
		server.Close()
		expect.OK(t, s.gov.Close())
		expect.OK(t, crm.Close())
	})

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

// bearer is an HTTP transport that sends itself as the token of each request.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}
