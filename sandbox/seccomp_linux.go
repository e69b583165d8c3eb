package sandbox

import (
	"errors"
	"runtime"
	"slices"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// refusedCalls reach past the sandbox, or into parts of the kernel that commands do not need.
var refusedCalls = []string{
	"unshare", "setns", "mount", "umount2", "pivot_root", "chroot",
	"open_tree", "move_mount", "mount_setattr", "fsopen", "fsconfig", "fsmount", "fspick",
	"ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd",
	"keyctl", "add_key", "request_key", "bpf", "perf_event_open", "userfaultfd",
	"open_by_handle_at", "fanotify_init", "syslog", "acct", "quotactl", "swapon", "swapoff", "reboot",
	"kexec_load", "kexec_file_load", "init_module", "finit_module", "delete_module", "iopl", "ioperm",
}

// opaqueCalls keep their arguments where a filter cannot read them. They are
// reported as missing, so that programs fall back on the older calls.
var opaqueCalls = []string{"clone3", "openat2", "io_uring_setup", "io_uring_enter", "io_uring_register"}

// callRules returns the rules for the calls that this architecture has.
func callRules(machine *arch.Info) []seccomp.SyscallGroup {
	missing := func(name string) bool {
		_, has := machine.SyscallNames[name]
		return !has
	}
	rules := []seccomp.SyscallGroup{
		{Action: seccomp.ActionErrno, Names: slices.DeleteFunc(slices.Clone(refusedCalls), missing)},
		{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: slices.DeleteFunc(slices.Clone(opaqueCalls), missing)},
	}
	refuse := func(name string, when ...seccomp.Condition) {
		if !missing(name) {
			calls := []seccomp.NameWithConditions{{Name: name, Conditions: when}}
			rules = append(rules, seccomp.SyscallGroup{Action: seccomp.ActionErrno, NamesWithCondtions: calls})
		}
	}
	anyBit := func(argument uint32, bits uint64) seccomp.Condition {
		return seccomp.Condition{Argument: argument, Operation: seccomp.BitsSet, Value: bits}
	}
	notFamily := func(family uint64) seccomp.Condition {
		return seccomp.Condition{Operation: seccomp.NotEqual, Value: family}
	}
	refuse("clone", anyBit(0, unix.CLONE_NEWUSER))
	// Unix sockets are refused, because they could connect to the host's abstract sockets and
	// to any in a shared path. So is a datagram pair, whose ends can be connected elsewhere.
	refuse("socket", notFamily(unix.AF_INET), notFamily(unix.AF_INET6), notFamily(unix.AF_NETLINK))
	refuse("socketpair", notFamily(unix.AF_UNIX))
	refuse("socketpair", anyBit(1, unix.SOCK_DGRAM))
	// A set-ID file left in a writable path would lend our account to anyone on the host.
	// The number is the position of the mode among each call's arguments.
	for name, mode := range map[string]uint32{
		"chmod": 1, "fchmod": 1, "fchmodat": 2, "fchmodat2": 2, "creat": 1, "open": 2, "openat": 3, "mknod": 1, "mknodat": 2,
	} {
		refuse(name, anyBit(mode, unix.S_ISUID|unix.S_ISGID))
	}
	return rules
}

func callFilter() ([]bpf.RawInstruction, error) {
	// Others multiplex socket calls, or order clone's arguments differently.
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return nil, errors.New("there is a filter only for amd64 and arm64")
	}
	machine, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	// The library gives another architecture's calls the default action, which is to allow them.
	const archOffset = 4
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(machine.ID), SkipTrue: 1},
		bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS},
	}
	// Each rule is assembled alone, so that it loads the call's number afresh. Without
	// its last instruction, which allows the call, it runs on into the next.
	for _, rule := range callRules(machine) {
		policy := seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{rule}}
		part, err := policy.Assemble()
		if err != nil {
			return nil, err
		}
		program = append(program, part[:len(part)-1]...)
	}
	return bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
}

func restrictCalls() error {
	raw, err := callFilter()
	if err != nil {
		return err
	}
	filter := make([]unix.SockFilter, len(raw))
	for i, r := range raw {
		filter[i] = unix.SockFilter{Code: r.Op, Jt: r.Jt, Jf: r.Jf, K: r.K}
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}                                           //nolint:gosec // a few hundred instructions
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))) //nolint:gosec // the call takes a pointer
	if errno != 0 {
		return errno
	}
	return nil
}
