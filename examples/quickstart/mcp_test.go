package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
)

// TestMain lets the test's own binary stand in for the program.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "-mcp" {
		main()
		return
	}
	m.Run()
}

func TestTheInspectorListsAndCallsTheTools(t *testing.T) {
	nodetest.Program(t, "mcp-inspector")
	program := expect.Must(os.Executable())
	cmd := exec.CommandContext(t.Context(), program, "-mcp", "127.0.0.1:0") //nolint:gosec // it is this binary
	stderr := expect.Must(cmd.StderrPipe())
	expect.OK(t, cmd.Start())
	t.Cleanup(func() { expect.Error(t, cmd.Wait()) }) // it serves until it is killed
	url := strings.TrimSpace(strings.TrimPrefix(expect.Must(bufio.NewReader(stderr).ReadString('\n')), "serving MCP at"))

	for transport, server := range map[string][]string{"stdio": {program, "-mcp", "stdio"}, "HTTP": {url}} {
		for _, era := range []string{"legacy", "modern"} {
			t.Run(transport+"/"+era, func(t *testing.T) {
				t.Parallel()
				inspect := func(args ...string) string {
					return nodetest.Inspect(t, server, append(args, "--protocol-era", era)...)
				}
				expect.Contains(t, inspect("--method", "tools/list", "--strict"), `"name":"list_customers"`, `"name":"create_followup"`, `"helve/risk":"R3"`)
				expect.Contains(t, inspect("--method", "tools/call", "--tool-name", "list_customers", "--tool-arg", "keyword=birch"),
					`"structuredContent":{"result":[{"id":2,"name":"Birch & Sons"}]}`)
				expect.Contains(t, inspect("--method", "tools/call", "--tool-name", "create_followup", "--tool-arg", "customer_id=1", "title=Call"),
					`"owner":"u17","customer_id":1,"title":"Call"`)
			})
		}
	}
}
