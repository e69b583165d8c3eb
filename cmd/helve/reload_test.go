package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
	"github.com/helve/helve/sandbox"
)

func save(t *testing.T, file, text string) { expect.OK(t, os.WriteFile(file, []byte(text), 0o600)) }

// eventually waits until a text has a part.
func eventually(t *testing.T, part string, text func() string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(text(), part); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%q never came: %s", part, text())
		}
	}
}

func TestTheGatewayReloads(t *testing.T) {
	api := func(path string) string { return "openapi: 3.0.0\npaths: {/" + path + ": {get: {}}}" }
	var remote atomic.Value
	remote.Store(api("far"))
	arrived, release := make(chan struct{}), make(chan struct{})
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(arrived)
			<-release
		}
		fmt.Fprint(w, remote.Load())
	}))
	defer backend.Close()
	dir := t.TempDir()
	sources := fmt.Sprintf("sources: [{name: a, openapi: api.yaml, base_url: %q}, {name: b, openapi: %[1]q}]\n", backend.URL)
	save(t, dir+"/api.yaml", api("slow"))
	save(t, dir+"/helve.yaml", sources)
	cmd, url, token := serve(t, "--config", dir+"/helve.yaml")
	call := func(name string) func() string {
		return func() string { return post(t, http.DefaultClient, url+"/v1/tools/"+name+"/call", token, "") }
	}

	inFlight := make(chan string)
	go func() { inFlight <- call("get_slow")() }()
	<-arrived
	save(t, dir+"/api.yaml", api("quick"))
	eventually(t, `"result"`, call("get_quick"))
	close(release)
	expect.Contains(t, <-inFlight+call("get_slow")(), `"result"`, "unknown_tool")

	save(t, dir+"/helve.yaml", sources+"rulez: []")
	eventually(t, "helve.yaml:2: rulez: unknown field", func() string { return string(expect.Must(os.ReadFile(cmd.Dir + "/log"))) })
	expect.Contains(t, call("get_quick")(), `"result"`)

	save(t, dir+"/helve.yaml", sources+`rules: [{when: 'tool.name == "get_quick"', deny: true}]`)
	eventually(t, "denied", call("get_quick"))

	remote.Store(api("farther"))
	expect.OK(t, cmd.Process.Signal(syscall.SIGHUP))
	eventually(t, `"result"`, call("get_farther"))
}

func TestAReloadSkipsAChainOfReferences(t *testing.T) {
	dir := t.TempDir()
	save(t, dir+"/api.yaml", "openapi: 3.0.0\npaths: {/old: {get: {}}}")
	save(t, dir+"/helve.yaml", "sources: [{name: a, openapi: api.yaml}]")
	cmd, url, token := serve(t, "--config", dir+"/helve.yaml")

	var api strings.Builder
	api.WriteString("openapi: 3.0.0\npaths: {/new: {get: {}}, /chain: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/s0'}}}}}}}\ns520: {}\n")
	for i := range 520 {
		fmt.Fprintf(&api, "s%d: {properties: {next: {$ref: '#/s%d'}}}\n", i, i+1)
	}
	save(t, dir+"/api.yaml", api.String())
	eventually(t, "skipped POST /chain", func() string { return string(expect.Must(os.ReadFile(cmd.Dir + "/log"))) })
	expect.Contains(t, post(t, http.DefaultClient, url+"/v1/tools/get_new/call", token, `{"x":1}`), "invalid_arguments")
}

func confined(t *testing.T) {
	cmd, err := sandbox.Policy{}.Cmd("true")
	expect.Available(t, err == nil && cmd.Run() == nil, "a kernel that can confine commands")
}

func helveIn(t *testing.T, dir string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "helve", args...) //nolint:gosec // the test's own arguments
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput()
	return string(out)
}

