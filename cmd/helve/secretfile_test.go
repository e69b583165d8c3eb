package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// withSecretFile returns a folder whose site/helve.yaml sends the header X-Org to a service
// that quotes it, and a function that returns what the service last got.
func withSecretFile(t *testing.T, header string) (dir string, sent func() string) {
	var last atomic.Value
	last.Store("")
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		last.Store(r.Header.Get("X-Org"))
		fmt.Fprintf(w, "you sent %q", last.Load())
	}))
	t.Cleanup(service.Close)
	dir = t.TempDir()
	expect.OK(t, os.Mkdir(dir+"/site", 0o700))
	save(t, dir+"/site/api.yaml", "openapi: 3.0.0\npaths: {/echo: {get: {}}}")
	save(t, dir+"/site/helve.yaml", fmt.Sprintf("sources:\n- {name: a, openapi: api.yaml, base_url: %q, headers: {X-Org: %q}}", service.URL, header))
	return dir, func() string { return last.Load().(string) }
}

func TestASecretFromAFileIsSentAndNeverShown(t *testing.T) {
	dir, sent := withSecretFile(t, "${file:org}")
	for text, want := range map[string]string{
		"plain":             "plain",
		"unix\n":            "unix",
		"\uFEFFwindows\r\n": "windows",
		"\xff\xfew\x00i\x00d\x00e\x00\r\x00\n\x00": "wide",
		"${HOME}\n": "${HOME}",
	} {
		save(t, dir+"/site/org", text)
		expect.Contains(t, helveIn(t, dir, "call", "get_echo", "--config", "site/helve.yaml"), `you sent "[secret]"`)
		expect.Equal(t, sent(), want)
	}
}

func TestAFileThatIsNotReadIsAnErrorAndNothingIsSent(t *testing.T) {
	for header, want := range map[string]string{
		"${file:absent}":        "the file absent cannot be read",
		"${file:.}":             "the file . cannot be read",
		"${file:blank}":         "the file blank is empty",
		"${file:}":              "${file:PATH} needs a path",
		"${file:org":            "${file:PATH} lacks its closing brace",
		"${UNSET:-${file:org}}": "a variable's default cannot be a ${file:PATH}",
	} {
		dir, sent := withSecretFile(t, header)
		save(t, dir+"/site/org", "a-secret")
		save(t, dir+"/site/blank", "\r\n")
		expect.Contains(t, helveIn(t, dir, "call", "get_echo", "--config", "site/helve.yaml"), "helve.yaml:2: sources.0.headers.X-Org: "+want)
		expect.Equal(t, sent(), "")
	}
}

func TestTheGatewayReloadsWhenASecretsFileChanges(t *testing.T) {
	dir, sent := withSecretFile(t, "${file:org}")
	save(t, dir+"/site/org", "first")
	_, url, token := serve(t, "--config", dir+"/site/helve.yaml")
	save(t, dir+"/site/org", "the second")
	eventually(t, "the second", func() string {
		post(t, http.DefaultClient, url+"/v1/tools/get_echo/call", token, "")
		return sent()
	})
}

func TestAPluginGetsAChangedSecretFromAClientsFile(t *testing.T) {
	var sent atomic.Value
	wiki := wikiServer(t)
	plugin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent.Store(r.Header.Get("X-Key"))
		wiki.ServeHTTP(w, r)
	}))
	t.Cleanup(plugin.Close)
	dir := t.TempDir()
	save(t, dir+"/key", "first")
	save(t, dir+"/mcp.json", fmt.Sprintf(`{"mcpServers": {"wiki": {"url": %q, "headers": {"X-Key": "${file:key}"}}}}`, plugin.URL))
	save(t, dir+"/helve.yaml", "sources: [{name: a, mcp_servers: mcp.json, required: true}]")
	serve(t, "--config", dir+"/helve.yaml")
	save(t, dir+"/key", "the second")
	eventually(t, "the second", func() string { return fmt.Sprint(sent.Load()) })
}

func TestAKeyThatIsGivenInPlaceOfItsFileIsNotShown(t *testing.T) {
	const source = "sources: [{name: a, openapi: api.yaml, base_url: 'http://127.0.0.1:1'%s}]\n"
	for setting, text := range map[string]string{
		"key_file":   `key_file: "${file:private}"`,
		"tls":        `tls: {cert_file: "${file:private}", key_file: "${file:private}"}`,
		"delegation": fmt.Sprintf(source, `, delegation: {audience: a, key_file: "${file:private}"}`),
	} {
		t.Run(setting, func(t *testing.T) {
			dir := t.TempDir()
			helveIn(t, dir, "token", "create", "--user", "ann", "--role", "admin", "--database", "helve.db")
			if setting != "delegation" {
				text = fmt.Sprintf(source, "") + text
			}
			save(t, dir+"/helve.yaml", text)
			save(t, dir+"/api.yaml", "openapi: 3.0.0\npaths: {/echo: {get: {}}}")
			save(t, dir+"/private", "-----BEGIN-----\nhunter2//hunter2\n-----END-----\n")
			output := helveIn(t, dir, "serve", "--listen", "127.0.0.1:0")
			expect.Contains(t, output, setting, "[secret]")
			expect.Lacks(t, output, "hunter2")
		})
	}
}
