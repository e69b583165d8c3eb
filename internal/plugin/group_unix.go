//go:build unix

package plugin

import (
	"fmt"
	"os/exec"
	"syscall"
)

// isolate gives a server a process group, so that its children can be ended with it
// and a Ctrl-C reaches it only through Helve's own shutdown.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// leadsGroup reports whether a server was started as the leader of a process group.
func leadsGroup(cmd *exec.Cmd) bool {
	return cmd.SysProcAttr != nil && (cmd.SysProcAttr.Setpgid || cmd.SysProcAttr.Setsid)
}

func kill(cmd *exec.Cmd) {
	if leadsGroup(cmd) {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may be gone
	}
	_ = cmd.Process.Kill()
}

// endWithHelve ends a server's process group even if Helve is killed. It starts a shell that
// waits for the end of a pipe which only Helve holds. The kernel's own signal on a parent's
// death would miss a server that runs under "sh -c" or npx. Call release once the group is gone.
func endWithHelve(server *exec.Cmd) (release func()) {
	if !leadsGroup(server) {
		return func() {}
	}
	watcher := exec.Command("/bin/sh", "-c", fmt.Sprint("read line; kill -s KILL -- -", server.Process.Pid)) //nolint:gosec // a number
	watcher.Env = []string{}
	isolate(watcher)
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func() {} // as in an image without a shell, where all ends with the container
	}
	return func() {
		_ = watcher.Process.Kill()
		_ = watcher.Wait() // which closes the pipe
	}
}
