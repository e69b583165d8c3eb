package jsonschema

import (
	"maps"
	"slices"
	"sync"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
)

// formatExamples holds a valid value of each format that is enforced.
var formatExamples = map[string]string{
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

// FormatNames lists the formats that are enforced.
func FormatNames() []string { return slices.Sorted(maps.Keys(formatExamples)) }

// FormatExample returns a valid value of a format, or "" if it is not enforced.
func FormatExample(name string) string { return formatExamples[name] }

// HasFormat reports whether s has the named format. An unknown format accepts
// every string. The check is the validator's own, so that generated code and the
// validator cannot disagree.
func HasFormat(name, s string) bool {
	format := formatCheckers()[name]
	return format == nil || format.Validate(s) == nil
}

// The validator exposes a checker only through a compiled schema.
var formatCheckers = sync.OnceValue(func() map[string]*validator.Format {
	compiler := validator.NewCompiler()
	compiler.AssertFormat()
	found := map[string]*validator.Format{}
	for name := range formatExamples {
		url := "helve:///" + name
		if err := compiler.AddResource(url, map[string]any{"format": name}); err != nil {
			panic(err)
		}
		found[name] = compiler.MustCompile(url).Format
	}
	return found
})
