package console

import (
	"fmt"
	"html/template"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// show is how text from a model, a user or a source reaches a page. Whatever a reader
// could not see, or would be misled by, appears as a mark. The mark of ordinary white space is
// quiet, so that the red one, with its code point, stands out.
func show(text string) template.HTML { return reveal(text, "") }

// prose is show for text whose lines and tabs are only layout.
func prose(text string) template.HTML { return reveal(text, "\n\t") }

func reveal(text, layout string) template.HTML {
	var b strings.Builder
	b.WriteString(`<bdi dir="ltr">`) // so that right-to-left letters cannot reorder their neighbors
	start := 0
	text = strings.ToValidUTF8(text, "\uFFFD")
	for i, r := range hiddenIn(text) {
		if strings.ContainsRune(layout, r) {
			continue
		}
		b.WriteString(template.HTMLEscapeString(text[start:i]))
		start = i + utf8.RuneLen(r)
		b.WriteString(markOf(r, text[start:]))
	}
	b.WriteString(template.HTMLEscapeString(text[start:]) + "</bdi>")
	return template.HTML(b.String()) //nolint:gosec // all of the text was escaped above
}

// markOf returns the HTML that stands for a hidden character, given the text after it.
func markOf(r rune, after string) string {
	const noBreakSpace, figureSpace, narrowNoBreakSpace = 0xA0, 0x2007, 0x202F
	switch {
	case r == '\n':
		return `<mark class="quiet" title="Line break">\n</mark>` + "\n"
	case r == '\r' && strings.HasPrefix(after, "\n"): // alone, it makes a terminal overwrite the line
		return `<mark class="quiet" title="Carriage return">\r</mark>`
	case r == '\t':
		return `<mark class="quiet" title="Tab">\t</mark>`
	case r == noBreakSpace || r == figureSpace || r == narrowNoBreakSpace:
		return fmt.Sprintf(`<mark class="quiet" title="No-break space, U+%04X">nbsp</mark>`, r)
	}
	return fmt.Sprintf(`<mark title="Hidden character">U+%04X</mark>`, r)
}

// hiddenIn yields the hidden characters of a text with their offsets, except those inside an emoji.
func hiddenIn(text string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		emojiEnd := 0
		for i, r := range text {
			if i >= emojiEnd {
				emojiEnd = i + emojiLength(text[i:])
			}
			if i >= emojiEnd && isHidden(r) && !yield(i, r) {
				return
			}
		}
	}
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
