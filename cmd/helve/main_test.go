package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/helve/helve/examples/crm/app"
	"github.com/helve/helve/internal/expect"
	"github.com/helve/helve/internal/nodetest"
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
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("CRM", startCRM(t))
		return os.WriteFile(filepath.Join(env.WorkDir, "crm.yaml"), expect.Must(os.ReadFile(crmAPI)), 0o600)
	}})
}

func TestTheInspectorListsAndCallsOverStdio(t *testing.T) {
	server := []string{expect.Must(exec.LookPath("helve")), "serve", "--stdio", "--openapi", crmAPI, "--base-url", startCRM(t)}
	expect.Contains(t, nodetest.Inspect(t, server, "--method", "tools/list"), `"list_customers"`, `"readOnlyHint":true`)
	expect.Contains(t, nodetest.Inspect(t, server, "--method", "tools/call", "--tool-name", "get_customer", "--tool-arg", "id=1"), `\"id\":1`)
}
