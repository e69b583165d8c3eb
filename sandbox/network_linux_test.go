package sandbox

import (
	"fmt"
	"net"
	"os"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func listen(t *testing.T, network, address string) net.Addr {
	l, err := net.Listen(network, address)
	expect.OK(t, err)
	t.Cleanup(func() { l.Close() })
	return l.Addr()
}

func TestTheNetworkMustBeGiven(t *testing.T) {
	port := listen(t, "tcp", "127.0.0.1:0").(*net.TCPAddr).Port
	connect := fmt.Sprintf("import socket; socket.socket().connect(('localhost', %d))", port)
	expect.Contains(t, python(t, Policy{}, connect).Stderr, "ConnectionRefusedError")
	expect.Equal(t, python(t, Policy{Network: true}, connect), result{})
}

func TestACommandHasItsOwnLoopback(t *testing.T) {
	got := python(t, Policy{}, "from socket import *\nwith create_server(('localhost', 0)) as s: create_connection(s.getsockname()).close()")
	expect.Equal(t, got, result{})
}

func TestTheNetworkComesWithResolverAndCertificates(t *testing.T) {
	for _, path := range []string{"/etc/resolv.conf", "/etc/ssl/certs/ca-certificates.crt"} {
		_, err := os.Stat(path)
		expect.Available(t, err == nil, path)
		expect.Equal(t, sh(t, Policy{}, "test -r "+path).ExitCode, 1)
		expect.Equal(t, sh(t, Policy{Network: true}, "test -r "+path).ExitCode, 0)
	}
	expect.Equal(t, python(t, Policy{Network: true}, "import ssl; print(bool(ssl.create_default_context().get_ca_certs()))").Stdout, "True\n")
}

func TestUnixSocketsStayOutOfReach(t *testing.T) {
	dir := t.TempDir()
	abstract := fmt.Sprint("helve-test-", os.Getpid())
	listen(t, "unix", dir+"/s")
	listen(t, "unix", "@"+abstract)
	for _, program := range []string{
		"socket(AF_UNIX).connect('" + dir + "/s')",
		`socket(AF_UNIX).connect('\0` + abstract + "')",
		"socketpair(AF_UNIX, SOCK_DGRAM)",
	} {
		p := Policy{Network: true, Write: []string{dir}}
		expect.Contains(t, python(t, p, "from socket import *; "+program).Stderr, "PermissionError")
		p.Unconfined = true
		expect.Equal(t, python(t, p, "from socket import *; "+program), result{})
	}
}
