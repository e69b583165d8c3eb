//go:build unix

package plugin

import (
	"os/exec"
	"syscall"
)

// isolate gives a server a process group, so that its children can be ended with it
// and a Ctrl-C reaches it only through Helve's own shutdown.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func kill(cmd *exec.Cmd) {
	if cmd.SysProcAttr != nil && cmd.SysProcAttr.Setpgid {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may be gone
	}
	_ = cmd.Process.Kill()
}
