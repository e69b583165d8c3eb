//go:build linux

// Package gitea starts a real Gitea for a test. It listens on loopback, keeps its data in
// SQLite, and calls nothing outside. HELVE_GITEA names the program, and tests skip without it.
package gitea

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/peers/internal/rig"
)

// User is the only account, and an administrator.
const User = "ann"

// nobody is the user and group that Gitea runs as when the tests run as root, which it refuses.
const nobody = 65534

// settings is app.ini, given the folder and the port. It turns off all that would call another host.
const settings = `RUN_MODE = prod
WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = %[1]s/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[service]
DISABLE_REGISTRATION = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[repository]
DISABLE_MIGRATIONS = true
DEFAULT_BRANCH = main
[openid]
ENABLE_OPENID_SIGNIN = false
ENABLE_OPENID_SIGNUP = false
[cron.update_checker]
ENABLED = false
[mailer]
ENABLED = false
[federation]
ENABLED = false
[mirror]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

// Server is a running Gitea.
type Server struct {
	// URL has no path. The API is under /api/v1, and its description at /swagger.v1.json.
	URL string
	// Token lets [User] do anything.
	Token string

	dir string
}

// Start starts a Gitea with no repositories, and any further lines of app.ini. It is killed
// when the test ends.
func Start(tb testing.TB, more ...string) *Server {
	tb.Helper()
	program := os.Getenv("HELVE_GITEA")
	expect.Available(tb, program != "", "Gitea 1.25; set HELVE_GITEA to its binary")
	port := freePort()
	s := &Server{URL: fmt.Sprint("http://127.0.0.1:", port)}
	s.install(tb, program, port, strings.Join(more, "\n"))

	s.run(tb, "migrate")
	s.run(tb, "admin", "user", "create", "--admin", "--username", User, "--email", User+"@example.com", "--random-password", "--must-change-password=false")
	printed := strings.Fields(s.run(tb, "admin", "user", "generate-access-token", "--username", User, "--scopes", "all", "--raw"))
	s.Token = printed[len(printed)-1]
	s.serve(tb)
	return s
}

func freePort() int {
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// install makes Gitea's folder. The program is copied there, and the folder is not the test's
// own, because another user may not be able to reach either.
func (s *Server) install(tb testing.TB, program string, port int, more string) {
	s.dir = expect.Must(os.MkdirTemp("", "helve-gitea"))
	tb.Cleanup(func() { os.RemoveAll(s.dir) })
	binary := filepath.Join(s.dir, "gitea")
	ini := filepath.Join(s.dir, "app.ini")
	expect.OK(tb, exec.Command("cp", program, binary).Run()) //nolint:gosec // whoever runs the tests names the program
	expect.OK(tb, os.WriteFile(ini, append(fmt.Appendf(nil, settings, s.dir, port), more...), 0o600))
	if os.Geteuid() == 0 {
		for _, path := range []string{s.dir, binary, ini} {
			expect.OK(tb, os.Chown(path, nobody, nobody))
		}
	}
}

func (s *Server) command(args ...string) *exec.Cmd {
	args = append([]string{"--config", filepath.Join(s.dir, "app.ini")}, args...)
	cmd := exec.Command(filepath.Join(s.dir, "gitea"), args...) //nolint:gosec // it is our own copy
	cmd.Dir = s.dir
	cmd.Env = []string{"HOME=" + s.dir, "USER=gitea", "PATH=/usr/local/bin:/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

func (s *Server) run(tb testing.TB, args ...string) string {
	tb.Helper()
	printed, err := s.command(args...).CombinedOutput()
	if err != nil {
		tb.Fatalf("gitea %q: %v\n%s", args, err, printed)
	}
	return string(printed)
}

func (s *Server) serve(tb testing.TB) {
	tb.Helper()
	log := expect.Must(os.Create(filepath.Join(s.dir, "output")))
	defer log.Close()
	cmd := s.command("web")
	cmd.Stdout = log
	cmd.Stderr = log
	expect.OK(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // its group has the git processes too
		_ = cmd.Wait()                                      // it was killed
	})
	serving := rig.Eventually(time.Minute, func() bool {
		status, _, _ := s.send(http.MethodGet, "/version", "")
		return status == http.StatusOK
	})
	if !serving {
		tb.Fatalf("Gitea did not start:\n%s", expect.Must(os.ReadFile(log.Name())))
	}
}

// Do makes a request under /api/v1 as [User], and returns the answer, which is nil if it is
// not JSON. It ends the test unless the request succeeds.
func (s *Server) Do(tb testing.TB, method, path, body string) *jsontree.Value {
	tb.Helper()
	status, answer, err := s.send(method, path, body)
	expect.OK(tb, err)
	if status >= http.StatusMultipleChoices {
		tb.Fatalf("%s %s: status %d: %s", method, path, status, answer)
	}
	value, _ := jsontree.Parse(answer)
	return value
}

// Status returns the status of a GET under /api/v1.
func (s *Server) Status(tb testing.TB, path string) int {
	tb.Helper()
	status, _, err := s.send(http.MethodGet, path, "")
	expect.OK(tb, err)
	return status
}

func (s *Server) send(method, path, body string) (status int, answer string, _ error) {
	req := expect.Must(http.NewRequest(method, s.URL+"/api/v1"+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "token "+s.Token)
	req.Header.Set("Content-Type", "application/json")
	client := http.Client{Timeout: time.Minute}
	response, err := client.Do(req)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}
