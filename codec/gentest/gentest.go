// Package gentest is what the test that helvegen writes calls. Programs do not use it directly.
package gentest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve/internal/gen/digest"
)

// Check fails unless the directives in a folder, and the declarations there with the given
// names, are as they were when helvegen read them. The names are separated by white space.
//
// It skips the test if want is from a release that computes digests in another way.
func Check(t testing.TB, dir, want, names string) {
	t.Helper()
	if found, _ := filepath.Glob("helve_gen*.go"); found == nil {
		t.Skip("the test is not run beside its source")
	}
	if !digest.IsComparable(want) {
		t.Skip("another release of helvegen wrote this test, so it cannot tell whether helve_gen.go is stale. Run go generate.")
	}
	got, err := digest.Of(filepath.FromSlash(dir), strings.Fields(names))
	if err != nil {
		t.Fatalf("helve_gen.go may be stale: %v. Run go generate.", err)
	}
	if got != want {
		t.Errorf("helve_gen.go is stale: a tool or a type in %q has changed since it was written. Run go generate.", dir)
	}
}
