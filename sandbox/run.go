package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/delivery"
)

// launched is the launcher's whole report when the command has started. No exit
// code could say so, since a command can exit with any.
const launched = "\x00"

// killed is the exit code of a command that got SIGKILL, as when memory runs out.
const killed = 128 + 9

// lostError says that a command was started, and that how it ended could not be learned.
type lostError struct{ error }

type result struct {
	ExitCode  int    `json:"exit_code"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	Truncated bool   `json:"truncated,omitempty"`
}

// run runs a command to its end, or to the end of its time.
func (p plan) run(ctx context.Context, argv []string) (any, error) {
	limited, cancel := context.WithTimeout(ctx, p.Timeout)
	defer cancel()
	out := newOutput(limited, p.MaxOutputBytes)
	run := p.runConfined
	if p.Unconfined {
		run = p.runUnconfined
	}
	code, err := run(limited, argv, out)
	isRead := accepted.From(ctx).IsRead
	_, lost := errors.AsType[lostError](err)
	switch {
	case err == nil && code == killed && !isRead:
		ended := out.result(code)
		return nil, delivery.Unknown(fmt.Sprintf("the command was killed (exit code %d), with stdout %.2000q and stderr %.2000q", code, ended.Stdout, ended.Stderr))
	case err == nil:
		return out.answer(code, isRead), nil
	case !lost:
		return nil, fmt.Errorf("the command did not run: %w", err)
	case ctx.Err() != nil && isRead:
		return nil, ctx.Err()
	case ctx.Err() != nil:
		return nil, delivery.Unknown("the command was interrupted")
	case limited.Err() != nil && isRead:
		return nil, &helve.Failure{Code: helve.CodeTimeout, Message: fmt.Sprintf("the command was ended after %v", p.Timeout)}
	case limited.Err() != nil:
		return nil, delivery.Unknown(fmt.Sprintf("the command was interrupted after %v", p.Timeout))
	case isRead:
		return nil, fmt.Errorf("the command's end was not seen: %w", err)
	}
	return nil, delivery.Unknown(fmt.Sprintf("the command's end was not seen (%v)", err))
}

func (p plan) runUnconfined(ctx context.Context, argv []string, out *output) (int, error) {
	cmd, err := p.unconfined(argv)
	if err != nil {
		return 0, err
	}
	kill := group(cmd)
	if err := start(ctx, cmd, out); err != nil {
		return 0, err
	}
	defer kill()
	return wait(ctx, cmd, kill)
}

func (p plan) runConfined(ctx context.Context, argv []string, out *output) (int, error) {
	reports, status, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer reports.Close()
	cmd, err := p.confined(argv, status)
	if err == nil {
		err = start(ctx, cmd, out)
	}
	status.Close()
	if err != nil {
		return 0, cmp.Or(available(), err)
	}
	code, err := wait(ctx, cmd, func() { _ = cmd.Process.Kill() })
	if err != nil {
		return 0, err
	}
	report, err := io.ReadAll(reports)
	if err != nil {
		return 0, lostError{err}
	}
	if string(report) == launched {
		return code, nil
	}
	why := strings.TrimPrefix(string(report), launched)
	if why == "" {
		why = fmt.Sprintf("its sandbox exited with %d while starting: %s", code, out.result(code).Stderr)
	}
	// If even an empty sandbox cannot be built, blame the machine rather than this policy.
	return 0, cmp.Or(available(), errors.New(why))
}

// start starts a command, unless it is a write whose gate has lost its claim.
func start(ctx context.Context, cmd *exec.Cmd, out *output) error {
	cmd.Stdout, cmd.Stderr = &out.stdout, &out.stderr
	cmd.WaitDelay = 2 * time.Second // an unconfined child may hold the streams open
	if !accepted.From(ctx).IsRead {
		if err := accepted.CheckClaim(ctx); err != nil {
			return errors.New(err.Error()) // not wrapped, so that a registry does not take it for an interruption
		}
	}
	return cmd.Start()
}

// wait returns the exit code as a shell would, or a lostError, as when it had to kill.
func wait(ctx context.Context, cmd *exec.Cmd, kill func()) (int, error) {
	cancelKill := context.AfterFunc(ctx, kill)
	err := cmd.Wait()
	if !cancelKill() {
		return 0, lostError{ctx.Err()}
	}
	if cmd.ProcessState == nil {
		return 0, lostError{err}
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}
