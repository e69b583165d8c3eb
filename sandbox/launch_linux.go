package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// launch confines this process and execs the command, so it returns only on an error.
// With no command it exits once confined, which tests that a sandbox can be built.
func (o order) launch(argv []string) error {
	p := o.Plan
	limitIDs, err := o.prepareIDLimit()
	if err != nil {
		return fmt.Errorf("limiting processes: %w", err)
	}
	for _, step := range []struct {
		doing string
		do    func() error
	}{
		{"building the file system", p.enterRoot},
		{"setting up the network", p.setUpNetwork},
		{"closing the host's files", closeHostFiles},
		{"applying Landlock", p.restrictFiles},
		{"applying seccomp", restrictCalls},
		{"limiting processes", limitIDs},
		{"dropping capabilities", dropCapabilities},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.doing, err)
		}
	}
	if len(argv) == 0 {
		syscall.Exit(0)
	}

	if err := os.Chdir(cmp.Or(p.Dir, "/tmp")); err != nil {
		return fmt.Errorf("%w; the working directory must be within read or write", err)
	}
	defaults := map[string]string{"PATH": standardPath, "HOME": "/tmp"}
	env := p.environ(defaults)
	program, err := lookPath(argv[0], defaults["PATH"], "")
	if err != nil {
		return fmt.Errorf("%w; a program outside /usr must be within read, with all that it loads", err)
	}
	return fmt.Errorf("starting %s: %w", program, o.execCommand(program, argv, env))
}

// execCommand sets the limits and execs. Unlike syscall.Exec it allocates nothing in
// between, since this process may already be over the command's memory limit.
func (o order) execCommand(program string, argv, env []string) error {
	path, pathErr := syscall.BytePtrFromString(program)
	args, argsErr := syscall.SlicePtrFromStrings(argv)
	vars, varsErr := syscall.SlicePtrFromStrings(env)
	report := []byte(launched)
	if err := errors.Join(pathErr, argsErr, varsErr); err != nil {
		return err
	}
	if err := o.setLimits(); err != nil {
		return fmt.Errorf("setting limits: %w", err)
	}
	// Raw calls do not wake the scheduler, which might want a thread.
	if o.Report {
		_, _, _ = unix.RawSyscall(unix.SYS_WRITE, statusFD, uintptr(unsafe.Pointer(&report[0])), uintptr(len(report))) //nolint:gosec // the call takes a pointer
	}
	_, _, errno := unix.RawSyscall(unix.SYS_EXECVE, uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(&args[0])), uintptr(unsafe.Pointer(&vars[0]))) //nolint:gosec // the call takes pointers
	return errno
}

// setUpNetwork gives a command without the host's network a loopback of its own.
func (p plan) setUpNetwork() error {
	if err := unix.Sethostname([]byte("localhost")); err != nil || p.Network {
		return err
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

const nullDevice = 1<<8 | 3 // the device number of /dev/null: major 1, minor 3

// closeHostFiles closes, at exec, every file but the three standard streams. A stream that
// is the host's /dev/null is reopened through the sandbox's read-only mount, because a
// command run as root could otherwise change the mode of the host's file.
func closeHostFiles() error {
	null, err := unix.Open("/dev/null", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	for fd := range 3 {
		var stat unix.Stat_t
		if unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFCHR && stat.Rdev == nullDevice {
			if err := unix.Dup3(null, fd, 0); err != nil {
				return err
			}
		}
	}
	return unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
}

// dropCapabilities empties the bounding set too, or root would regain them at exec.
func dropCapabilities() error {
	for c := uintptr(0); ; c++ {
		if _, err := unix.PrctlRetInt(unix.PR_CAPBSET_READ, c, 0, 0, 0); err != nil {
			break // past the last that this kernel has
		}
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, c, 0, 0, 0); err != nil {
			return err
		}
	}
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}
