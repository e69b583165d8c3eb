package compat

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func goList(t *testing.T, args ...string) []string {
	return strings.Fields(string(expect.Must(exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()))) //nolint:gosec // the test's own arguments
}

// mayImport lists the public packages that each builds on, directly or not, besides helve and codec.
var mayImport = map[string]string{
	"": "", "codec": "", "codec/gentest": "", "endpoint": "", "govern": "", "helvemcp": "", "helveotel": "", "helvetest": "", "lint": "", "provider": "", "sandbox": "", "search": "",
	"provider/helveopenai": "provider", "provider/helveanthropic": "provider", "provider/helvegemini": "provider", "provider/helvecopilot": "provider",
	"openapi": "endpoint", "delegation": "endpoint", "keelbase": "endpoint delegation",
	"gateway": "govern helvemcp lint search",
}

func TestImportsGoOneWay(t *testing.T) {
	short := func(path string) string { return strings.TrimPrefix(strings.TrimPrefix(path, module), "/") }
	for _, path := range slices.DeleteFunc(goList(t, module+"/..."), func(path string) bool { return !isPublic(path) }) {
		allowed, listed := mayImport[short(path)]
		if !listed {
			t.Errorf("%s is a new public package; list what it may import", path)
		}
		for _, dep := range goList(t, "-deps", path) {
			if strings.HasPrefix(dep, module) && isPublic(dep) && dep != path && !slices.Contains(append(strings.Fields(allowed), "", "codec"), short(dep)) {
				t.Errorf("%s imports %s", path, dep)
			}
		}
	}
}

func TestLightProgramsLinkLittle(t *testing.T) {
	validator := module + " github.com/santhosh-tekuri/jsonschema/v6 golang.org/x/text"
	for path, allowed := range map[string]string{
		"/examples/hello": validator, // it uses only generated tools
		"/cmd/helvegen":   validator + " golang.org/x/tools golang.org/x/mod golang.org/x/sync golang.org/x/net golang.org/x/oauth2",
	} {
		for _, linked := range goList(t, "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", module+path) {
			if !slices.Contains(strings.Fields(allowed), linked) {
				t.Errorf("%s links %s", path, linked)
			}
		}
	}
}

func TestOnlyHelveotelLinksOpenTelemetry(t *testing.T) {
	for _, path := range []string{"", "/endpoint", "/govern", "/helvemcp", "/gateway"} {
		for _, dep := range goList(t, "-deps", module+path) {
			if strings.HasPrefix(dep, "go.opentelemetry.io/") {
				t.Errorf("%s imports %s", module+path, dep)
			}
		}
	}
}
