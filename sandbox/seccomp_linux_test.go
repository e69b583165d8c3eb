//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"testing"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestTheFilterJudgesCalls(t *testing.T) {
	program, _ := bpf.Disassemble(expect.Must(callFilter()))
	vm := expect.Must(bpf.NewVM(program))
	native := uint32(expect.Must(arch.GetInfo("")).ID)
	const allowed, refused, missing = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_ERRNO | int(unix.EPERM), unix.SECCOMP_RET_ERRNO | int(unix.ENOSYS)
	for _, c := range []struct {
		name               string
		machine, call, arg uint32
		want               int
	}{
		{"an ordinary call", native, unix.SYS_READ, 0, allowed},
		{"another architecture", unix.AUDIT_ARCH_I386, unix.SYS_READ, 0, unix.SECCOMP_RET_KILL_PROCESS},
		{"a thread", native, unix.SYS_CLONE, unix.CLONE_THREAD, allowed},
		{"a user namespace", native, unix.SYS_CLONE, unix.CLONE_NEWUSER | unix.CLONE_NEWNS, refused},
		{"an internet socket", native, unix.SYS_SOCKET, unix.AF_INET6, allowed},
		{"a socket to the hypervisor", native, unix.SYS_SOCKET, unix.AF_VSOCK, refused},
		{"the keyring", native, unix.SYS_KEYCTL, 0, refused},
		{"io_uring", native, unix.SYS_IO_URING_SETUP, 0, missing},
	} {
		t.Run(c.name, func(t *testing.T) {
			data := make([]byte, 64) // a seccomp_data, in the word order that this VM reads
			binary.BigEndian.PutUint32(data, c.call)
			binary.BigEndian.PutUint32(data[4:], c.machine)
			binary.BigEndian.PutUint32(data[16:], c.arg)
			expect.Equal(t, expect.Must(vm.Run(data)), c.want)
		})
	}
}
