package corpus

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// Search is a request in everyday words, with every tool that does the job.
type Search struct {
	Query string
	Tools []string
}

// Searches returns the model-labelled searches for an API: "github" or "stripe".
func Searches(tb testing.TB, api string) []Search {
	return linesOf[Search](tb, filepath.Join(apisFolder(tb), api+".queries.jsonl"))
}

// API unpacks a real description, such as "stripe.yaml", and returns the path of the copy.
func API(tb testing.TB, name string) string {
	tb.Helper()
	packed, err := os.Open(filepath.Join(apisFolder(tb), name+".gz"))
	expect.OK(tb, err)
	defer packed.Close()
	data, err := io.ReadAll(expect.Must(gzip.NewReader(packed)))
	expect.OK(tb, err)
	file := filepath.Join(tb.TempDir(), name)
	expect.OK(tb, os.WriteFile(file, data, 0o600))
	return file
}

func apisFolder(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv("HELVE_APIS")
	expect.Available(tb, dir != "", "real API descriptions; set HELVE_APIS to their folder")
	return dir
}
