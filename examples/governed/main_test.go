package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/expect"
)

// The test binary is also the server.
func TestMain(m *testing.M) {
	if os.Getenv("CRM_USER") != "" {
		main()
		return
	}
	m.Run()
}

func TestAWriteIsApprovedAndUndoneFromAnotherProcess(t *testing.T) {
	ctx := t.Context()
	user := helve.Principal{ID: "u17"}
	server := exec.CommandContext(ctx, expect.Must(os.Executable())) //nolint:gosec // it is this program
	server.Dir = t.TempDir()
	server.Env = append(os.Environ(), "CRM_USER="+user.ID, "CRM_TOOLS=risk<=R3")
	session := expect.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil))
	defer session.Close()
	call := func(name string, arguments map[string]any) *mcp.CallToolResult {
		return expect.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments}))
	}
	followups := func() string { return expect.Text(call("list_followups", map[string]any{"customer": 1})) }

	listed := expect.Text(expect.Must(session.ListTools(ctx, nil)))
	expect.Contains(t, listed, "list_customers", "list_followups", "create_followup", "cancel_followup")
	expect.Lacks(t, listed, "delete_customer")

	id, _ := call("create_followup", map[string]any{"customer": "1", "title": "Ring back"}).Meta["helve/operation"].(string)
	expect.Lacks(t, followups(), "Ring back")
	gov := expect.Must(govern.Open(ctx, server.Dir+"/helve.db"))
	defer gov.Close()
	expect.Must(gov.Wait(ctx, expect.Must(gov.Approve(ctx, id, user)).ID))
	expect.Contains(t, followups(), "Ring back")
	expect.Must(gov.Wait(ctx, expect.Must(gov.Undo(ctx, id, user)).ID))
	expect.Lacks(t, followups(), "Ring back")
	expect.Must(gov.Verify(ctx))
}
