package route

import (
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

var spellings = map[string]string{
	"/a/{id}/b":              "/a/{id}/b",
	"/a/:id/b/:other":        "/a/{id}/b/{other}",
	"/a/{id:[0-9]{2,3}}.csv": "/a/{id}.csv",
	"/files/{path...}":       "/files/{path}",
	"/files/{path+}":         "/files/{path}",
	"/files/*rest":           "/files/{rest}",
	"/files/*":               "/files/{path}",
	"/a/{$}":                 "/a/",
	"/a/{id}:cancel":         "/a/{id}:cancel",
	`/größe/\:all`:           "/größe/:all",
	"/a/{args.id}":           "/a/{args.id}",
}

func TestEveryRoutersSpellingBecomesBraces(t *testing.T) {
	for path, want := range spellings {
		r := expect.Must(Parse("get", path))
		expect.Equal(t, r.Method+" "+r.Path, "GET "+want)
	}
}

func TestAPatternMustMatchTheWholeValue(t *testing.T) {
	expect.Equal(t, expect.Must(Parse("GET", "/{kind:a|b}")).Placeholders, []Placeholder{{"kind", "^(?:a|b)$"}})
}

func TestFaultyRoutesAreRefused(t *testing.T) {
	for _, test := range [][3]string{
		{"PSOT", "/a", `"PSOT" is not an HTTP method`},
		{"GET", "example.com/a", "does not start with a slash"},
		{"GET", "/a/{id", "without its }"},
		{"GET", "/a/id}", "cannot have '}'"},
		{"GET", "/a?b", "give a query as parameters"},
		{"GET", "/a/{}", "cannot name"},
		{"GET", "/:id/{id}", "twice"},
		{"GET", "/{id:[}", "the pattern of {id}"},
	} {
		_, err := Parse(test[0], test[1])
		expect.Error(t, err, test[2])
	}
}
