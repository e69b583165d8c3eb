package console

import (
	"fmt"
	"html/template"
	"strings"
	"unicode"
)

// show is how text from a model, a user or a source reaches a page. Whatever a reader
// could not see, or would be misled by, appears as a mark with its code point.
func show(text string) template.HTML { return reveal(text, "") }

// prose is show for text whose lines and tabs are only layout.
func prose(text string) template.HTML { return reveal(text, "\n\t") }

func reveal(text, layout string) template.HTML {
	var b strings.Builder
	b.WriteString(`<bdi dir="ltr">`) // so that right-to-left letters cannot reorder their neighbors
	start := 0
	text = strings.ToValidUTF8(text, "\uFFFD")
	for i, r := range text {
		if !isHidden(r) || strings.ContainsRune(layout, r) {
			continue
		}
		b.WriteString(template.HTMLEscapeString(text[start:i]))
		start = i + len(string(r))
		if r == '\n' {
			b.WriteString(`<mark title="Line break">\n</mark>` + "\n")
		} else {
			fmt.Fprintf(&b, `<mark title="Hidden character">U+%04X</mark>`, r)
		}
	}
	b.WriteString(template.HTMLEscapeString(text[start:]) + "</bdi>")
	return template.HTML(b.String()) //nolint:gosec // all of the text was escaped above
}

func isHidden(r rune) bool {
	const blankBraille, objectReplacement = 0x2800, 0xFFFC
	return !unicode.IsPrint(r) || r == blankBraille || r == objectReplacement ||
		r > unicode.MaxASCII && unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// words turns a name such as customer_id or dueDate into a label.
func words(name any) string {
	var b strings.Builder
	var last rune
	for _, r := range fmt.Sprint(name) {
		switch {
		case r == '_' || r == '-':
			b.WriteByte(' ')
		case unicode.IsUpper(r) && unicode.IsLower(last):
			b.WriteString(" " + string(r))
		default:
			b.WriteRune(r)
		}
		last = r
	}
	parts := strings.Split(b.String(), " ")
	for i, part := range parts {
		if part == "id" || part == "url" || part == "ok" {
			parts[i] = strings.ToUpper(part)
		}
	}
	return capital(strings.Join(parts, " "))
}

func capital(text string) string {
	if text != "" && 'a' <= text[0] && text[0] <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

func sentence(text string) string { return capital(strings.TrimSuffix(text, ".")) + "." }

// summary returns a description's first paragraph.
func summary(description string) string {
	first, _, _ := strings.Cut(description, "\n\n")
	return first
}
