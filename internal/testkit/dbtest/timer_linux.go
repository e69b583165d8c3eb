package dbtest

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/helve/helve/internal/testkit/expect"
)

// timer sleeps on a timer of the kernel's. An idle Go program rounds its own sleeps up
// to whole milliseconds, which could double a delay of one.
type timer struct {
	fd   int
	file *os.File
}

func newTimer() timer {
	fd := expect.Must(unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC))
	return timer{fd, os.NewFile(uintptr(fd), "timer")}
}

func (t timer) sleep(d time.Duration) {
	setting := unix.ItimerSpec{Value: unix.NsecToTimespec(d.Nanoseconds())}
	if err := unix.TimerfdSettime(t.fd, 0, &setting, nil); err != nil {
		panic(err)
	}
	var expirations [8]byte
	expect.Must(t.file.Read(expirations[:]))
}

func (t timer) close() { t.file.Close() }
