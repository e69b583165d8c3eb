//go:build linux

package connections

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

const pluginConfig = `
sources:
  - name: desk
    mcp: {url: %[1]s}
    trusted: true
    headers: {X-Auth-User: "{principal.id}"}
    auth: {api_key: {name: X-Api-Key, value: key-for-listing}, per_user: {header: X-Api-Key}}
  - name: signed
    prefix: signed_
    mcp: {url: %[1]s}
    trusted: true
    auth: {api_key: {name: X-Api-Key, value: key-for-listing}}
    delegation: {secret: a-secret-for-tests-that-is-long-enough, audience: desk}
`

// desk is a plugin that answers only requests with a key, and echoes their headers.
type desk struct {
	url string

	mu sync.Mutex
	// callers has the key and the user of each session.
	callers map[string]string
}

func newDesk(t *testing.T) *desk {
	d := &desk{callers: map[string]string{}}
	server := mcp.NewServer(&mcp.Implementation{Name: "desk"}, nil)
	tool := &mcp.Tool{Name: "whoami", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	mcp.AddTool(server, tool, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		h := r.Extra.Header
		text := fmt.Sprintf("user=%s key=%s auth=%s session=%s.", h.Get("X-Auth-User"), h.Get("X-Api-Key"), h.Get("Authorization"), r.Session.ID())
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := r.Header.Get("X-Api-Key")
		if key == "" || key == "key-that-is-wrong" {
			http.Error(w, "no such key: "+key, http.StatusUnauthorized)
			return
		}
		d.note(t, r.Header.Get("Mcp-Session-Id"), key+" "+r.Header.Get("X-Auth-User"))
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listener.Close)
	d.url = listener.URL
	return d
}

func (d *desk) note(t *testing.T, session, caller string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if earlier := d.callers[session]; session != "" && earlier != "" && earlier != caller {
		t.Errorf("%q and %q share a session", earlier, caller)
	}
	d.callers[session] = caller
}

func TestPeopleShareNoSessionOfAPlugin(t *testing.T) {
	d := newDesk(t)
	s := newSite(t)
	s.Serve(t, 1, dbtest.SQLite(t), fmt.Sprintf(pluginConfig, d.url))
	bea, cal := s.signIn(t, "beatrice", "user"), s.signIn(t, "calvin", "user")
	paste := func(p *person, key string) page {
		return p.submit(t, p.open(s.URL+"/connections"), "/desk/connect", url.Values{"key": {key}})
	}
	session := func(p *person, tool string) string { return p.call(tool, "{}").find(t, `session=(\w+)`) }

	expect.Equal(t, bea.open(bea.call("whoami", "{}").link(t)).status, http.StatusOK)
	expect.Equal(t, paste(bea, "two\nlines").status, http.StatusBadRequest)
	paste(bea, "key-that-is-wrong")
	refused := bea.call("whoami", "{}").body
	expect.Contains(t, refused, "did not run")
	expect.Lacks(t, refused, "key-that")

	expect.Lacks(t, paste(bea, " key-of-bea\n").body, "key-of")
	paste(cal, "key-of-cal")
	expect.Contains(t, bea.call("whoami", "{}").body, "user=beatrice key=[secret] ")
	expect.Contains(t, bea.call("signed_whoami", "{}").body, "auth=Bearer [secret] ")
	for _, tool := range []string{"whoami", "signed_whoami"} {
		expect.Equal(t, session(bea, tool), session(bea, tool))
		expect.Equal(t, session(bea, tool) == session(cal, tool), false)
	}
	cals := session(cal, "whoami")
	d.mu.Lock()
	caller := d.callers[cals]
	d.mu.Unlock()
	expect.Equal(t, caller, "key-of-cal calvin")

	bea.submit(t, bea.open(s.URL+"/connections"), "/desk/disconnect", nil)
	expect.Contains(t, bea.call("whoami", "{}").body, "has not connected")
	expect.Equal(t, session(cal, "whoami"), cals)
	records := s.records(t)
	expect.Contains(t, records, `"connected"`, `"disconnected"`)
	expect.Lacks(t, records, "key-of", "key-that", "key-for-listing")
}