func TestAFileWriteOfTheReferenceServerWaitsForApproval(t *testing.T) {
	server := nodetest.Program(t, "mcp-server-filesystem")
	node := filepath.Dir(filepath.Dir(expect.Must(filepath.EvalSymlinks(expect.Must(exec.LookPath("node"))))))
	for name, extra := range map[string]string{"plain": "", "confined": fmt.Sprintf("sandbox: {read: [%q, %q], write: [docs]}", node, nodetest.File(t, "."))} {
		t.Run(name, func(t *testing.T) {
			if extra != "" {
				confined(t)
			}
			dir := t.TempDir()
			expect.OK(t, os.Mkdir(dir+"/docs", 0o750))
			save(t, dir+"/helve.yaml", fmt.Sprintf("sources: [{name: files, prefix: files_, mcp: {command: [%q, %q]}, %s}]", server, dir+"/docs", extra))
			_, url, token := serve(t, "--config", dir+"/helve.yaml")
			answer := post(t, http.DefaultClient, url+"/v1/tools/files_write_file/call", token, fmt.Sprintf(`{"path":%q,"content":"hi"}`, dir+"/docs/a.txt"))
			expect.Contains(t, answer, `"state":"pending"`)
			expect.Equal(t, len(expect.Must(os.ReadDir(dir+"/docs"))), 0)
			expect.Contains(t, helveIn(t, dir, "operations", "approve", regexp.MustCompile(`op_\w+`).FindString(answer)), "succeeded")
			expect.Equal(t, string(expect.Must(os.ReadFile(dir+"/docs/a.txt"))), "hi")
		})
	}
}

func TestCommandsComeFromTheConfiguration(t *testing.T) {
	confined(t)
	dir := t.TempDir()
	expect.OK(t, os.Mkdir(dir+"/docs", 0o750))
	save(t, dir+"/docs/a.txt", "one two three")
	save(t, dir+"/helve.yaml", `sources:
  - name: ops
    commands:
      - {name: count_words, description: Counts., risk: R1, run: [wc, -w, --, "{path}"], params: {path: {type: string}}, sandbox: {read: [docs], timeout: 5s}}
  - {name: sh, shell: {}}`)
	expect.Contains(t, helveIn(t, dir, "call", "count_words", fmt.Sprintf(`{"path":%q}`, dir+"/docs/a.txt")), `"3 `)
	expect.Contains(t, helveIn(t, dir, "call", "count_words", fmt.Sprintf(`{"path":%q}`, dir+"/helve.yaml")), "No such file")
	expect.Contains(t, helveIn(t, dir, "call", "run_shell_command", `{"command":"echo $((6*7))"}`, "--yes"), "42")
}

func TestAFailedReloadTellsNoSecret(t *testing.T) {
	t.Setenv("SHOP_KEY", "open-sesame")
	dir := t.TempDir()
	const shop = "sources:\n  - {name: shop, openapi: api.yaml}\n"
	save(t, dir+"/api.yaml", "openapi: 3.0.0\npaths: {/old: {get: {}}}")
	save(t, dir+"/helve.yaml", shop)
	_, url, _ := serve(t, "--config", dir+"/helve.yaml")
	admin := regexp.MustCompile(`hlv_\w+`).FindString(helveIn(t, dir, "token", "create", "--role", "admin", "--user", "root"))
	status := func() string { return request(t, http.DefaultClient, http.MethodGet, url+"/v1/status", admin, "") }
	log := func() string { return request(t, http.DefaultClient, http.MethodGet, url+"/v1/audit", admin, "") }

	for _, test := range []struct{ line, told string }{
		{`rules: [{when: 'args.key == "${SHOP_KEY}" &&', deny: true}]`, "Syntax error"},
		{`  - {name: b, required: true, mcp: {command: ["no-such-plugin --key ${SHOP_KEY}"]}}`, "no-such-plugin --key [secret]"},
		{`  - {name: b, mcp: {command: ["no-other-plugin --key ${SHOP_KEY}"]}}`, "no-other-plugin --key [secret]"},
		{`  - {name: b, openapi: api.yaml, auth: {bearer:open-sesame}}`, "helve.yaml:3: sources.1.auth: unknown field"},
	} {
		save(t, dir+"/helve.yaml", shop+test.line)
		eventually(t, test.told, status)
		expect.Lacks(t, status(), "open-sesame")
	}
	eventually(t, "helve.yaml:3", log)
	expect.Lacks(t, log(), "open-sesame", "Syntax error")
}
