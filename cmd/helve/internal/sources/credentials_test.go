package sources

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAPluginGetsANewTokenAfterA401(t *testing.T) {
	var issued, revoked, runs atomic.Int32
	server := mcp.NewServer(&mcp.Implementation{Name: "notes"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "write"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, map[string]int32{"runs": runs.Add(1)}, nil
	})
	sessions := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token" && r.FormValue("audience") == "notes" && r.FormValue("resource") == "urn:notes":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"access_token":"token-%d"}`, issued.Add(1))
		case r.Header.Get("Authorization") == fmt.Sprint("Bearer token-", revoked.Load()+1):
			sessions.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer remote.Close()
	const text = `sources:
  - name: notes
    mcp: {url: "%[1]s/mcp"}
    auth: {oauth2: {token_url: "%[1]s/token", client_id: helve, client_secret: hunter22, audience: notes, resource: "urn:notes"}}`
	file := filepath.Join(t.TempDir(), "helve.yaml")
	expect.OK(t, os.WriteFile(file, fmt.Appendf(nil, text, remote.URL), 0o600))
	registry := helve.NewRegistry(helve.WithGate(new(helvetest.Approver)))
	live := NewLive(registry)
	defer live.Close()
	expect.Must(live.Load(t.Context(), expect.Must(config.Load(file)), func() {}))

	revoked.Store(1)
	expect.Equal(t, helvetest.Call[map[string]int](t, registry, "write", `{}`)["runs"], 1)
	expect.Equal(t, issued.Load(), 2)
}
