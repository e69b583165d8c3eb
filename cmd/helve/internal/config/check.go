package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/helve/helve/internal/delivery"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/suggest"
)

var httpKeys = []string{"base_url", "headers", "public_headers", "no_effect_statuses", "auth", "delegation", "max_response_bytes", "timeout", "trusted", "infer"}

// kinds has the keys that go with each kind of source.
var kinds = map[string][]string{
	"openapi":     append(httpKeys, "only", "remote_refs"),
	"keelbase":    httpKeys,
	"mcp":         {"headers", "public_headers", "no_effect_statuses", "auth", "delegation", "sandbox", "timeout", "trusted"},
	"mcp_servers": {"prefix_servers", "no_effect_statuses", "sandbox", "timeout", "trusted"},
	"commands":    {},
	"shell":       {},
}

// check finds the mistakes that involve more than one key, which the schema cannot express.
func (c *Config) check() error {
	var errs []error
	fail := func(pointer, format string, args ...any) { errs = append(errs, c.Errorf(pointer, format, args...)) }
	for i, s := range c.Sources {
		at := fmt.Sprint("/sources/", i)
		if slices.ContainsFunc(c.Sources[:i], func(other Source) bool { return other.Name == s.Name }) {
			fail(at+"/name", "another source has this name")
		}
		keys := c.Keys(at)
		given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return kinds[key] == nil })
		if len(given) != 1 {
			fail(at, "a source needs exactly one of %s", strings.Join(slices.Sorted(maps.Keys(kinds)), ", "))
			continue
		}
		for _, key := range keys {
			if !slices.Contains(append([]string{"name", "prefix", "required", "shape", "max_result_bytes", given[0]}, kinds[given[0]]...), key) {
				fail(at+"/"+key, "this key does not go with %s", given[0])
			}
		}
		if s.MaxResultBytes != 0 && !s.Shape {
			fail(at+"/max_result_bytes", "this key needs shape: true")
		}
		if s.MCP != nil {
			remote := s.MCP.URL != ""
			local := s.MCP.Command != nil
			if remote == local || remote && s.Sandbox != nil || local && s.Headers != nil {
				fail(at+"/mcp", "give either command, which can have a sandbox, or url, which can have headers")
			}
			if local && s.NoEffectStatuses != nil {
				fail(at+"/no_effect_statuses", "this key goes with a plugin's url, not its command")
			}
		}
		if err := delivery.NoEffectStatuses(s.NoEffectStatuses).Check(); err != nil {
			fail(at+"/no_effect_statuses", "%v", err)
		}
		for j, name := range s.PublicHeaders {
			if err := s.checkPublicHeader(name); err != nil {
				fail(fmt.Sprint(at, "/public_headers/", j), "%v", err)
			}
		}
		errs = append(errs, c.checkCredentials(s, at)...)
	}
	for i, rule := range c.Rules {
		if err := rule.Check(); err != nil {
			fail(fmt.Sprint("/rules/", i), "%v", err)
		}
	}
	for i, w := range c.Approval.Webhooks {
		if w.Secret == "" && w.Format != "slack" {
			fail(fmt.Sprint("/approval/webhooks/", i), "a webhook needs a secret, unless its format is slack")
		}
	}
	errs = append(errs, c.checkSearch()...)
	if c.Key != "" && c.KeyFile != "" {
		fail("/key_file", "give key or key_file, not both")
	}
	for _, glob := range c.Keys("/tools") {
		if _, err := path.Match(glob, ""); err != nil {
			fail(jsontree.Pointer("tools", glob), "this is not a valid glob")
		}
		errs = append(errs, c.readSteps(glob))
	}
	return errors.Join(errs...)
}

func (s Source) checkPublicHeader(name string) error {
	names := slices.Sorted(maps.Keys(s.Headers))
	switch {
	case strings.EqualFold(name, "Authorization"):
		return errors.New("the Authorization header is always a secret")
	case !slices.ContainsFunc(names, func(given string) bool { return strings.EqualFold(given, name) }):
		return fmt.Errorf("headers has no %q%s", name, suggest.Hint(name, names))
	}
	return nil
}
