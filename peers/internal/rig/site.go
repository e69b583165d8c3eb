//go:build linux

package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// Site is a folder with a helve.yaml, which replicas share.
type Site struct {
	// Binary is the helve command that is run here.
	Binary string
	// Quiet sends the logs of gateways to /dev/null, and not to a file.
	Quiet bool

	tb  testing.TB
	dir string
}

// NewSite writes a configuration. Settings are more lines of YAML for it.
func NewSite(tb testing.TB, binary, database, backend, settings string) *Site {
	config := fmt.Sprintf(`database: %q
key: a-key-for-tests-that-is-long-enough
sources:
  - {name: things, openapi: openapi.yaml, base_url: %q, timeout: 5m}
%s
`, database, backend, settings)
	return NewSiteOf(tb, binary, map[string]string{"helve.yaml": config, "openapi.yaml": string(description)})
}

// NewSiteOf writes some files, by their names. One must be helve.yaml.
func NewSiteOf(tb testing.TB, binary string, files map[string]string) *Site {
	s := &Site{Binary: binary, tb: tb, dir: tb.TempDir()}
	for name, text := range files {
		expect.OK(tb, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
	}
	return s
}

// Config returns the path of the site's helve.yaml.
func (s *Site) Config() string { return filepath.Join(s.dir, "helve.yaml") }

// Run runs the helve command, and returns its output.
func (s *Site) Run(args ...string) (string, error) { return run(s.dir, s.Binary, args...) }

// Token creates a token.
func (s *Site) Token(user, role string) string {
	s.tb.Helper()
	token, err := s.Run("token", "create", "--user", user, "--role", role)
	expect.OK(s.tb, err)
	return token
}
