//go:build linux

package guide

import (
	"bufio"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
	"github.com/helve/helve/peers/internal/gitea"
	"github.com/helve/helve/peers/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// blocks returns the guide's code blocks of one language.
func blocks(language string) (found []string) {
	page := expect.Must(os.ReadFile("../../docs/gitea.md"))
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)\n```").FindAllSubmatch(page, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

// reader types the guide's commands in an empty folder.
type reader struct {
	t   *testing.T
	dir string
	// own has each placeholder of the guide, and then the reader's own value for it.
	own []string
}

func (r *reader) fillIn(placeholder, value string) { r.own = append(r.own, placeholder, value) }

func (r *reader) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", strings.NewReplacer(r.own...).Replace(line)) //nolint:gosec // the manual's commands
	cmd.Dir = r.dir
	path := filepath.Dir(rig.Current(r.t)) + ":" + os.Getenv("PATH")
	cmd.Env = append(os.Environ(), "HOME="+r.dir, "PATH="+path)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// try runs a command, and returns all that it printed.
func (r *reader) try(line string) (string, error) {
	printed, err := r.command(line).CombinedOutput()
	return string(printed), err
}

func (r *reader) run(line string) string {
	r.t.Helper()
	printed, err := r.try(line)
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", line, err, printed)
	}
	return printed
}

// serve starts the gateway on a free port, and returns the agent's token that it prints.
func (r *reader) serve(line string) string {
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	listener.Close()
	r.fillIn("127.0.0.1:8484", address)

	cmd := r.command("exec env " + line + " --listen " + address)
	cmd.Stderr = r.t.Output()
	output := bufio.NewScanner(expect.Must(cmd.StdoutPipe()))
	expect.OK(r.t, cmd.Start())
	r.t.Cleanup(func() {
		expect.OK(r.t, cmd.Process.Signal(syscall.SIGTERM))
		expect.OK(r.t, cmd.Wait())
	})
	for output.Scan() {
		if found := regexp.MustCompile(`Bearer (hlv_\w+)`).FindStringSubmatch(output.Text()); found != nil {
			return found[1]
		}
	}
	r.t.Fatal("the gateway printed no token")
	return ""
}

func TestTheGuideFromGitea(t *testing.T) {
	git := gitea.Start(t)
	git.Do(t, "POST", "/user/repos", `{"name":"shop"}`)
	git.Do(t, "POST", "/repos/ann/shop/issues", `{"title":"Fix the login"}`)
	titleBecomes := func(want string) {
		t.Helper()
		title := func() string { return git.Do(t, "GET", "/repos/ann/shop/issues/1", "").Get("title").Str() }
		rig.Eventually(time.Minute, func() bool { return title() == want })
		expect.Equal(t, title(), want)
	}
	r := &reader{t: t, dir: t.TempDir()}
	r.fillIn("http://127.0.0.1:3000", git.URL)
	r.fillIn("YOUR_GITEA_TOKEN", git.Token)
	r.fillIn("npx @modelcontextprotocol/inspector", nodetest.Program(t, "mcp-inspector"))
	commands := blocks("sh")
	expect.Equal(t, len(commands), 6)
	initialize, serve, ask, approve, undo, verify := commands[0], commands[1], commands[2], commands[3], commands[4], commands[5]

	expect.Contains(t, r.run(initialize), blocks("text")[0], "HELVE_GITEA_TOKEN=... helve serve")
	r.fillIn("AGENT_TOKEN", r.serve(serve))

	answer, _ := r.try(ask) // the Inspector fails on any answer but a success
	id := regexp.MustCompile(`op_\w+`).FindString(answer)
	expect.Contains(t, answer, "/operations/"+id)
	r.fillIn("OPERATION", id)
	titleBecomes("Fix the login")
	expect.Contains(t, r.run("helve operations show OPERATION"), `"before": "Fix the login"`, `"after": "Fix the logout"`)

	r.run(approve)
	titleBecomes("Fix the logout")
	r.run(undo)
	titleBecomes("Fix the login")
	expect.Contains(t, r.run(verify), "records are verified")

	call, _, _ := strings.Cut(ask, "--tool-arg")
	listOrganizations := call + "--tool-arg name=admin_get_all_orgs"
	r.run(listOrganizations)
	config := filepath.Join(r.dir, "helve.yaml")
	withRules := string(expect.Must(os.ReadFile(config))) + blocks("yaml")[0]
	expect.OK(t, os.WriteFile(config, []byte(withRules), 0o600))
	isHidden := func() bool {
		answer, _ := r.try(listOrganizations)
		return strings.Contains(answer, "there is no tool named")
	}
	expect.Equal(t, rig.Eventually(time.Minute, isHidden), true)
	answer, _ = r.try(call + `--tool-arg name=repo_delete --tool-arg 'arguments={"owner":"ann","repo":"shop"}'`)
	expect.Contains(t, answer, "Pending")
	expect.Contains(t, r.run("helve operations list --state pending"), "R4")
}
