// Package formats checks the string formats of JSON Schema with the schema
// validator's own checkers, so that the fast and careful paths cannot differ.
package formats

import (
	"maps"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// examples holds a valid value of each format that is enforced.
var examples = map[string]string{
	"date-time":             "2026-01-31T09:30:00Z",
	"date":                  "2026-01-31",
	"time":                  "09:30:00Z",
	"duration":              "PT1H30M",
	"email":                 "name@example.com",
	"hostname":              "example.com",
	"ipv4":                  "192.0.2.1",
	"ipv6":                  "2001:db8::1",
	"uri":                   "https://example.com/page",
	"uri-reference":         "/page",
	"uri-template":          "/users/{id}",
	"iri":                   "https://example.com/page",
	"iri-reference":         "/page",
	"uuid":                  "123e4567-e89b-12d3-a456-426614174000",
	"json-pointer":          "/items/0",
	"relative-json-pointer": "0/name",
	"regex":                 "^[a-z]+$",
	"semver":                "1.2.3",
}

// Names lists the formats that are enforced.
func Names() []string { return slices.Sorted(maps.Keys(examples)) }

// Example returns a valid value of a format, or "" if it is not enforced.
func Example(name string) string { return examples[name] }

// Valid reports whether s has the named format. Every string has an unknown one.
func Valid(name, s string) bool {
	format := checkers()[name]
	return format == nil || format.Validate(s) == nil
}

// The validator exposes a checker only through a compiled schema.
var checkers = sync.OnceValue(func() map[string]*jsonschema.Format {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	found := map[string]*jsonschema.Format{}
	for name := range examples {
		url := "helve:///" + name
		if err := compiler.AddResource(url, map[string]any{"format": name}); err != nil {
			panic(err)
		}
		found[name] = compiler.MustCompile(url).Format
	}
	return found
})
