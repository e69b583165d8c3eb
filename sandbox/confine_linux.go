package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// A sandbox runs this program twice more. The first run, the supervisor, is process 1
// of new namespaces, so every process in them ends when it does. Its child, the
// launcher, confines itself and then execs the command.
const (
	self       = "/proc/self/exe"
	supervisor = "helve-sandbox"
	launcher   = "helve-sandbox-launcher"
	orderVar   = "HELVE_SANDBOX_ORDER"

	statusFD = 3 // takes the launcher's report, if the order asks for one
	parentFD = 4 // the read end of parentPipe

	setUpFailed = 125 // an exit code, as env and docker use it
)

// An order is what the supervisor and the launcher are told. It travels in the
// environment, since it may hold secrets and anyone can read arguments.
type order struct {
	Plan    plan
	Counter counter
	Report  bool
}

// init takes over the process if it was started as a supervisor or a launcher, so that
// the program's main never runs there.
func init() {
	text := os.Getenv(orderVar)
	if text == "" || len(os.Args) == 0 || os.Args[0] != supervisor && os.Args[0] != launcher {
		return
	}
	// Capabilities, Landlock and seccomp belong to a thread, which must be the one that execs.
	runtime.LockOSThread()
	var o order
	err := json.Unmarshal([]byte(text), &o)
	switch {
	case err != nil:
	case os.Args[0] == supervisor && os.Getpid() == 1:
		err = o.supervise(os.Args[1:])
	case os.Args[0] == launcher && os.Getppid() == 1 && os.Getuid() == os.Geteuid():
		err = o.launch(os.Args[1:])
	default:
		err = errors.New(orderVar + " is set outside a sandbox")
	}
	if o.Report {
		_, _ = unix.Write(statusFD, []byte(err.Error()))
	} else {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
	}
	syscall.Exit(setUpFailed)
}

// parentPipe tells a supervisor that this process has died: nothing is written to it,
// so a read returns only when the write end closes. Pdeathsig would not do, because it
// fires when the thread that started the command ends.
var parentPipe struct {
	sync.Mutex
	read, write *os.File
}

func parentPipeEnd() (*os.File, error) {
	parentPipe.Lock()
	defer parentPipe.Unlock()
	var err error
	if parentPipe.read == nil {
		parentPipe.read, parentPipe.write, err = os.Pipe()
	}
	return parentPipe.read, err
}

// confined returns the supervisor of a command. A status file gets the launcher's report.
func (p plan) confined(argv []string, status *os.File) (*exec.Cmd, error) {
	return order{Plan: p, Counter: chooseCounter(), Report: status != nil}.cmd(argv, status)
}

func (o order) cmd(argv []string, status *os.File) (*exec.Cmd, error) {
	text, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	parent, err := parentPipeEnd()
	if err != nil {
		return nil, err
	}
	flags := uintptr(unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP)
	if !o.Plan.Network {
		flags |= unix.CLONE_NEWNET
	}
	uid, gid := os.Geteuid(), os.Getegid()
	return &exec.Cmd{
		Path: self,
		Args: append([]string{supervisor}, argv...),
		// The policy's variables stay out, or LD_PRELOAD would act before confinement.
		Env:        []string{orderVar + "=" + string(text), "GOMAXPROCS=1", "GOGC=off"},
		Dir:        "/",
		ExtraFiles: []*os.File{status, parent},
		SysProcAttr: &syscall.SysProcAttr{
			Cloneflags:  flags,
			Setsid:      true, // no terminal to type into, and no process group in common
			UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP},
		},
	}, nil
}

// proven is set once a trial sandbox has worked. A failure is not cached, since it may be temporary.
var proven atomic.Bool

// available builds an empty sandbox to learn whether one can be built.
func available() error {
	if proven.Load() {
		return nil
	}
	p, err := Policy{}.plan()
	if err != nil {
		return err
	}
	cmd, err := p.confined(nil, nil)
	if err != nil {
		return err
	}
	printed, err := cmd.CombinedOutput()
	if err == nil {
		proven.Store(true)
		return nil
	}
	if len(printed) > 0 {
		err = errors.New(strings.TrimPrefix(strings.TrimSpace(string(printed)), "sandbox: "))
	}
	return cannotStart(err)
}

func cannotStart(err error) error {
	return unavailable(err, "Use Linux 5.13 or later with Landlock, and allow user namespaces (see the sysctls user.max_user_namespaces "+
		"and kernel.apparmor_restrict_unprivileged_userns, and a container's seccomp profile and masked paths)")
}
