package helvetest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
)

// Golden fails the test if the toolset's catalog differs from the one in the file,
// so that a change to what models see shows up in review. With HELVE_UPDATE=1 in
// the environment, it writes the file.
func Golden(tb testing.TB, tools helve.Toolset, file string) {
	tb.Helper()
	const update = "if that is meant, run the test with HELVE_UPDATE=1"
	all, _ := tools.Catalog()
	var now bytes.Buffer
	encoder := json.NewEncoder(&now)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(map[string][]helve.Definition{"tools": all}); err != nil {
		tb.Fatal(err)
	}
	if os.Getenv("HELVE_UPDATE") == "1" {
		_ = os.MkdirAll(filepath.Dir(file), 0o750) // WriteFile reports what matters
		if err := os.WriteFile(file, now.Bytes(), 0o600); err != nil {
			tb.Fatal(err)
		}
		return
	}
	data, err := os.ReadFile(file)
	if err != nil {
		tb.Fatalf("%v; to write the file, run the test with HELVE_UPDATE=1", err)
	}
	saved, err := jsontree.Parse(string(bytes.TrimPrefix(data, []byte("\uFEFF"))))
	if err != nil {
		tb.Fatalf("%s: %v", file, err)
	}
	differences(byName(saved), byName(jsontree.MustParse(now.String())), "", func(path string, was, is *jsontree.Value) {
		tb.Helper()
		tb.Errorf("%s: %s was %.300s and is %.300s; %s", file, path, show(was), show(is), update)
	})
}

func byName(list *jsontree.Value) *jsontree.Value {
	tools := jsontree.NewObject()
	for _, tool := range list.Get("tools").List() {
		tools.Set(tool.Get("name").Str(), tool)
	}
	return tools
}

func differences(was, is *jsontree.Value, path string, report func(path string, was, is *jsontree.Value)) {
	if !was.Is(jsontree.Object) || !is.Is(jsontree.Object) {
		if show(was) != show(is) {
			report(path[1:], was, is)
		}
		return
	}
	for _, m := range was.Members {
		differences(m.Value, is.Get(m.Key), path+"/"+m.Key, report)
	}
	for _, m := range is.Members {
		if was.Get(m.Key) == nil {
			differences(nil, m.Value, path+"/"+m.Key, report)
		}
	}
}

func show(v *jsontree.Value) string {
	if v == nil {
		return "absent"
	}
	return v.Sorted().String()
}
