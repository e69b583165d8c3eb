package compat

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// fingerprintDir holds golden.txt, and the documents from which its tools are made.
const fingerprintDir = "testdata/fingerprints/"

// toolSources has, for each source in golden.txt, the function that adds its tools.
var toolSources = map[string]func(*testing.T, *helve.Registry){
	"generated":     addGeneratedTools,
	"reflected":     addReflectedTools,
	"schema":        addSchemaTools,
	"endpoint":      addEndpointTools,
	"openapi20":     addOpenAPITools("openapi20.yaml", ""),
	"openapi30":     addOpenAPITools("openapi30.yaml", ""),
	"openapi31":     addOpenAPITools("openapi31.yaml", "https://maps.example"),
	"keelbase":      addKeelBaseTools,
	"plugin":        addPluginTools,
	"command":       addCommandTools,
	"command-linux": addCommandToolsWithPaths,
}

// TestFingerprintsNeverChange protects stored calls. One runs, or is undone, only while
// its tool has the fingerprint that was stored with it. A changed fingerprint would void
// them all at an upgrade, so nothing updates golden.txt: correct the code instead.
func TestFingerprintsNeverChange(t *testing.T) {
	golden := readGoldenFingerprints(t)
	for _, source := range slices.Sorted(maps.Keys(toolSources)) {
		t.Run(source, func(t *testing.T) {
			unseen := maps.Clone(golden[source])
			for _, tool := range fingerprintTools(t, toolSources[source]) {
				got := strings.TrimSpace(source + "/" + tool.Name + " " + tool.fingerprint + " " + tool.Target)
				want, pinned := unseen[tool.Name]
				delete(unseen, tool.Name)
				if !pinned {
					t.Errorf("this tool is not in golden.txt; if it is new, add the line: %s", got)
				} else if got != want {
					t.Errorf("a fingerprint has changed, which voids stored calls\n   got: %s\n  want: %s\nschema: %.3000s", got, want, tool.InputSchema)
				}
			}
			for _, line := range unseen {
				t.Errorf("this tool is gone or has another name, which voids stored calls: %s", line)
			}
		})
	}
}

// readGoldenFingerprints returns the lines of golden.txt by source and tool name.
func readGoldenFingerprints(t *testing.T) map[string]map[string]string {
	golden := map[string]map[string]string{}
	for source := range toolSources {
		golden[source] = map[string]string{}
	}
	for line := range strings.Lines(string(readFingerprintFile("golden.txt"))) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		source, name, _ := strings.Cut(strings.Fields(line)[0], "/")
		if golden[source] == nil {
			t.Fatalf("golden.txt has the source %q, and toolSources does not", source)
		}
		golden[source][name] = line
	}
	return golden
}

func readFingerprintFile(name string) []byte {
	return expect.Must(os.ReadFile(fingerprintDir + name))
}

type fingerprintedTool struct {
	helve.Definition
	fingerprint  string
	targetDigest string
}

// fingerprintTools returns the tools that add puts in a registry. Only a request tells a
// fingerprint, so each tool gets a call that is observed and never runs.
func fingerprintTools(t *testing.T, add func(*testing.T, *helve.Registry)) []fingerprintedTool {
	var tools []fingerprintedTool
	observe := func(_ context.Context, report helve.Report) {
		tools = append(tools, fingerprintedTool{report.Request.Definition(), report.Request.Fingerprint(), report.Request.Target()})
	}
	refuse := func(context.Context, *helve.Request, helve.Next) helve.Result {
		return helve.Result{Failure: &helve.Failure{Code: helve.CodeDenied}}
	}
	reg := helve.NewRegistry(helve.WithObserver(observe), helve.WithMiddleware(refuse))
	add(t, reg)

	catalog, _ := reg.Catalog()
	for _, def := range catalog {
		reg.Call(t.Context(), helve.Call{Name: def.Name})
	}
	return tools
}
