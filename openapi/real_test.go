package openapi_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/endpoint"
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
