package compat

// This file has the pinned tools that come from a plugin. They are listed in plugin.json.

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/testkit/expect"
)

// pluginVariable makes the test binary serve MCP on its standard streams.
const pluginVariable = "HELVE_COMPAT_PLUGIN"

func TestMain(m *testing.M) {
	if os.Getenv(pluginVariable) == "" {
		os.Exit(m.Run())
	}
	err := newPluginServer().Run(context.Background(), new(mcp.StdioTransport))
	if err != nil {
		log.Fatal(err)
	}
}

// newPluginServer returns a server that lists tools, and cannot run them.
func newPluginServer() *mcp.Server {
	var tools []struct {
		Name        string
		InputSchema json.RawMessage
	}
	err := json.Unmarshal(readFingerprintFile("plugin.json"), &tools)
	if err != nil {
		panic(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "pinned", Version: "1"}, nil)
	for _, tool := range tools {
		server.AddTool(&mcp.Tool{Name: tool.Name, InputSchema: tool.InputSchema}, nil)
	}
	return server
}

// addPluginTools names a fixed command and folder, since both are in the target. Confine
// starts the test binary in their place.
func addPluginTools(t *testing.T, reg *helve.Registry) {
	startTestBinary := func(...string) (*exec.Cmd, error) {
		cmd := exec.Command(expect.Must(os.Executable())) //nolint:gosec // the test itself
		cmd.Env = append(os.Environ(), pluginVariable+"=1")
		return cmd, nil
	}
	unmount := expect.Must(helvemcp.Mount(t.Context(), reg, helvemcp.Plugin{
		Name:    "pinned",
		Prefix:  "my_",
		Command: []string{"pinned-plugin", "--root", "my files"},
		Dir:     "/srv/plugin",
		Confine: startTestBinary,
	}))
	t.Cleanup(unmount)
}

// A test server's port is random, so golden.txt cannot hold this target. The test
// repeats the released formula instead.
func TestTheTargetOfAPluginAtAURLNeverChanges(t *testing.T) {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newPluginServer() }, nil)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	url := server.URL + "/mcp/?team=north"

	reg := helve.NewRegistry()
	unmount := expect.Must(helvemcp.Mount(t.Context(), reg, helvemcp.Plugin{Name: "pinned", URL: url}))
	t.Cleanup(unmount)

	targets := map[string]string{}
	catalog, _ := reg.Catalog()
	for _, def := range catalog {
		targets[def.Name] = def.Target
	}
	sum := sha256.Sum256(fmt.Appendf(nil, `[] "" %q "files.read/v2"`, url))
	expect.Equal(t, targets["files_read_v2"], fmt.Sprintf("mcp %x", sum[:16]))
}
