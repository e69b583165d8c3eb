package codec

import (
	"cmp"
	"fmt"
	"regexp"
	"sync"
	"unicode/utf8"

	"github.com/helve/helve/internal/jsonschema"
)

// Min refuses the number just read if it is below bound.
func Min[T cmp.Ordered](r *Reader, v, bound T) {
	if v <= bound {
		atBound(r, v, bound, "at least ")
	}
}

// Max refuses the number just read if it is above bound.
func Max[T cmp.Ordered](r *Reader, v, bound T) {
	if v >= bound {
		atBound(r, v, bound, "at most ")
	}
}

func atBound[T cmp.Ordered](r *Reader, v, bound T, relation string) {
	// A value equal to its bound is allowed, unless it is a rounded float: its literal may
	// lie beyond the bound, which only the careful path can tell.
	r.Check(v == bound && !r.rounded)
	if v != bound && !r.gaveUp {
		r.refuse(relation+fmt.Sprint(bound), nil)
	}
}

// Size refuses the bytes just read unless there are from least to most of them.
func Size(r *Reader, n, least, most int) {
	if n < least {
		r.refuse(fmt.Sprintf("at least %d bytes", least), nil)
	} else if n > most {
		r.refuse(fmt.Sprintf("at most %d bytes", most), nil)
	}
}

// MinLength gives up if s has fewer than n characters.
func MinLength[T ~string](r *Reader, s T, n int) {
	if len(s) < n*utf8.UTFMax {
		r.Check(utf8.RuneCountInString(string(s)) >= n)
	}
}

// MaxLength gives up if s has more than n characters.
func MaxLength[T ~string](r *Reader, s T, n int) {
	if len(s) > n {
		r.Check(utf8.RuneCountInString(string(s)) <= n)
	}
}

// Format gives up unless s has the named format.
func Format[T ~string](r *Reader, s T, name string) { r.Check(jsonschema.HasFormat(name, string(s))) }

// Pattern is a regular expression that is compiled on first use.
type Pattern func() *regexp.Regexp

// NewPattern returns the pattern for a valid expression.
func NewPattern(expr string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Match gives up unless s matches p.
func Match[T ~string](r *Reader, s T, p Pattern) { r.Check(p().MatchString(string(s))) }
