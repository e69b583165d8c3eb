//go:build linux

package containers

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
)

// container runs the image's commands as processes of the host.
type container struct {
	root, workingDir string
	environment      []string
	// address stands for the container's port 8484.
	address string
}

func newContainer(root, workingDir string) *container {
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return &container{root: root, workingDir: workingDir, address: listener.Addr().String()}
}

func (c *container) write(t *testing.T, name, text string) {
	file := filepath.Join(c.root, name)
	expect.OK(t, os.MkdirAll(filepath.Dir(file), 0o700))
	expect.OK(t, os.WriteFile(file, []byte(text), 0o600))
}

// command returns a command with only the container's environment.
func (c *container) command(words ...string) *exec.Cmd {
	onHost := strings.NewReplacer("0.0.0.0:8484", c.address, "127.0.0.1:8484", c.address)
	var args []string
	for _, word := range words[1:] {
		args = append(args, onHost.Replace(word))
	}
	cmd := exec.Command(c.root+words[0], args...) //nolint:gosec // the repository's own commands
	cmd.Dir = c.root + c.workingDir
	cmd.Env = append([]string{}, c.environment...)
	return cmd
}

// start runs the entry point until the test ends, and then stops it as an engine would.
func (c *container) start(t *testing.T, args []string) {
	cmd := c.command(append(words(t, instruction(t, "ENTRYPOINT ")), args...)...)
	cmd.Stderr = t.Output()
	expect.OK(t, cmd.Start())
	t.Cleanup(func() {
		expect.OK(t, cmd.Process.Signal(syscall.SIGTERM))
		expect.OK(t, cmd.Wait())
	})
}

// awaitHealth waits until a health check passes, or until it fails.
func (c *container) awaitHealth(t *testing.T, check []string, wantHealthy bool) {
	t.Helper()
	eventually(t, func() bool {
		isHealthy := c.command(check...).Run() == nil
		return isHealthy == wantHealthy
	})
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
		time.Sleep(100 * time.Millisecond)
	}
}
