package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/testkit/expect"
)

// flaky serves a handler only while isUp is set.
func flaky(t *testing.T, handler http.Handler) (url string, isUp *atomic.Bool) {
	isUp = new(atomic.Bool)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isUp.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, isUp
}

func wikiServer(t *testing.T) http.Handler {
	reg := helve.NewRegistry()
	read := func(context.Context, struct{}) (string, error) { return "a page", nil }
	expect.OK(t, reg.Add(expect.Must(helve.Func(helve.Definition{Name: "read_page", Description: "Reads."}, read))))
	return expect.Must(helvemcp.NewHandler(reg, helvemcp.WithContext(t.Context())))
}

func TestSourcesFailAlone(t *testing.T) {
	wiki, wikiIsUp := flaky(t, wikiServer(t))
	far, farIsUp := flaky(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "openapi: 3.0.0\npaths: {/far: {get: {}}, /hidden: {get: {}}}")
	}))
	dir := t.TempDir()
	config := fmt.Sprintf(`
tools: {read_page: {risk: R1}, get_hidden: {skip: true}}
sources:
  - {name: crm, openapi: %q, base_url: %q}
  - {name: far, openapi: %q}
  - {name: wiki, mcp: {url: %q}`, crmAPI, startCRM(t), far, wiki)
	save(t, dir+"/helve.yaml", config+"}")
	expect.Contains(t, helveIn(t, dir, "list"), "502", "wiki: the plugin did not start")
	save(t, dir+"/required.yaml", config+", required: true}")
	expect.Contains(t, helveIn(t, dir, "serve", "--listen", "127.0.0.1:0", "--config", "required.yaml"), "wiki: the plugin did not start")

	cmd, url, token := serve(t, "--config", dir+"/helve.yaml")
	admin := regexp.MustCompile(`hlv_\w+`).FindString(helveIn(t, dir, "token", "create", "--role", "admin", "--user", "root"))
	status := func() string { return request(t, http.DefaultClient, http.MethodGet, url+"/v1/status", admin, "") }
	call := func(name, arguments string) func() string {
		return func() string { return post(t, http.DefaultClient, url+"/v1/tools/"+name+"/call", token, arguments) }
	}
	expect.Contains(t, call("get_customer", `{"id":1}`)(), `"result"`)
	expect.Contains(t, status(), `"name":"crm","state":"up"`, `"name":"far","state":"down","tools":0`, `"name":"wiki","state":"down"`)

	save(t, dir+"/helve.yaml", config+"}\nrules: [{when: 'tool.name == \"get_customer\"', deny: true}]")
	eventually(t, "denied", call("get_customer", `{"id":1}`))

	wikiIsUp.Store(true)
	farIsUp.Store(true)
	eventually(t, "a page", call("read_page", ""))
	eventually(t, `"result"`, call("get_far", ""))
	expect.Contains(t, call("get_hidden", "")(), "unknown_tool")
	expect.Lacks(t, status(), `"state":"down"`)

	// Down again, both keep their tools, also when the plugin's settings change.
	wikiIsUp.Store(false)
	farIsUp.Store(false)
	save(t, dir+"/helve.yaml", config+", timeout: 1s}")
	eventually(t, `"result"`, call("get_customer", `{"id":1}`))
	expect.Contains(t, status(), `"name":"far","state":"down","tools":1`, `"name":"wiki","state":"down","tools":1`)
	expect.Contains(t, call("read_page", "")(), "its plugin is down")

	save(t, dir+"/helve.yaml", "rulez: []")
	expect.OK(t, cmd.Process.Signal(syscall.SIGHUP))
	eventually(t, "helve.yaml:1: rulez", status)
}

func TestAPluginUnderAShellEndsWhenHelveIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	for _, confinement := range []string{"", ", sandbox: {unconfined: true}"} {
		dir := t.TempDir()
		save(t, dir+"/helve.yaml", fmt.Sprintf(`sources: [{name: p, mcp: {command: [sh, -c, 'sleep 300 & echo $! > %s/pid; wait']}%s}]`, dir, confinement))
		cmd := exec.CommandContext(t.Context(), "helve", "list")
		cmd.Dir = dir
		expect.OK(t, cmd.Start())
		read := func(file string) string {
			text, _ := os.ReadFile(file)
			return string(text)
		}
		eventually(t, "\n", func() string { return read(dir + "/pid") })
		stat := "/proc/" + strings.TrimSpace(read(dir+"/pid")) + "/stat"
		eventually(t, "(sleep) S", func() string { return read(stat) })
		expect.OK(t, cmd.Process.Kill())
		_ = cmd.Wait()
		eventually(t, "(sleep) Z", func() string { return cmp.Or(read(stat), "(sleep) Z") })
	}
}
