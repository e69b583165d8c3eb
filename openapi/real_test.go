package openapi_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/nodetest"
	"github.com/helve/helve/openapi"
)

// loadAll makes a tool of every operation, which compiles its schema.
func loadAll(tb testing.TB, file string) *openapi.Description {
	tb.Helper()
	d, err := openapi.Load(tb.Context(), file, openapi.Options{})
	expect.OK(tb, err)
	tools, err := endpoint.Service{}.Tools(d.Operations...)
	if err == nil {
		err = helve.NewRegistry().Add(tools...)
	}
	if err != nil {
		tb.Errorf("%s: %v", file, err)
	}
	return d
}

func github(tb testing.TB) string {
	return nodetest.File(tb, "@octokit/openapi/generated/api.github.com.json")
}

func TestAllOfGitHubLoads(t *testing.T) {
	d := loadAll(t, github(t))
	expect.Equal(t, d.Warnings, nil)
	expect.Equal(t, len(d.Operations), 1234)
}

func BenchmarkGitHub(b *testing.B) {
	for file := github(b); b.Loop(); {
		loadAll(b, file)
	}
}

func TestEveryPublicSampleLoads(t *testing.T) {
	documents, operations, skipped := 0, 0, 0
	for _, file := range expect.Must(filepath.Glob(nodetest.File(t, "@readme/oas-examples") + "/[23].[01]/*/*.*")) {
		if expect.Must(os.Stat(file)).IsDir() {
			continue
		}
		d := loadAll(t, file)
		documents, operations = documents+1, operations+len(d.Operations)
		for _, warning := range d.Warnings {
			if strings.HasPrefix(warning, "skipped") {
				skipped++
				t.Log(filepath.Base(file), warning)
			}
		}
	}
	t.Logf("%d documents, %d operations, %d skipped", documents, operations, skipped)
	if documents < 100 || skipped > operations/50 {
		t.Error("want over 100 documents, with under 2% of their operations skipped")
	}
}

func TestAllOfKomgaLoads(t *testing.T) {
	file := corpus.API(t, "komga.json")
	expect.Equal(t, len(loadAll(t, file).Operations), 174)

	tools := recorded(t, string(expect.Must(os.ReadFile(file))))
	const search = `{"condition":{"allOf":[{"title":{"operator":"contains","value":"a"}},{"anyOf":[{"deleted":{"operator":"isTrue"}}]}]}}`
	expect.Contains(t, helvetest.Call[string](t, tools, "get_books", search), search)
	refuses(t, tools, "get_books", strings.Replace(search, "isTrue", "maybe", 1), "/condition")
}

func TestShapedKubernetesToolsAreSmall(t *testing.T) {
	d := expect.Must(openapi.Load(t.Context(), corpus.API(t, "kubernetes.json"), openapi.Options{}))
	expect.Equal(t, d.Warnings, nil)
	tools := helve.NewRegistry(helve.WithShaping(0))
	expect.OK(t, tools.Add(expect.Must(endpoint.Service{}.Tools(d.Operations...))...))
	for _, def := range tools.Definitions(t.Context()) {
		if size := len(def.Description) + len(def.InputSchema); size > 32<<10 {
			t.Errorf("%s takes %d bytes", def.Name, size)
		}
	}
}
