package starter

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/cmd/helve/internal/sources"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/riskguess"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
)

func written(t expect.T, p *Plan) []byte {
	var text bytes.Buffer
	expect.OK(t, p.Write(&text))
	return text.Bytes()
}

// start does what a user does next: it sets each variable, to the end of its name, and
// loads the configuration.
func start(t *testing.T, p *Plan) *helve.Registry {
	for _, variable := range p.Credentials.Variables {
		t.Setenv(variable, "my-"+strings.ToLower(strings.TrimPrefix(variable, "HELVE_SHOP_")))
	}
	c, err := config.Parse(written(t, p))
	expect.OK(t, err)
	registry := helve.NewRegistry()
	live := sources.NewLive(registry)
	t.Cleanup(live.Close)
	_, err = live.Load(t.Context(), c, func() {})
	expect.OK(t, err)
	return registry
}

func TestRequestsCarryTheCredentialsThatTheDescriptionAsksFor(t *testing.T) {
	const (
		bearer = `{type: http, scheme: Bearer}` //nolint:gosec // it is a scheme, and no credential
		basic  = `{type: http, scheme: basic}`
		header = `{type: apiKey, in: header, name: X-Api-Key}`
		query  = `{type: apiKey, in: query, name: key}`
	)
	tests := []struct{ name, schemes, security, want string }{
		{"none", ``, `[]`, ""},
		{"a token before a password", `a: ` + basic + `, b: ` + bearer, `[{a: []}, {b: []}]`, "Bearer my-token"},
		{"only what is required", `a: ` + basic + `, b: ` + bearer, `[{}, {a: []}]`, "Basic bXktdXNlcjpteS1wYXNzd29yZA=="},
		{"a header before a query", `a: ` + query + `, b: ` + header, `[{a: []}, {b: []}]`, "my-api_key"},
		{"a query", `a: ` + query, `[{a: []}]`, "key=my-key"},
		{"a cookie", `a: {type: apiKey, in: cookie, name: sid}`, `[{a: []}]`, "sid=my-sid"},
		{"two together", `a: ` + header + `, b: ` + bearer, `[{a: [], b: []}]`, "Bearer my-token my-api_key"},
		{"one that is never required", `a: ` + header, `[{missing: []}]`, "my-api_key"},
		{"a reference", `a: {$ref: "#/components/securitySchemes/b"}, b: ` + header, `[{a: []}]`, "my-api_key"},
		{"one that Helve lacks", `a: {type: mutualTLS}, b: {type: http, scheme: digest}`, `[{a: []}, {b: []}]`, ""},
		{"a bare key", `a: {type: apiKey, in: header, name: Authorization}`, `[{a: []}]`, "my-token"},
		{"a key that is a bearer token", `JWT: {type: apiKey, in: header, name: authorization}`, `[{JWT: []}]`, "Bearer my-token"},
		{"a key with a prefix", `a: {type: apiKey, in: header, name: Authorization, description: 'Use the prefix "Key"'}`, `[{a: []}]`, "Key my-token"},
		{"a flow for people", `a: {type: oauth2, flows: {implicit: {}}}`, `[{a: []}]`, "Bearer my-token"},
		{"client credentials", `a: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token}}}`, `[{a: [read]}]`, "Bearer my-client_id-read"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := make(chan string, 1)
			api := http.NewServeMux()
			server := httptest.NewServer(api)
			defer server.Close()
			api.HandleFunc("/api.yaml", func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `{openapi: 3.0.0, info: {title: The Shop API v2}, servers: [{url: /v2}], security: %s,
					components: {securitySchemes: {%s}}, paths: {/orders: {get: {operationId: orders}}}}`, test.security, test.schemes)
			})
			api.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
				client, _, _ := r.BasicAuth()
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(w, `{"access_token":%q}`, client+"-"+r.FormValue("scope")) //nolint:gosec // no browser reads it
			})
			api.HandleFunc("/v2/orders", func(_ http.ResponseWriter, r *http.Request) {
				got <- fmt.Sprintln(r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("Cookie"), r.URL.RawQuery)
			})

			plan, err := New(t.Context(), server.URL+"/api.yaml", "")
			expect.OK(t, err)
			expect.Equal(t, plan.Warnings != nil, test.schemes != "" && test.want == "")
			result := start(t, plan).Call(t.Context(), helve.Call{Name: "orders"})
			if len(got) == 0 {
				t.Fatal("no request came:", result.Text())
			}
			expect.Equal(t, strings.TrimSpace(<-got), test.want)
		})
	}
}

