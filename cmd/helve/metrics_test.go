package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestMetricsFollowSourcesAndReloads(t *testing.T) {
	wiki, wikiIsUp := flaky(t, wikiServer(t))
	dir := t.TempDir()
	crm := fmt.Sprintf("sources:\n- {name: crm, openapi: %q}\n", crmAPI)
	save(t, dir+"/helve.yaml", crm+fmt.Sprintf("- {name: wiki, mcp: {url: %q}}", wiki))
	_, url, token := serve(t, "--config", dir+"/helve.yaml")
	metrics := func() string { return request(t, http.DefaultClient, http.MethodGet, url+"/metrics", token, "") }
	expect.Contains(t, metrics(), `helve_source_up{source="crm"} 1`, `helve_source_up{source="wiki"} 0`)
	expect.Contains(t, metrics(), "\nhelve_reload_failures_total 0", "\nhelve_last_reload_failed 0")

	wikiIsUp.Store(true)
	eventually(t, `helve_source_up{source="wiki"} 1`, metrics)

	save(t, dir+"/helve.yaml", crm+"rulez: []")
	eventually(t, "\nhelve_last_reload_failed 1", metrics)
	save(t, dir+"/helve.yaml", crm)
	eventually(t, "\nhelve_last_reload_failed 0", metrics)
	expect.Lacks(t, metrics(), `source="wiki"`, "\nhelve_reload_failures_total 0")
}

func TestReadySucceedsOnlyIfTheGatewayIs(t *testing.T) {
	_, url, _ := serve(t, "--openapi", crmAPI)
	expect.Equal(t, helveIn(t, t.TempDir(), "ready", url), "The gateway is ready.\n")

	down, _ := flaky(t, nil)
	expect.Contains(t, helveIn(t, t.TempDir(), "ready", down), "not ready: /readyz answered 502")
	redirect := httptest.NewServer(http.RedirectHandler(url+"/sign-in", http.StatusFound))
	defer redirect.Close()
	expect.Contains(t, helveIn(t, t.TempDir(), "ready", redirect.URL), "not ready: /readyz answered 302")
}

func TestReadyRefusesAURLThatWouldNotLeadToReadyz(t *testing.T) {
	for _, address := range []string{"127.0.0.1:1", "http://u:hunter2@127.0.0.1:x", "http://127.0.0.1:1/?key=hunter2", "http://127.0.0.1:1/healthz#"} {
		_, err := readyAddress(address)
		expect.Error(t, err, "give the gateway's URL")
		expect.Lacks(t, err.Error(), "hunter2")
	}
}
