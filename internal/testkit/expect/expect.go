// Package expect has the few assertions that this module's tests share.
package expect

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// T is a *testing.T or a property test's stand-in for one.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
}

// OK ends the test if there is an error.
func OK(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Must returns v, and panics if there is an error.
func Must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// Equal checks that two values are deeply equal.
func Equal[V any](t T, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got: %+v\nwant: %+v", got, want)
	}
}

// Contains checks that text has every part.
func Contains(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, text)
		}
	}
}

// Lacks checks that text has none of the parts.
func Lacks(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.2000s", part, text)
		}
	}
}

// Error checks that there is an error, and that it has every part.
func Error(t T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
		return
	}
	Contains(t, err.Error(), parts...)
}

// JSON checks that got is the JSON value want, whatever the order of keys. A got
// that is not a string or bytes is marshaled first.
func JSON(t T, got any, want string) {
	t.Helper()
	tree, err := jsontree.Parse(Text(got))
	if err != nil || tree.Sorted().String() != jsontree.MustParse(want).Sorted().String() {
		t.Errorf("\n got: %s\nwant: %s", Text(got), jsontree.MustParse(want))
	}
}

// Text returns a string or bytes as they are, and any other value as JSON.
func Text(v any) string {
	switch v.(type) {
	case string, []byte, json.RawMessage:
		return fmt.Sprintf("%s", v)
	}
	return string(Must(json.Marshal(v)))
}

// Available skips a test that lacks something, or fails it where HELVE_NO_SKIP
// says that nothing may be lacking.
func Available(t T, present bool, what string) {
	t.Helper()
	if present {
		return
	}
	if os.Getenv("HELVE_NO_SKIP") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}
