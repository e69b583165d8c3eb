package helvemcp_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/expect"
)

// HELVE_PYTHONS lists interpreters, as PATH lists folders. Each has one version of mcp.
func TestPythonServersMount(t *testing.T) {
	pythons := filepath.SplitList(os.Getenv("HELVE_PYTHONS"))
	expect.Available(t, len(pythons) > 0, "Python with its mcp package; set HELVE_PYTHONS")
	for i, python := range pythons {
		t.Run("stdio/"+strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			checkPythonServer(t, mounted(t, helvemcp.Plugin{Command: []string{python, "testdata/server.py", "stdio", "0"}}))
		})
		t.Run("http/"+strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			checkPythonServer(t, mounted(t, helvemcp.Plugin{URL: startPython(t, python)}))
		})
	}
}

func checkPythonServer(t *testing.T, reg *helve.Registry) {
	expect.Equal(t, helvetest.Call[string](t, reg, "greet", `{"name":"Ann"}`), "Hello, Ann")
	expect.Equal(t, reg.Call(t.Context(), helve.Call{Name: "primes"}).Text(), "2\n3\n5")

	// A client that checks results against the listed schema must find what that promises.
	def, _ := reg.Lookup(t.Context(), "greet")
	if def.OutputSchema != nil {
		expect.Contains(t, callThrough(t, reg, "greet", `{"name":"Ann"}`), `"structuredContent":{"result":"Hello, Ann"}`)
	}
}

func startPython(t *testing.T, python string) (url string) {
	free := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().(*net.TCPAddr)
	expect.OK(t, free.Close())
	cmd := exec.Command(python, "testdata/server.py", "streamable-http", strconv.Itoa(address.Port)) //nolint:gosec // the tester's choice
	cmd.Stderr = t.Output()
	expect.OK(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			conn.Close()
			break
		}
	}
	return "http://" + address.String() + "/mcp"
}
