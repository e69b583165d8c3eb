//go:build unix

package sandbox

import (
	"os/exec"
	"syscall"
)

// group prepares an unconfined command, and returns what ends it with the children
// that have stayed in its process group.
func group(cmd *exec.Cmd) (kill func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
