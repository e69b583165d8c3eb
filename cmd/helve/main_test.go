package main

import (
	"bufio"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/helve/helve/examples/crm/app"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"helve": main}) }

var crmAPI = expect.Must(filepath.Abs("../../examples/crm/openapi.yaml"))

func startCRM(t *testing.T) (url string) {
	crm := expect.Must(app.New(t.Context(), ":memory:"))
	server := httptest.NewServer(crm.Router)
	t.Cleanup(func() {
		server.Close()
		crm.Close()
	})
	return server.URL
}

// TestScripts gives each script a running CRM at $CRM, and its description as crm.yaml.
// The server at $BUSY always answers 503.
func TestScripts(t *testing.T) {
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	t.Cleanup(busy.Close)
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("CRM", startCRM(t))
		env.Setenv("BUSY", busy.URL)
		return os.WriteFile(filepath.Join(env.WorkDir, "crm.yaml"), expect.Must(os.ReadFile(crmAPI)), 0o600)
	}, Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// capture NAME FILE PATTERN sets a variable to the first match.
		"capture": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Setenv(args[0], regexp.MustCompile(args[2]).FindString(ts.ReadFile(args[1])))
		},
	}})
}

// serve starts the gateway, and returns its URL and the agent's token that it printed.
func serve(t *testing.T, args ...string) (cmd *exec.Cmd, url, token string) {
	cmd = exec.Command("helve", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...) //nolint:gosec // the test's own arguments
	cmd.Dir = t.TempDir()
	log := expect.Must(os.Create(cmd.Dir + "/log"))
	defer log.Close()
	cmd.Stderr = log
	out := bufio.NewScanner(expect.Must(cmd.StdoutPipe()))
	expect.OK(t, cmd.Start())
	t.Cleanup(func() {
		expect.OK(t, cmd.Process.Signal(syscall.SIGTERM))
		expect.OK(t, cmd.Wait())
	})
	for out.Scan() {
		if found := regexp.MustCompile(`"(https?://.*)/mcp".*(hlv_\w+)`).FindStringSubmatch(out.Text()); found != nil {
			return cmd, found[1], found[2]
		}
	}
	t.Fatalf("the gateway did not start: %s", expect.Must(os.ReadFile(log.Name())))
	return nil, "", ""
}

func post(t *testing.T, client *http.Client, url, token, body string) string {
	return request(t, client, http.MethodPost, url, token, body)
}

func request(t *testing.T, client *http.Client, method, url, token, body string) string {
	req := expect.Must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+token)
	response, err := client.Do(req)
	expect.OK(t, err)
	defer response.Body.Close()
	return string(expect.Must(io.ReadAll(response.Body)))
}

func TestOneCommandServesADescription(t *testing.T) {
	_, url, token := serve(t, "--openapi", crmAPI, "--base-url", startCRM(t))
	expect.Contains(t, post(t, http.DefaultClient, url+"/v1/tools/get_customer/call", token, `{"id":1}`), `{"result":{"id":1`)
	expect.Contains(t, post(t, http.DefaultClient, url+"/v1/tools/delete_customer/call", token, `{"id":1}`), `"state":"pending"`, url+"/operations/op_")
}

func TestTheGatewayServesTLS(t *testing.T) {
	donor, dir := httptest.NewTLSServer(nil), t.TempDir()
	defer donor.Close()
	certificate := donor.TLS.Certificates[0]
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: expect.Must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))})...)
	expect.OK(t, os.WriteFile(dir+"/tls.pem", both, 0o600))
	expect.OK(t, os.WriteFile(dir+"/helve.yaml", []byte("tls: {cert_file: tls.pem, key_file: tls.pem}"), 0o600))
	_, url, token := serve(t, "--config", dir+"/helve.yaml")
	expect.Contains(t, url+post(t, donor.Client(), url+"/v1/tools/none/call", token, ""), "https://", "unknown_tool")
}

func TestTheInspectorListsAndCallsOverStdio(t *testing.T) {
	server := []string{expect.Must(exec.LookPath("helve")), "serve", "--stdio", "--openapi", crmAPI, "--base-url", startCRM(t)}
	expect.Contains(t, nodetest.Inspect(t, server, "--method", "tools/list"), `"list_customers"`, `"readOnlyHint":true`)
	expect.Contains(t, nodetest.Inspect(t, server, "--method", "tools/call", "--tool-name", "get_customer", "--tool-arg", "id=1"), `\"id\":1`)
}
