//go:build !unix

package plugin

import "os/exec"

func isolate(*exec.Cmd) {}

func kill(cmd *exec.Cmd) { _ = cmd.Process.Kill() } // it may be gone

func endWithHelve(*exec.Cmd) (release func()) { return func() {} }
