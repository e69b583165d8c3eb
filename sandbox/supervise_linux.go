package sandbox

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// supervise runs as process 1, and exits as the command does. The command cannot be
// process 1 itself, which ignores most signals and has orphans to reap.
func (o order) supervise(argv []string) error {
	unix.CloseOnExec(parentFD)
	go func() {
		// The read returns only when the program that started the sandbox has died.
		_, _ = os.NewFile(parentFD, "parent").Read(make([]byte, 1))
		syscall.Exit(128 + int(unix.SIGKILL))
	}()
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2)

	files := []uintptr{0, 1, 2}
	if o.Report {
		files = append(files, statusFD)
	}
	child, err := syscall.ForkExec(self, append([]string{launcher}, argv...), &syscall.ProcAttr{Env: os.Environ(), Files: files}) //nolint:gosec // it starts this program
	if err != nil {
		return fmt.Errorf("starting the launcher: %w", err)
	}
	// With these copies open, no one would notice that the command closed a stream.
	_ = unix.Close(0)
	_ = unix.Close(1)

	go func() {
		for s := range signals {
			_ = unix.Kill(child, s.(syscall.Signal))
		}
	}()
	if o.Counter == byWatching {
		go watchProcesses(o.Plan.MaxProcesses)
	}
	for {
		var status unix.WaitStatus
		pid, _ := unix.Wait4(-1, &status, 0, nil)
		switch {
		case pid != child: // an orphan, which is now reaped
		case status.Signaled():
			syscall.Exit(128 + int(status.Signal()))
		default:
			syscall.Exit(status.ExitStatus())
		}
	}
}
