// Package headertemplate fills in header values that name a call's principal, such as
// "{principal.id}" and "{principal.attributes.team}".
package headertemplate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helve/helve"
)

// placeholder has an attribute's name as its group. Any other braces are plain text.
var placeholder = regexp.MustCompile(`\{principal\.(?:id|attributes\.([^{}\s]+))\}`)

// Is reports whether a header's value has a placeholder.
func Is(value string) bool { return placeholder.MatchString(value) }

// lookalike also matches slips such as {principal.name}, ${principal.id} and {{principal.id}}.
var lookalike = regexp.MustCompile(`(?i)[${]?\{\s*principal\.[^{}]*\}+`)

// Slips returns the parts of a header's value that were probably meant as placeholders, and
// are not exactly that.
func Slips(value string) []string {
	return slices.DeleteFunc(lookalike.FindAllString(value, -1), func(found string) bool {
		start := placeholder.FindStringIndex(found)
		return start != nil && start[0] == 0
	})
}

// Literals returns the text around the placeholders.
func Literals(template string) []string { return placeholder.Split(template, -1) }

// Fill returns a header's value for the context's principal. It fails unless the backend
// would read exactly what the principal has.
func Fill(ctx context.Context, header, template string) (string, error) {
	p, ok := helve.PrincipalFrom(ctx)
	if !ok {
		return "", fmt.Errorf("the header %s names the user, and this call has no principal", header)
	}
	literals := Literals(template)
	filled := literals[0]
	for i, match := range placeholder.FindAllStringSubmatch(template, -1) {
		what, value := "id", p.ID
		if name := match[1]; name != "" {
			what, value = "attribute "+name, p.Attributes[name]
		}
		switch {
		case value == "":
			return "", fmt.Errorf("the header %s needs the user's %s, and they have none", header, what)
		case !Fits(value):
			return "", fmt.Errorf("the header %s cannot hold the user's %s, which has a line break, another control character or a space at one end", header, what)
		}
		filled += value + literals[i+1]
	}
	return filled, nil
}

// Fits reports whether a header carries a value unchanged. HTTP drops the spaces around
// a value, so that "ann " would arrive as "ann".
func Fits(value string) bool {
	breaksLine := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) }
	return utf8.ValidString(value) && value == strings.TrimSpace(value) && !strings.ContainsFunc(value, breaksLine)
}
