package jsontree

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// SkipSpace returns the index of the first byte at or after i that is not
// JSON white space.
func SkipSpace(s string, i int) int {
	for i < len(s) && (s[i] == ' ' || s[i] == '\n' || s[i] == '\t' || s[i] == '\r') {
		i++
	}
	return i
}

// SkipPlain returns the index of the first byte at or after i that is a quote,
// a backslash, a control character or not ASCII. It tests eight bytes a step.
func SkipPlain(s string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; len(s)-i >= 8; i += 8 {
		b := s[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Each of the four terms sets the high bit of the bytes that it finds: non-ASCII
		// bytes, control characters, quotes and backslashes. A borrow in a subtraction can
		// also mark a wrong byte, but only after a right one, so the first mark is exact.
		hits := (w | (w - ' '*ones) | ((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones)) & highs
		if hits != 0 {
			return i + bits.TrailingZeros64(hits)/8
		}
	}
	for i < len(s) && plain[s[i]] {
		i++
	}
	return i
}

var plain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// Flaw is what ScanString found wrong with a string.
type Flaw uint8

// The flaws of a string. With RawControl the string is still returned; with the others it
// is not.
const (
	NoFlaw Flaw = iota
	RawControl
	Unclosed
	BadEscape
	BadUnicode
)

// ScanString reads the string whose content starts at s[start], and is plain up
// to s[i]. It returns it with the index after its closing quote. A string without
// escapes is a substring of s; one with escapes is built at the end of arena.
func ScanString(s string, start, i int, arena *strings.Builder) (text string, end int, flaw Flaw) {
	mark := -1 // where the string starts in arena, once it has had an escape
	for ; i < len(s); i = SkipPlain(s, i) {
		switch c := s[i]; {
		case c == '"' && mark < 0:
			return s[start:i], i + 1, flaw
		case c == '"':
			arena.WriteString(s[start:i])
			return arena.String()[mark:], i + 1, flaw
		case c == '\\':
			if mark < 0 {
				// Start a new arena if this one is nearly full. Growing it would copy the
				// strings already returned, which keep the old memory alive anyway.
				if likely := min(i-start+96, len(s)-start); arena.Cap()-arena.Len() < likely {
					arena.Reset()
					arena.Grow(max(likely, min((len(s)-start)/8, 4096)))
				}
				mark = arena.Len()
			}
			r, size, bad := unescape(s[i:])
			if bad != NoFlaw {
				return "", i, bad
			}
			arena.WriteString(s[start:i])
			arena.WriteRune(r)
			i += size
			start = i
		case c < ' ':
			flaw = RawControl
			i++
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if r == utf8.RuneError && size == 1 {
				return "", i, BadUnicode
			}
			i += size
		}
	}
	return "", i, Unclosed
}

func unescape(s string) (r rune, size int, flaw Flaw) {
	if len(s) < 2 {
		return 0, 0, Unclosed
	}
	switch c := s[1]; c {
	case '"', '\\', '/':
		return rune(c), 2, NoFlaw
	case 'n':
		return '\n', 2, NoFlaw
	case 't':
		return '\t', 2, NoFlaw
	case 'r':
		return '\r', 2, NoFlaw
	case 'b':
		return '\b', 2, NoFlaw
	case 'f':
		return '\f', 2, NoFlaw
	}
	r, ok := codeUnit(s)
	if !ok {
		return 0, 0, BadEscape
	}
	if !utf16.IsSurrogate(r) {
		return r, 6, NoFlaw
	}
	low, _ := codeUnit(s[6:])
	r = utf16.DecodeRune(r, low)
	if r == utf8.RuneError {
		return 0, 0, BadUnicode
	}
	return r, 12, NoFlaw
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
