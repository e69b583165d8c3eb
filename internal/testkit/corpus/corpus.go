// Package corpus gives tests the public tools, calls and queries of the Berkeley Function
// Calling Leaderboard, and the descriptions of real APIs. The data is not part of this
// project: tests find it through HELVE_CORPUS and HELVE_APIS, and skip without it.
package corpus

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

// Call is a valid call with the tool that it is for.
type Call struct {
	Tool helve.Definition
	Call helve.Call
}

// Query is a request with the name of the tool that it needs.
type Query struct{ Query, Tool string }

// Calls returns the corpus's calls.
func Calls(tb testing.TB) []Call { return lines[Call](tb, "calls.jsonl") }

// Queries returns the corpus's queries.
func Queries(tb testing.TB) []Query { return lines[Query](tb, "queries.jsonl") }

// Definitions returns the corpus's tools.
func Definitions(tb testing.TB) []helve.Definition {
	return lines[[]helve.Definition](tb, "tools.json")[0]
}

// Registry returns a registry of tools that answer with their arguments.
func Registry(tb testing.TB, definitions []helve.Definition) *helve.Registry {
	tb.Helper()
	reg := helve.NewRegistry()
	for _, def := range definitions {
		tool, err := helve.New(def, func(_ context.Context, args json.RawMessage) (any, error) { return args, nil })
		if err == nil {
			err = reg.Add(tool)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	return reg
}

func lines[T any](tb testing.TB, name string) []T {
	tb.Helper()
	dir := os.Getenv("HELVE_CORPUS")
	expect.Available(tb, dir != "", "the BFCL corpus; set HELVE_CORPUS to its folder")
	if _, err := os.Stat(filepath.Join(dir, "bfcl")); err == nil {
		dir = filepath.Join(dir, "bfcl")
	}
	return linesOf[T](tb, filepath.Join(dir, name))
}

func linesOf[T any](tb testing.TB, file string) (values []T) {
	tb.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var v T
		if err := decoder.Decode(&v); err != nil {
			tb.Fatalf("%s: %v", file, err)
		}
		values = append(values, v)
	}
	return values
}
