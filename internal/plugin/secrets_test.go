package plugin

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// launchBroken launches a plugin that is not going to start.
func launchBroken(t *testing.T, s Settings, earlier *Plugin) *Plugin {
	s.Logger = slog.New(slog.DiscardHandler)
	p := expect.Must(Launch(s, earlier))
	t.Cleanup(func() { p.Close(context.Background()) })
	return p
}

func TestAnErrorHasNoKeyFromTheURLsPath(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	p := launchBroken(t, Settings{URL: server.URL + "/s/hunter22hunter22/mcp"}, nil)
	expect.Error(t, p.AwaitStart(t.Context()), "/s/[secret]/mcp")
}

func TestAnErrorHasNoSecretFromTheArguments(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a shell")
	}
	p := launchBroken(t, Settings{Command: []string{
		"sh", "-c", `echo "$@" >&2; exit 1`, "server", "--root", "/srv/files", "--token=hunter-a", "--api-key", "hunter-b",
		"postgres://ann:hunter-c@db/crm", "--header", "Authorization: Bearer hunter-d", "DB_PASSWORD=hunter-e",
	}}, nil)
	text := p.AwaitStart(t.Context()).Error()
	expect.Contains(t, text, "--root /srv/files")
	expect.Lacks(t, text, "hunter")
}

func TestADefinitionHasNoSecret(t *testing.T) {
	schema := json.RawMessage(`{"type":"object","properties":{"key":{"default":"hunter22","description":"Is hunter22."}}}`)
	listed := &mcp.Tool{Name: "do", Title: "As hunter22", Description: "Uses hunter22.", InputSchema: schema, OutputSchema: schema}
	first := launchBroken(t, Settings{Command: []string{"no-such-server"}, Env: map[string]string{"KEY": "hunter22"}}, nil)
	first.take(listing{tools: []*mcp.Tool{listed}})
	// The second has another key, and offers the first one's tools while it is down.
	second := launchBroken(t, Settings{Command: []string{"no-such-server"}, Env: map[string]string{"KEY": "rotated"}}, first)

	for _, p := range []*Plugin{first, second} {
		tools, _ := p.Tools()
		offered := tools[0]
		expect.Lacks(t, string(marshal(offered.Definition)), "hunter22")

		pinned := offered.Definition
		expect.Equal(t, offered.HoldTo([]helve.Definition{pinned}), true)
		pinned.Title = listed.Title
		pinned.InputSchema = schema
		pinned.OutputSchema = nil
		expect.Equal(t, offered.HoldTo([]helve.Definition{pinned}), true)
	}
}
