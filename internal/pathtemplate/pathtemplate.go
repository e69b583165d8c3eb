// Package pathtemplate reads the placeholders of a path whose values may hold slashes.
package pathtemplate

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Pattern says which segments a value has, as in projects/*/jobs/*. A * stands for one
// segment, and ** for one or more.
type Pattern string

// AnySegments is the pattern that every path fits.
const AnySegments Pattern = "**"

// spanning matches {name=pattern} as Google writes it, {+name} of RFC 6570, and Amazon's {name+}.
var spanning = regexp.MustCompile(`\{(?:([\w.-]+)=([^{}]+)|\+([\w.-]+)|([\w.-]+)\+)\}`)

// Parse returns a path in which those placeholders are a plain {name}, and their patterns by name.
func Parse(path string) (plain string, patterns map[string]Pattern) {
	patterns = map[string]Pattern{}
	plain = spanning.ReplaceAllStringFunc(path, func(placeholder string) string {
		match := spanning.FindStringSubmatch(placeholder)
		name := cmp.Or(match[1], match[3], match[4])
		if pattern := cmp.Or(Pattern(match[2]), AnySegments); pattern != "*" {
			patterns[name] = pattern
		}
		return "{" + name + "}"
	})
	return plain, patterns
}

// Check reports why a value does not fit the pattern. One that did not could reach another route.
func (p Pattern) Check(value string) error {
	segments := strings.Split(value, "/")
	if slices.Contains(segments, "") {
		return errors.New("a path value cannot start or end with a slash, or have two in a row")
	}
	if !p.fits(segments) {
		return fmt.Errorf("expected a value of the form %s", p)
	}
	return nil
}

// fits lets the first ** take the spare segments. Any later one counts as a *.
func (p Pattern) fits(segments []string) bool {
	wanted := strings.Split(strings.Trim(string(p), "/"), "/")
	spare := len(segments) - len(wanted)
	if at := slices.Index(wanted, "**"); at >= 0 && spare > 0 {
		segments = slices.Concat(segments[:at], segments[at+spare:])
	}
	return slices.EqualFunc(wanted, segments, func(want, got string) bool { return want == got || want == "*" || want == "**" })
}
