package codec

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
)

// Time reads an RFC 3339 time.
func Time(r *Reader, v *time.Time) {
	s, ok := r.string()
	if !ok {
		return
	}
	if r.reject != nil {
		s = strings.ToUpper(s) // RFC 3339 allows "t" and "z"; package time does not
	}
	t, err := time.Parse(time.RFC3339, s)
	// Package time also takes a one-digit hour, a decimal comma and offsets
	// such as +24:60, which the schema's format does not.
	if err != nil || s[13] != ':' || s[19] == ',' ||
		s[len(s)-1] != 'Z' && (s[len(s)-5:len(s)-3] > "23" || s[len(s)-2:] > "59") {
		r.refuse(`a time such as "2026-01-31T09:30:00Z"`, nil)
	}
	*v = t
}

// Duration reads a duration such as "90s".
func Duration(r *Reader, v *time.Duration) {
	s, ok := r.string()
	r.rounded = false
	var err error
	*v, err = time.ParseDuration(s)
	if ok && err != nil {
		r.refuse(`a duration with a unit (ms, s, m or h), such as "90s" or "1h30m"`, nil)
	}
}

// Bytes reads base64.
func Bytes[T ~[]byte](r *Reader, v *T) {
	s, ok := r.string()
	var err error
	*v, err = base64.StdEncoding.DecodeString(s)
	if ok && err != nil {
		r.refuse("base64 with padding", nil)
	}
}

// Raw reads any value as compact JSON.
func Raw(r *Reader, v *json.RawMessage) { *v = r.tree().Append(nil) }

// Any reads any value. A number becomes a [json.Number], so that none is rounded.
func Any(r *Reader) any { return r.tree().Any() }

// Text reads a string through a type's own unmarshaler, and returns the string.
func Text(r *Reader, v encoding.TextUnmarshaler) string {
	s, ok := r.string()
	if ok {
		TextKey(r, s, v)
	}
	return s
}

// TextKey reads a map's key through a type's own unmarshaler.
func TextKey(r *Reader, key string, v encoding.TextUnmarshaler) {
	if r.gaveUp {
		return
	}
	if err := v.UnmarshalText([]byte(key)); err != nil {
		r.refuse("a valid value", err)
	}
}

// JSON reads any value through a type's own unmarshaler. Only the careful path
// can check the schema that such a type states, so outside a review it gives up.
func JSON(r *Reader, v json.Unmarshaler) {
	r.GiveUp()
	if r.gaveUp {
		return
	}
	if tree := r.tree(); tree != nil {
		if err := v.UnmarshalJSON(tree.Append(nil)); err != nil {
			r.refuse("a valid value", err)
		}
	}
}

// The functions below infer their types, so that generated code can fill a
// value whose type it has no way to name.

// New points *p at a new value unless it has one, and returns it.
func New[P ~*T, T any](p *P) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// MakeSlice sets *s to an empty slice.
func MakeSlice[S ~[]E, E any](s *S) { *s = S{} }

// Append adds a zero item to *s and returns it.
func Append[S ~[]E, E any](r *Reader, s *S) *E {
	n := len(*s)
	if n == cap(*s) {
		grown := make(S, n, r.capacityAfter(n))
		copy(grown, *s)
		*s = grown
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

// capacityAfter guesses the size of an array of which n items have been read. It assumes
// that the array fills the rest of the text, as a long one usually does, so that the slice
// is copied fewer times.
func (r *Reader) capacityAfter(n int) int {
	guess := float64(n) * float64(len(r.text)) / float64(r.pos+1) * 1.05
	return max(4, n+n/2, int(min(guess, float64(8*n))))
}

// MakeMap sets *m to an empty map.
func MakeMap[M ~map[K]V, K comparable, V any](m *M) { *m = M{} }

// Entry returns a zero key and value for m.
func Entry[M ~map[K]V, K comparable, V any](M) (key K, value V) { return key, value }

// StringKey sets a map's key from its text.
func StringKey[K ~string](text string, key *K) { *key = K(text) }

// Put adds an entry to m, and refuses a key that is there already.
func Put[M ~map[K]V, K comparable, V any](r *Reader, m M, key K, value V) {
	if _, taken := m[key]; taken {
		r.refuse("a key that no other key of the object equals", nil)
	}
	m[key] = value
}
