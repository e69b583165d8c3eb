package jsontree

import (
	"strings"
	"unicode/utf8"
)

// SkipValue returns the index after the value that starts at s[i], or -1 if none does.
// It builds nothing, and accepts what Parse does within the given depth, and duplicate keys.
func SkipValue(s string, i, depth int) int {
	if i >= len(s) {
		return -1
	}
	switch s[i] {
	case '"':
		return skipString(s, i)
	case '{':
		return skipParts(s, i, depth, '}')
	case '[':
		return skipParts(s, i, depth, ']')
	case 't':
		return skipWord(s, i, "true")
	case 'f':
		return skipWord(s, i, "false")
	case 'n':
		return skipWord(s, i, "null")
	}
	end, bounded := ScanNumber(s, i)
	if end == i || !bounded {
		return -1
	}
	return end
}

func skipWord(s string, i int, word string) int {
	if !strings.HasPrefix(s[i:], word) {
		return -1
	}
	return i + len(word)
}

// skipString starts at the opening quote.
func skipString(s string, i int) int {
	for i = SkipPlain(s, i+1); i < len(s); i = SkipPlain(s, i) {
		if s[i] == '"' {
			return i + 1
		}
		size := specialSize(s[i:])
		if size == 0 {
			return -1
		}
		i += size
	}
	return -1
}

// skipParts skips the members of an object or the items of an array, from its opening bracket.
func skipParts(s string, i, depth int, closer byte) int {
	if depth == 0 {
		return -1
	}
	i = SkipSpace(s, i+1)
	if isAt(s, i, closer) {
		return i + 1
	}
	for {
		if closer == '}' {
			i = skipKey(s, i)
		}
		if i >= 0 {
			i = SkipValue(s, i, depth-1)
		}
		if i < 0 {
			return -1
		}
		i = SkipSpace(s, i)
		if isAt(s, i, closer) {
			return i + 1
		}
		if !isAt(s, i, ',') {
			return -1
		}
		i = SkipSpace(s, i+1)
	}
}

// skipKey returns where the value of a member starts.
func skipKey(s string, i int) int {
	if !isAt(s, i, '"') {
		return -1
	}
	i = skipString(s, i)
	if i < 0 {
		return -1
	}
	i = SkipSpace(s, i)
	if !isAt(s, i, ':') {
		return -1
	}
	return SkipSpace(s, i+1)
}

func isAt(s string, i int, c byte) bool { return i < len(s) && s[i] == c }

// specialSize returns the length of the escape or the non-ASCII character at the start of s,
// or 0 if a string may not hold what is there.
func specialSize(s string) int {
	if s[0] == '\\' {
		_, size, _ := unescape(s)
		return size
	}
	r, size := utf8.DecodeRuneInString(s)
	if r < ' ' || r == utf8.RuneError && size == 1 {
		return 0
	}
	return size
}