func TestTextFromADescriptionStaysText(t *testing.T) {
	pieces := []string{"${HOME}", "${file:/x}", "$", "{", "}", "\n", "\r", "\u0085", "\u2028", "\x7f", " #", ": ", ":", `"`, `\`, "null", "a", ",", "- ", "é", "1"}
	texts := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5), func(parts []string) string { return strings.Join(parts, "") })
	t.Setenv("HELVE_KEY", "key")
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		p := &Plan{Name: "api", OpenAPI: text, Server: text, Pinned: true}
		p.Lowered = []Risk{{text, riskguess.Proposal{Risk: helve.R1, Reason: text}}}
		p.Credentials = Credentials{Schemes: []string{text}, Auth: []string{`api_key: {name: ` + value(text) + `, value: "${HELVE_KEY}"}`}}
		c, err := config.Parse(written(t, p))
		expect.OK(t, err)
		source := c.Sources[0]
		expect.Equal(t, []string{source.OpenAPI, source.BaseURL, source.Auth.APIKey.Name}, []string{text, text, text})
		expect.Equal(t, len(c.Tools), 0)
	})
}

func FuzzCredentials(f *testing.F) {
	f.Add(`{security: [{a: [x]}], paths: {/a: {get: {}}}, securityDefinitions: {a: {type: oauth2, flow: application, tokenUrl: /t}}}`)
	f.Add(`{security: [{a: [], b: []}], paths: {/a: {get: {}}}, securityDefinitions: {a: {type: basic}, b: {type: apiKey, in: header, name: K}}}`)
	f.Add(`securityDefinitions: {a: {type: apiKey, in: query, name: "${HOME}"}}`)
	f.Fuzz(func(t *testing.T, description string) {
		root, err := document.Parse([]byte(description))
		if err != nil {
			return
		}
		p := &Plan{Name: nameFrom(root.At("info", "title").Str()), OpenAPI: "api.yaml", Server: "http://localhost", Pinned: true}
		p.Credentials, _ = credentialsFor(root, p.Name, p.Server) // an error leaves none
		for _, variable := range p.Credentials.Variables {
			t.Setenv(variable, "secret")
		}
		_, err = config.Parse(written(t, p))
		expect.OK(t, err)
	})
}

func TestRealDescriptionsGiveAConfigurationThatLoads(t *testing.T) {
	for name, variable := range map[string]string{"komga.json": "HELVE_KOMGA_API_KEY", "airflow.yaml": "HELVE_AIRFLOW_TOKEN"} {
		plan, err := New(t.Context(), corpus.API(t, name), "http://localhost")
		expect.OK(t, err)
		expect.Equal(t, plan.Credentials.Variables, []string{variable})
		expect.Equal(t, len(plan.Raised), 1) // each has a GET that logs out

		var loaded Plan
		loaded.count(start(t, plan).Definitions(t.Context()))
		expect.Equal(t, []int{loaded.Tools, loaded.Writes, loaded.Previewed}, []int{plan.Tools, plan.Writes, plan.Previewed})
		expect.Contains(t, string(written(t, plan)), "\ndisclose:")
	}
}

func TestSeveralServersInAFileAreLeftAsTheyAre(t *testing.T) {
	file := filepath.Join(t.TempDir(), "api.yaml")
	expect.OK(t, os.WriteFile(file, []byte(`{openapi: 3.0.0, servers: [{url: "https://api.example"}], paths: {
		/a: {get: {}, post: {}}, /files: {post: {servers: [{url: "https://files.example"}]}}}}`), 0o600))
	plan, err := New(t.Context(), file, "")
	expect.OK(t, err)
	expect.Contains(t, string(written(t, plan)), "# base_url: https://api.example\n")
	expect.Equal(t, plan.Warnings, []string{"some requests go to https://files.example, with the same credentials"})
}

func TestSeveralServersAtAURLBecomeOneWithAWarning(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{openapi: 3.0.0, servers: [{url: "https://api.example"}], paths: {
			/a: {get: {}, post: {}}, /files: {post: {servers: [{url: "https://files.example"}]}}}}`)
	}))
	defer server.Close()
	plan, err := New(t.Context(), server.URL, "")
	expect.OK(t, err)
	expect.Equal(t, plan.Warnings, []string{"the description has some operations at https://files.example, but base_url applies to them too"})
}

func TestAClientSecretThatGoesToAnotherHostGetsAWarning(t *testing.T) {
	file := filepath.Join(t.TempDir(), "api.yaml")
	expect.OK(t, os.WriteFile(file, []byte(`{openapi: 3.0.0, paths: {/a: {get: {}}}, components: {securitySchemes: {
		a: {type: oauth2, flows: {clientCredentials: {tokenUrl: "https://demo.example/token"}}}}}}`), 0o600))
	plan, err := New(t.Context(), file, "https://own.example")
	expect.OK(t, err)
	expect.Contains(t, strings.Join(plan.Warnings, "\n"), "the client secret goes to https://demo.example/token")
}
