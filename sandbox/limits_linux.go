package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A counter is a way to hold a command to MaxProcesses.
type counter int

const (
	byRlimit   counter = iota // RLIMIT_NPROC, from which the kernel exempts root
	byIDs                     // a process namespace with only so many IDs
	byWatching                // the supervisor counts, and ends a command that has too many
)

const (
	lastIDFile = "/proc/sys/kernel/ns_last_pid"
	maxIDFile  = "/proc/sys/kernel/pid_max"
)

func chooseCounter() counter {
	switch {
	case os.Getuid() != 0 && kernelAtLeast(5, 14): // before, it counted the user's processes outside too
		return byRlimit
	// Before 6.14 there is one pid_max, and writing it would starve the host.
	case kernelAtLeast(6, 14) && unix.Access(lastIDFile, unix.W_OK) == nil:
		return byIDs
	}
	return byWatching
}

func kernelAtLeast(major, minor int) bool {
	var name unix.Utsname
	if unix.Uname(&name) != nil {
		return false
	}
	var gotMajor, gotMinor int
	_, _ = fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &gotMajor, &gotMinor)
	return gotMajor > major || gotMajor == major && gotMinor >= minor
}

// prepareIDLimit returns a function that limits the process IDs of the namespace. It must
// be called late, because the launcher's own threads need IDs. By then /proc/sys is
// hidden, so the files are opened now.
func (o order) prepareIDLimit() (apply func() error, err error) {
	if o.Counter != byIDs {
		return func() error { return nil }, nil
	}
	last, lastErr := os.OpenFile(lastIDFile, os.O_WRONLY, 0)
	limit, limitErr := os.OpenFile(maxIDFile, os.O_WRONLY, 0)
	return func() error {
		// Once past this ID the kernel never goes back below it. The command has a lower one.
		const reserved, most = 300, 4 << 20
		_, lastErr := last.WriteString(strconv.Itoa(reserved))
		children := min(max(o.Plan.MaxProcesses-1, 1), most-reserved)
		_, limitErr := limit.WriteString(strconv.Itoa(reserved + children))
		return errors.Join(lastErr, limitErr)
	}, errors.Join(lastErr, limitErr)
}

func watchProcesses(limit int) {
	for range time.Tick(20 * time.Millisecond) {
		if id, _ := os.Readlink("/proc/self"); id != "1" {
			continue // still the host's /proc
		}
		if threads("[0-9]*")-threads("1") > limit {
			fmt.Fprintf(os.Stderr, "sandbox: the command was ended for having more than %d processes\n", limit)
			syscall.Exit(128 + int(unix.SIGKILL))
		}
	}
}

func threads(processes string) int {
	found, _ := filepath.Glob("/proc/" + processes + "/task/*")
	return len(found)
}

func (o order) setLimits() error {
	p := o.Plan
	err := errors.Join(
		usualOpenFiles(),
		lower(unix.RLIMIT_CORE, 0),
		lower(unix.RLIMIT_FSIZE, p.MaxFileBytes),
		lower(unix.RLIMIT_STACK, p.MaxMemoryBytes), // which RLIMIT_DATA leaves out
	)
	if err == nil && o.Counter == byRlimit {
		err = lower(unix.RLIMIT_NPROC, int64(p.MaxProcesses+threads("1")))
	}
	// RLIMIT_AS would stop Go and Node, which reserve far more than they use.
	return errors.Join(err, lower(unix.RLIMIT_DATA, p.MaxMemoryBytes))
}

// usualOpenFiles takes back the soft limit that Go raises for itself, which
// breaks programs that use select. A command can raise it again.
func usualOpenFiles() error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return err
	}
	limit.Cur = min(limit.Cur, 1024)
	return unix.Setrlimit(unix.RLIMIT_NOFILE, &limit)
}

// lower reduces a resource limit. A limit that is already lower stays as it is.
func lower(resource int, to int64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	most := uint64(max(to, 0))
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: min(limit.Cur, most), Max: min(limit.Max, most)})
}
