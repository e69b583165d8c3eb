package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestAReplayKnowsTheRolesOfAReadOnlyFromItsToken(t *testing.T) {
	file := t.TempDir() + "/helve.yaml"
	sources := fmt.Sprintf("sources: [{name: crm, openapi: %q, base_url: %q}]\n", crmAPI, startCRM(t))
	expect.OK(t, os.WriteFile(file, []byte(sources), 0o600))
	run := func(args ...string) string {
		out, err := exec.Command("helve", append(args, "--config", file)...).CombinedOutput() //nolint:gosec // the test's own arguments
		expect.OK(t, err)
		return string(out)
	}
	_, url, token := serve(t, "--config", file)
	post(t, http.DefaultClient, url+"/v1/tools/get_customer/call", token, `{"id":1}`)
	run("call", "get_customer", `{"id":1}`)

	rules := `rules: [{when: '"agent" in principal.roles', deny: true}]`
	expect.OK(t, os.WriteFile(file, []byte(sources+rules), 0o600))
	expect.Contains(t, run("policy", "replay"), "now deny by rule 1",
		"Decided otherwise: 1. Unchanged: 0. Could not be judged: 1.", "roles or attributes that were not recorded")
}
