//go:build !unix

package sandbox

import "os/exec"

// group returns what ends an unconfined command. Its children are out of reach.
func group(cmd *exec.Cmd) (kill func()) {
	return func() { _ = cmd.Process.Kill() }
}
