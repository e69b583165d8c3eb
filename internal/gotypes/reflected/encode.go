package reflected

import (
	"encoding"
	"encoding/json"
	"net/url"
	"reflect"
	"strconv"
	"time"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/gotypes/shape"
)

// Encoder returns an encoder for codec.Encode.
func Encoder[T any](t *shape.Type) func(*codec.Writer, *T) {
	return func(w *codec.Writer, v *T) { encode(w, t, false, reflect.ValueOf(v).Elem()) }
}

// encode writes v, which is addressable so that pointer methods can be called.
func encode(w *codec.Writer, t *shape.Type, quoted bool, v reflect.Value) {
	if t.Recursive {
		if !w.Enter() {
			return
		}
		defer w.Leave()
	}
	switch {
	case t.Kind == shape.Pointer && v.IsNil():
		w.Null()
	case t.Kind == shape.Pointer:
		encode(w, t.Elem, quoted, v.Elem())
	case t.Kind == shape.Struct:
		encodeStruct(w, t, v)
	case t.Kind == shape.Map:
		encodeMap(w, t, v)
	case t.Kind == shape.Slice, t.Kind == shape.Array:
		w.Byte('[')
		for i := range v.Len() {
			w.Comma()
			encode(w, t.Elem, false, v.Index(i))
		}
		w.Byte(']')
	case quoted && t.Kind == shape.String:
		w.QuotedString(v.String())
	case quoted:
		w.Byte('"')
		encodeLeaf(w, t, v)
		w.Byte('"')
	default:
		encodeLeaf(w, t, v)
	}
}

func encodeLeaf(w *codec.Writer, t *shape.Type, v reflect.Value) {
	switch t.Kind {
	case shape.Bool:
		w.Bool(v.Bool())
	case shape.Int:
		w.Int(v.Int())
	case shape.Uint:
		w.Uint(v.Uint())
	case shape.Float:
		w.Float(v.Float(), t.Bits)
	case shape.String:
		w.String(v.String())
	case shape.Number:
		w.Number(json.Number(v.String()))
	case shape.Time:
		w.Time(*pointer[*time.Time](v))
	case shape.Duration:
		w.Duration(time.Duration(v.Int()))
	case shape.Bytes:
		w.Bytes(v.Bytes())
	case shape.URL:
		w.String(pointer[*url.URL](v).String())
	case shape.RowsAffected:
		w.RowsAffected(v.Interface())
	case shape.Raw:
		w.Raw(v.Bytes())
	case shape.Any:
		w.Any(v.Interface())
	case shape.Text:
		w.Text(pointer[encoding.TextMarshaler](v))
	case shape.JSON:
		w.JSON(pointer[json.Marshaler](v))
	}
}

func encodeStruct(w *codec.Writer, t *shape.Type, v reflect.Value) {
	w.Byte('{')
	for _, f := range t.Fields {
		field, present := encodedField(f, v)
		if !present {
			continue
		}
		w.Key(f.Name)
		encode(w, f.Type, f.Rules.Quoted, field)
	}
	w.Byte('}')
}

// encodedField returns a field of the struct v, and whether it is in v's JSON.
func encodedField(f *shape.Field, v reflect.Value) (field reflect.Value, present bool) {
	var index []int
	for _, step := range f.Path {
		index = append(index, step.Index)
	}
	field, err := v.FieldByIndexErr(index) // fails at a nil embedded pointer
	omitted := err != nil || f.OmitEmpty && isEmpty(field) || f.OmitZero && isZero(f.Type, field)
	return field, !omitted
}

func isEmpty(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map, reflect.Array:
		return v.Len() == 0
	case reflect.Struct:
		return false
	}
	return v.IsZero()
}

func isZero(t *shape.Type, v reflect.Value) bool {
	switch {
	case t.Kind == shape.Pointer && t.Elem.Go.Has(shape.IsZero):
		return v.IsNil() || v.Interface().(zeroer).IsZero()
	case t.Go.Has(shape.IsZero):
		return pointer[zeroer](v).IsZero()
	}
	return v.IsZero()
}

func encodeMap(w *codec.Writer, t *shape.Type, v reflect.Value) {
	entries := make(map[string]reflect.Value, v.Len())
	for key, value := range v.Seq2() {
		var text string
		switch t.Key.Kind {
		case shape.Text:
			text = w.TextKey(pointer[encoding.TextMarshaler](addressable(key)))
		case shape.Int:
			text = strconv.FormatInt(key.Int(), 10)
		case shape.Uint:
			text = strconv.FormatUint(key.Uint(), 10)
		default:
			text = key.String()
		}
		entries[text] = addressable(value)
	}
	w.Byte('{')
	for _, m := range codec.Members(entries) {
		w.Key(m.Key)
		encode(w, t.Elem, false, m.Value)
	}
	w.Byte('}')
}

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
