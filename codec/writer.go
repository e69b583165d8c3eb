package codec

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/helve/helve/internal/jsontree"
)

// Writer writes one JSON text. It keeps the first error for [Encode] to return.
type Writer struct {
	buf   []byte
	depth int
	err   error
}

var writers = sync.Pool{New: func() any { return new(Writer) }}

// maxPooled keeps one huge result from pinning its buffer.
const maxPooled = 1 << 20

// Encode returns v as JSON, written by a generated encoder.
func Encode[T any](v *T, encode func(*Writer, *T)) (string, error) {
	w := writers.Get().(*Writer)
	encode(w, v)
	text, err := string(w.buf), w.err
	if cap(w.buf) <= maxPooled {
		w.buf = w.buf[:0]
		w.depth = 0
		w.err = nil
		writers.Put(w)
	}
	return text, err
}

// Marshal is Encode for a result that a converter hands on.
func Marshal[T any](v *T, encode func(*Writer, *T)) (json.RawMessage, error) {
	text, err := Encode(v, encode)
	return json.RawMessage(text), err
}

func (w *Writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Enter starts a value of a recursive type, and reports whether to go on. It limits the
// depth, because data that points at itself would never end.
func (w *Writer) Enter() bool {
	w.depth++
	if w.depth > jsontree.DefaultDepth/4 {
		w.fail(errors.New("the value is nested too deeply, or contains itself"))
	}
	return w.err == nil
}

// Leave ends what Enter started.
func (w *Writer) Leave() { w.depth-- }

// Byte writes a bracket.
func (w *Writer) Byte(c byte) { w.buf = append(w.buf, c) }

// Comma separates a field or item from the one before it, if there is one.
func (w *Writer) Comma() {
	if last := w.buf[len(w.buf)-1]; last != '{' && last != '[' {
		w.buf = append(w.buf, ',')
	}
}

// Field starts a field, given its quoted key and the colon.
func (w *Writer) Field(key string) {
	w.Comma()
	w.buf = append(w.buf, key...)
}

// Null writes null.
func (w *Writer) Null() { w.buf = append(w.buf, "null"...) }

// Bool writes true or false.
func (w *Writer) Bool(v bool) { w.buf = strconv.AppendBool(w.buf, v) }

// Int writes an integer.
func (w *Writer) Int(v int64) { w.buf = strconv.AppendInt(w.buf, v, 10) }

// Uint writes an integer.
func (w *Writer) Uint(v uint64) { w.buf = strconv.AppendUint(w.buf, v, 10) }

// Float writes a float of 32 or 64 bits.
func (w *Writer) Float(v float64, bits int) {
	// A value with at most two decimals, such as a price, is written directly. That is
	// faster than the search for the shortest form that strconv makes.
	hundredths := int64(v*100 + 0.5)
	if bits == 64 && v > 0 && v < 1e12 && float64(hundredths)/100 == v {
		const digits = "0123456789"
		w.Int(hundredths / 100)
		tenths := hundredths % 100 / 10
		last := hundredths % 10
		if last > 0 {
			w.buf = append(w.buf, '.', digits[tenths], digits[last])
		} else if tenths > 0 {
			w.buf = append(w.buf, '.', digits[tenths])
		}
		return
	}
	if math.IsNaN(v) || math.IsInf(v, 0) {
		w.fail(fmt.Errorf("%v is not a JSON number", v))
	}
	format := byte('f')
	if size := math.Abs(v); (size != 0 && size < 1e-6) || size >= 1e21 {
		format = 'e'
	}
	w.buf = strconv.AppendFloat(w.buf, v, format, -1, bits)
}

// Number writes a number's literal, and 0 for an empty one.
func (w *Writer) Number(v json.Number) { w.marshal(v) }

// String writes a string.
func (w *Writer) String(v string) { w.buf = jsontree.AppendString(w.buf, v) }

// QuotedString writes a string inside a string, for a field tagged ",string".
func (w *Writer) QuotedString(v string) { w.String(jsontree.Quote(v)) }

// Bytes writes base64.
func (w *Writer) Bytes(v []byte) {
	w.buf = append(base64.StdEncoding.AppendEncode(append(w.buf, '"'), v), '"')
}

// Time writes an RFC 3339 time.
func (w *Writer) Time(v time.Time) {
	buf, err := v.AppendText(append(w.buf, '"'))
	if err != nil {
		w.fail(err)
		return
	}
	w.buf = append(buf, '"')
}

// Duration writes a duration in a form such as "1m30s".
func (w *Writer) Duration(v time.Duration) { w.String(v.String()) }

// Text writes a value as a string through its own marshaler.
func (w *Writer) Text(v encoding.TextMarshaler) { w.String(w.TextKey(v)) }

// TextKey returns a map's key through its own marshaler.
func (w *Writer) TextKey(v encoding.TextMarshaler) string {
	text, err := v.MarshalText()
	w.fail(err)
	return string(text)
}

// JSON writes a value through its own marshaler.
func (w *Writer) JSON(v json.Marshaler) {
	data, err := v.MarshalJSON()
	w.fail(err)
	w.Raw(data)
}

// Raw writes JSON text, compacted, and null for an empty one.
func (w *Writer) Raw(v json.RawMessage) {
	if len(v) == 0 {
		w.Null()
		return
	}
	buf := bytes.NewBuffer(w.buf)
	w.fail(json.Compact(buf, bytes.ToValidUTF8(v, []byte("\uFFFD"))))
	w.buf = buf.Bytes()
}

// Any writes a value whose type is known only at run time, as encoding/json does.
func (w *Writer) Any(v any) {
	if s, ok := v.(string); ok {
		w.String(s)
	} else {
		w.marshal(v)
	}
}

func (w *Writer) marshal(v any) {
	buf := bytes.NewBuffer(w.buf)
	encoder := json.NewEncoder(buf)
	encoder.SetEscapeHTML(false)
	w.fail(encoder.Encode(v))
	w.buf = bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// Member is an entry of a map with its key as text.
type Member[V any] struct {
	Key   string
	Value V
}

// Members returns the entries of a map with string keys, sorted.
func Members[M ~map[K]V, K ~string, V any](m M) []Member[V] {
	return members(m, func(k K) string { return string(k) })
}

// IntMembers returns the entries of a map with integer keys, sorted as text.
func IntMembers[M ~map[K]V, K signed | unsigned, V any](m M) []Member[V] {
	return members(m, func(k K) string {
		if k < 0 {
			return strconv.FormatInt(int64(k), 10)
		}
		return strconv.FormatUint(uint64(k), 10)
	})
}

// TextMembers returns the entries of a map whose keys marshal as text, sorted.
func TextMembers[M ~map[K]V, K comparable, V any, P interface {
	*K
	encoding.TextMarshaler
}](w *Writer, m M) []Member[V] {
	return members(m, func(k K) string { return w.TextKey(P(&k)) })
}

func members[M ~map[K]V, K comparable, V any](m M, text func(K) string) []Member[V] {
	sorted := make([]Member[V], 0, len(m))
	for k, v := range m {
		sorted = append(sorted, Member[V]{text(k), v})
	}
	slices.SortFunc(sorted, func(a, b Member[V]) int { return strings.Compare(a.Key, b.Key) })
	return sorted
}

// Key starts a field whose key is known only at run time.
func (w *Writer) Key(key string) {
	w.Comma()
	w.String(key)
	w.Byte(':')
}

// IsZero reports whether v is its type's zero value, for "omitzero".
func IsZero[T comparable](v T) bool {
	var zero T
	return v == zero
}

// IsZeroValue is IsZero for a struct or array that == cannot compare. It uses
// reflection, since such a type may have fields that generated code cannot see.
func IsZeroValue[T any](v *T) bool { return reflect.ValueOf(v).Elem().IsZero() }
