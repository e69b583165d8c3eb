//go:build linux

package rig

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
)

// Postgres is a PostgreSQL server of a test's own, which the test may crash. It listens
// only on a socket in its folder.
type Postgres struct {
	URL string

	dir, pgCtl string
	account    *syscall.Credential // nil unless the test runs as root
}

// StartPostgres starts an empty server, which is removed when the test ends.
func StartPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	// A run with Go alone does not set the variable, and should start no servers either.
	expect.Available(tb, os.Getenv("HELVE_POSTGRES") != "", "PostgreSQL; set HELVE_POSTGRES to its URL")
	initdb := findProgram(tb, "initdb", "/usr/lib/postgresql/*/bin")
	p := &Postgres{pgCtl: filepath.Join(filepath.Dir(initdb), "pg_ctl"), account: serverAccount(tb)}

	// The test's own folder is closed to other accounts, and too long a path for a socket.
	p.dir = expect.Must(os.MkdirTemp("", "helve-postgres"))
	tb.Cleanup(func() {
		_ = p.stop() // it may never have started
		os.RemoveAll(p.dir)
	})
	if p.account != nil {
		expect.OK(tb, os.Chown(p.dir, int(p.account.Uid), int(p.account.Gid)))
	}
	_, err := output(p.command(initdb, "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale", "C", "--no-sync"))
	expect.OK(tb, err)
	expect.OK(tb, p.start())
	p.URL = "postgres://postgres@/postgres?port=5432&host=" + p.dir
	return p
}

// Crash stops the server without a checkpoint, and starts it again.
func (p *Postgres) Crash() error {
	if err := p.stop(); err != nil {
		return err
	}
	return p.start()
}

func (p *Postgres) start() error {
	options := "-p 5432 -k " + p.dir + " -c listen_addresses= -c max_connections=300"
	_, err := output(p.command(p.pgCtl, "start", "-D", "data", "-w", "-l", "log", "-o", options))
	return err
}

func (p *Postgres) stop() error {
	_, err := output(p.command(p.pgCtl, "stop", "-D", "data", "-m", "immediate"))
	return err
}

// PgBouncer puts PgBouncer in front of the server, in transaction mode, and returns the
// URL that leads through it. Its pool is small, so that clients share connections.
func (p *Postgres) PgBouncer(tb testing.TB) string {
	tb.Helper()
	program := findProgram(tb, "pgbouncer", "/usr/sbin")
	address := freeAddress()
	host, port, err := net.SplitHostPort(address)
	expect.OK(tb, err)
	config := fmt.Sprintf(`[databases]
postgres = host=%s port=5432 user=postgres
[pgbouncer]
listen_addr = %s
listen_port = %s
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
`, p.dir, host, port)
	expect.OK(tb, os.WriteFile(filepath.Join(p.dir, "pgbouncer.ini"), []byte(config), 0o644)) //nolint:gosec // another account reads it

	cmd := p.command(program, "pgbouncer.ini")
	expect.OK(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have exited
		_ = cmd.Wait()         // it was killed
	})
	listening := Eventually(30*time.Second, func() bool {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
	if !listening {
		tb.Fatal("PgBouncer did not start")
	}
	return "postgres://postgres@" + address + "/postgres?sslmode=disable"
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	cmd := command(p.dir, program, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.account}
	return cmd
}

// findProgram looks in the folders that match a pattern, and then on the PATH.
func findProgram(tb testing.TB, name, folders string) string {
	tb.Helper()
	if found := expect.Must(filepath.Glob(filepath.Join(folders, name))); len(found) > 0 {
		return found[len(found)-1]
	}
	path, err := exec.LookPath(name)
	expect.Available(tb, err == nil, "the program "+name)
	return path
}

// serverAccount returns the account postgres for root, as whom the servers refuse to run.
func serverAccount(tb testing.TB) *syscall.Credential {
	tb.Helper()
	if os.Getuid() != 0 {
		return nil
	}
	account, err := user.Lookup("postgres")
	expect.Available(tb, err == nil, "an account named postgres")
	uid := expect.Must(strconv.ParseUint(account.Uid, 10, 32))
	gid := expect.Must(strconv.ParseUint(account.Gid, 10, 32))
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)} //nolint:gosec // both were read as 32 bits
}
