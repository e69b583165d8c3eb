//go:build !linux

package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
)

func available() error { return cannotStart(errors.New("this is " + runtime.GOOS)) }

func cannotStart(err error) error { return unavailable(err, "Run on Linux") }

func (plan) confined([]string, *os.File) (*exec.Cmd, error) { return nil, available() }
