package jsontree

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.Append(nil)) }

// MarshalJSON returns v as compact JSON.
func (v *Value) MarshalJSON() ([]byte, error) { return v.Append(nil), nil }

// Append appends v to dst as compact JSON.
func (v *Value) Append(dst []byte) []byte {
	switch {
	case v.Is(Bool), v.Is(Number):
		return append(dst, v.Text...)
	case v.Is(String):
		return AppendString(dst, v.Text)
	case v.Is(Array):
		dst = append(dst, '[')
		for i, item := range v.Items {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.Append(dst)
		}
		return append(dst, ']')
	case v.Is(Object):
		dst = append(dst, '{')
		for i, m := range v.Members {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = m.Value.Append(append(AppendString(dst, m.Key), ':'))
		}
		return append(dst, '}')
	}
	return append(dst, "null"...)
}

// AppendSorted is Append with the keys of each object in order. Unlike Sorted, it copies no value.
func (v *Value) AppendSorted(dst []byte) []byte {
	switch {
	case v.Is(Array):
		dst = append(dst, '[')
		for i, item := range v.Items {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = item.AppendSorted(dst)
		}
		return append(dst, ']')
	case v.Is(Object):
		dst = append(dst, '{')
		for i, m := range slices.SortedStableFunc(slices.Values(v.Members), compareKeys) {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = AppendString(dst, m.Key)
			dst = m.Value.AppendSorted(append(dst, ':'))
		}
		return append(dst, '}')
	}
	return v.Append(dst)
}

func compareKeys(a, b Member) int { return strings.Compare(a.Key, b.Key) }

// Quote returns s as a JSON string.
func Quote(s string) string { return string(AppendString(nil, s)) }

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD. HTML
// characters are not escaped, since escapes cost a model tokens.
func AppendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := SkipPlain(s, 0); i < len(s); i = SkipPlain(s, i) {
		c := s[i]
		if c >= utf8.RuneSelf {
			if r, size := utf8.DecodeRuneInString(s[i:]); r != utf8.RuneError || size > 1 {
				i += size
				continue
			}
		}
		dst = appendEscape(append(dst, s[start:i]...), c)
		i++
		start = i
	}
	return append(append(dst, s[start:]...), '"')
}

func appendEscape(dst []byte, c byte) []byte {
	const hex = "0123456789abcdef"
	switch {
	case c == '"', c == '\\':
		return append(dst, '\\', c)
	case c == '\n':
		return append(dst, '\\', 'n')
	case c == '\r':
		return append(dst, '\\', 'r')
	case c == '\t':
		return append(dst, '\\', 't')
	case c < ' ':
		return append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
	}
	return utf8.AppendRune(dst, utf8.RuneError)
}
