package sources

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/cmd/helve/internal/config"
	"github.com/helve/helve/internal/testkit/expect"
)

// panicking is a context that makes the fetch of a description panic.
type panicking struct{ context.Context }

func (panicking) Value(any) any { panic("broken") }

// describedAtURL returns a configuration whose one source is described by a local server.
func describedAtURL(t *testing.T) *config.Config {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "openapi: 3.0.0\npaths: {/a: {get: {}}}")
	}))
	t.Cleanup(server.Close)
	file := filepath.Join(t.TempDir(), "helve.yaml")
	text := fmt.Sprintf("sources: [{name: a, openapi: %q}]", server.URL)
	expect.OK(t, os.WriteFile(file, []byte(text), 0o600))
	return expect.Must(config.Load(file))
}

func TestAPanicInReadingADescriptionLeavesTheOldTools(t *testing.T) {
	c := describedAtURL(t)
	registry := helve.NewRegistry()
	live := NewLive(registry)
	defer live.Close()
	expect.Must(live.Load(t.Context(), c, func() {}))

	_, err := live.Load(panicking{t.Context()}, c, func() {})
	expect.Error(t, err, "a fault in Helve: broken")
	expect.Equal(t, len(registry.Definitions(t.Context())), 1)
}

func TestAPanicInARetryLeavesTheSourceDown(t *testing.T) {
	c := describedAtURL(t)
	live := NewLive(nil) // so that adding the tools panics
	s := &Source{Source: c.Sources[0], at: "/sources/0"}
	set := &Set{config: c, Sources: []*Source{s}}
	live.set = set
	go live.retry(t.Context(), set, s)

	for !strings.Contains(live.Status()[0].Error, "a fault in Helve") {
		time.Sleep(10 * time.Millisecond)
	}
}
