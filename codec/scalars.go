package codec

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

type (
	signed interface {
		~int | ~int8 | ~int16 | ~int32 | ~int64
	}
	unsigned interface {
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
	}
)

// String reads a string.
func String[T ~string](r *Reader, v *T) {
	s, _ := r.string()
	*v = T(s)
}

// Bool reads true or false.
func Bool[T ~bool](r *Reader, v *T) {
	isTrue := r.literal("true")
	*v = T(isTrue)
	if !isTrue && !r.literal("false") {
		r.mismatch("true or false")
	}
}

// Int reads an integer that fits T.
func Int[T signed](r *Reader, v *T) {
	magnitude, negative, ok := r.integer()
	n := int64(magnitude) //nolint:gosec // a wrapped value has the wrong sign, which is checked
	if negative {
		n = -n
	}
	*v = T(n)
	wrapped := n != 0 && (n < 0) != negative
	if !ok || int64(*v) != n || wrapped {
		// Find the largest value of T, for the message.
		highest := int64(math.MaxInt64)
		for int64(T(highest)) != highest {
			highest >>= 8
		}
		r.refuseInteger(-highest-1, uint64(highest))
	}
}

// Uint reads an integer that is not negative and fits T.
func Uint[T unsigned](r *Reader, v *T) {
	n, negative, ok := r.integer()
	r.Check(!negative) // give up even at -0, which the schema refuses in a quoted integer
	*v = T(n)
	if !ok || uint64(*v) != n || (negative && n != 0) {
		r.refuseInteger(0, uint64(^T(0)))
	}
}

func (r *Reader) refuseInteger(lowest int64, highest uint64) {
	r.GiveUp()
	if !r.gaveUp {
		r.refuse(fmt.Sprintf("an integer from %d to %d", lowest, highest), nil)
	}
}

// integer reads a value and reports whether it is an integer within 64 bits.
func (r *Reader) integer() (n uint64, negative, ok bool) {
	s := r.text
	r.rounded = false
	negative = r.peek() == '-'
	i := r.pos
	if negative {
		i++
	}
	start := i
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		n = n*10 + uint64(s[i]-'0')
	}
	// The sum is the answer if it cannot have overflowed, has no leading zero, and is
	// not followed by a fraction or an exponent. Anything else is parsed in full below.
	const safeDigits = 19
	digits := i - start
	if digits > 0 && digits <= safeDigits &&
		(s[start] != '0' || digits == 1) &&
		(i == len(s) || (s[i] != '.' && s[i] != 'e' && s[i] != 'E')) {
		r.pos = i
		return n, negative, true
	}
	literal, ok := r.number()
	n, err := strconv.ParseUint(strings.TrimPrefix(literal, "-"), 10, 64)
	return n, negative, ok && err == nil
}

func (r *Reader) number() (string, bool) {
	r.peek()
	start := r.pos
	end, bounded := jsontree.ScanNumber(r.text, start)
	if end == start || !bounded {
		r.mismatch("a number")
		return "", false
	}
	r.pos = end
	return r.text[start:end], true
}

// Float32 reads a number that fits a float32.
func Float32[T ~float32](r *Reader, v *T) { *v = T(r.float(32, 6)) }

// Float64 reads a number that fits a float64.
func Float64[T ~float64](r *Reader, v *T) { *v = T(r.float(64, 15)) }

// float reads a float of the given size. A literal of up to exactDigits digits is never
// rounded onto another such literal; a longer one sets r.rounded.
func (r *Reader) float(bits, exactDigits int) float64 {
	literal, ok := r.number()
	if !ok {
		return 0
	}
	f, err := strconv.ParseFloat(literal, bits)
	if err != nil {
		r.refuse("a number within the range of a "+strconv.Itoa(bits)+"-bit float", nil)
	}
	r.rounded = len(literal) > exactDigits || strings.ContainsAny(literal, "eE")
	return f
}

// Number reads a number and keeps its literal.
func Number(r *Reader, v *json.Number) {
	literal, _ := r.number()
	*v = json.Number(literal)
}

// Quoted reads a value out of a string, for a field tagged ",string".
func Quoted[T any](r *Reader, v *T, read func(*Reader, *T)) {
	if s, ok := r.string(); ok {
		Within(r, s, v, read)
	}
}

// Within reads a value out of s, which is a string or key just read.
func Within[T any](r *Reader, s string, v *T, read func(*Reader, *T)) {
	inner := Reader{text: s}
	read(&inner, v)
	if inner.finished() && s == strings.TrimSpace(s) {
		r.rounded = inner.rounded
		return
	}
	r.GiveUp()
	if r.gaveUp {
		return
	}
	// Read it again in a review, only to learn what was expected.
	expected := "a plain value"
	Review(s, v, read, func(_ int, what string, _ error) { expected = what })
	r.refuse(expected+", written in a string", nil)
}
