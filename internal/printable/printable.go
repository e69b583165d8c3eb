// Package printable makes text from elsewhere safe to show in a terminal or a plain dialog.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Text escapes control and invisible characters, so that text can neither command a
// terminal nor hide from the reader. It uses JSON's escapes, so JSON keeps its meaning.
func Text(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\n' || r == '\t' {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// Line is Text on one line, with one space for each run of white space.
func Line(text string) string { return Text(strings.Join(strings.Fields(text), " ")) }
