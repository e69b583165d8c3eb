package console

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// maxIndent is the most levels that are indented. Without a limit, deep nesting would make the
// indentation grow with the square of the text.
const maxIndent = 16

// layOut indents the JSON that a result begins with, however long it is and even if it was cut.
// Any other text stays as it is.
func layOut(text string) string {
	end := jsonLength(text)
	var b strings.Builder
	depth := 0
	newLine := func() { b.WriteString("\n" + strings.Repeat("  ", min(depth, maxIndent))) }
	var last byte
	for i := 0; i < end; i++ {
		c := text[i]
		if strings.IndexByte(" \t\r\n", c) >= 0 {
			continue
		}
		isClosing := c == '}' || c == ']'
		followsOpening := last == '{' || last == '['
		if isClosing {
			depth--
		}
		if last == ',' || isClosing != followsOpening { // so {} and [] stay on one line
			newLine()
		}
		last = c
		switch c {
		case '"':
			after := stringEnd(text[:end], i)
			b.WriteString(text[i:after])
			i = after - 1
		case ':':
			b.WriteString(": ")
		case '{', '[':
			depth++
			b.WriteByte(c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String() + text[end:]
}

// jsonLength returns how much of a text's start is a JSON object or array, whole or cut.
func jsonLength(text string) int {
	// minCut keeps prose that begins with a bracket from passing for JSON that was cut.
	const minCut = 64
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return 0
	}
	text, _, _ = strings.Cut(text, "\n[Truncated: ")
	decoder := json.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(new(json.RawMessage))
	length := 0
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		length = int(syntax.Offset) - 1
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		length = len(text)
	} else if rest := text[decoder.InputOffset():]; rest == "" || rest[0] == '\n' {
		return len(text) - len(rest)
	}
	if length < minCut {
		return 0
	}
	return length
}

// stringEnd returns the offset after the JSON string that opens at start, or the end of the text.
func stringEnd(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
