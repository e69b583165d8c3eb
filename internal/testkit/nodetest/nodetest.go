// Package nodetest runs the Node programs that tests check Helve against. They are
// not part of this project: .ci/package.json names them, tests find them through
// HELVE_NODE_MODULES, and skip without it.
package nodetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// File returns the path of a file that an npm package installed.
func File(tb testing.TB, name string) string {
	tb.Helper()
	modules := os.Getenv("HELVE_NODE_MODULES")
	expect.Available(tb, modules != "", "Node 22 and the packages in .ci/package.json; set HELVE_NODE_MODULES to their node_modules")
	return filepath.Join(modules, name)
}

// Program returns the path of a program that an npm package installed. It runs
// with the node on the PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(File(tb, ".bin/"+name))
	expect.OK(tb, err)
	return path
}

// Run runs a program in an empty folder and returns its standard output. It ends
// the test if the program fails.
func Run(tb testing.TB, name string, args ...string) string {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), Program(tb, name), args...) //nolint:gosec // tests choose the program
	// The folder is also its home, so that it leaves the user's settings alone.
	cmd.Dir = tb.TempDir()
	cmd.Env = append(os.Environ(), "HOME="+cmd.Dir, "NO_COLOR=1")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s %q: %v\n%s\n%s", name, args, err, out, &stderr)
	}
	return string(out)
}

// Inspect runs the MCP Inspector's CLI and returns the JSON that it prints. The
// server is a URL, or a command with its arguments.
func Inspect(tb testing.TB, server []string, args ...string) string {
	tb.Helper()
	line := append([]string{"--cli"}, server...)
	return Run(tb, "mcp-inspector", append(append(line, "--", "--format", "json"), args...)...)
}
