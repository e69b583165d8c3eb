package codec

import (
	"errors"
	"net/url"
)

// This file reads and writes the types that have no JSON form by encoding/json's rules.

// URL reads a URL from a string.
func URL(r *Reader, v *url.URL) {
	s, ok := r.string()
	if ok && v.UnmarshalBinary([]byte(s)) != nil {
		r.refuse("a URL", nil)
	}
}

// Through reads any value through another package's decoder, such as protojson's. Only the
// careful path can check the schema of such a value, so outside a review it gives up.
func Through(r *Reader, unmarshal func([]byte) error) { JSON(r, unmarshaler(unmarshal)) }

type unmarshaler func([]byte) error

func (u unmarshaler) UnmarshalJSON(data []byte) error { return u(data) }

// Through writes what another package's encoder has returned.
func (w *Writer) Through(data []byte, err error) {
	w.fail(err)
	w.Raw(data)
}

// Tag returns the text of one member of the object that comes next, and reads nothing.
func (r *Reader) Tag(key string) string {
	ahead := Reader{text: r.text, pos: r.pos, depthLeft: r.depthLeft}
	for more := ahead.Object(); more; more = ahead.NextField() {
		if ahead.Key() == key {
			tag, _ := ahead.string()
			return tag
		}
		ahead.tree()
	}
	return ""
}

// SkipTag reads the member that Tag has looked at.
func (r *Reader) SkipTag() { r.string() }

// UnknownTag refuses an object whose tag names no type of its choice.
func (r *Reader) UnknownTag() { r.mismatch("an object with a known tag") }

// UnknownType fails, for a value in an interface whose choice does not list its type.
func (w *Writer) UnknownType() {
	w.fail(errors.New("an interface holds a type that its //helve:choice does not list"))
	w.Null()
}

// RowsAffected writes how many rows an SQL statement changed, given a sql.Result or pgx's
// CommandTag. It writes {} if the driver cannot tell.
func (w *Writer) RowsAffected(result any) {
	count, isKnown := int64(0), false
	switch result := result.(type) {
	case interface{ RowsAffected() int64 }:
		count, isKnown = result.RowsAffected(), true
	case interface{ RowsAffected() (int64, error) }:
		n, err := result.RowsAffected()
		count, isKnown = n, err == nil
	}
	w.Byte('{')
	if isKnown {
		w.Key("rowsAffected")
		w.Int(count)
	}
	w.Byte('}')
}
