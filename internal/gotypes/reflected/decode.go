package reflected

import (
	"cmp"
	"encoding"
	"encoding/json"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/gotypes/shape"
)

// Decoder returns a decoder for codec.Review. It has no fast path, so it checks
// only what a schema cannot express.
func Decoder[T any](t *shape.Type) func(*codec.Reader, *T) {
	return func(r *codec.Reader, v *T) {
		r.GiveUp()
		decode(r, t, shape.Rules{}, reflect.ValueOf(v).Elem())
	}
}

func pointer[T any](v reflect.Value) T { return v.Addr().Interface().(T) }

func decode(r *codec.Reader, t *shape.Type, rules shape.Rules, v reflect.Value) {
	switch t.Kind {
	case shape.Pointer:
		if !r.Null() {
			v.Set(reflect.New(v.Type().Elem()))
			decode(r, t.Elem, rules, v.Elem())
		}
	case shape.Struct:
		decodeStruct(r, t, v)
	case shape.Slice, shape.Array:
		decodeItems(r, t, rules, v)
	case shape.Map:
		decodeMap(r, t, rules, v)
	case shape.Time:
		codec.Time(r, pointer[*time.Time](v))
	case shape.Duration:
		codec.Duration(r, pointer[*time.Duration](v))
		bound(r, time.Duration(v.Int()), rules, func(s string) (time.Duration, error) { return time.ParseDuration(s + "ns") })
	case shape.Bytes:
		var data []byte
		codec.Bytes(r, &data)
		v.SetBytes(data)
		least, _ := strconv.Atoi(rules.Min)
		most, _ := strconv.Atoi(cmp.Or(rules.Max, strconv.Itoa(math.MaxInt32)))
		codec.Size(r, len(data), least, most)
	case shape.URL:
		codec.URL(r, pointer[*url.URL](v))
	case shape.Raw:
		codec.Raw(r, pointer[*json.RawMessage](v))
	case shape.Any:
		if value := codec.Any(r); value != nil {
			v.Set(reflect.ValueOf(value))
		}
	case shape.Text:
		codec.Text(r, pointer[encoding.TextUnmarshaler](v))
	case shape.JSON:
		codec.JSON(r, pointer[json.Unmarshaler](v))
	default:
		if !rules.Quoted {
			decodeScalar(r, v)
			return
		}
		codec.Quoted(r, new(v), decodeScalarAt)
		switch t.Kind {
		case shape.Int:
			bound(r, v.Int(), rules, func(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) })
		case shape.Uint:
			bound(r, v.Uint(), rules, func(s string) (uint64, error) { return strconv.ParseUint(s, 10, 64) })
		case shape.Float:
			bound(r, v.Float(), rules, func(s string) (float64, error) { return strconv.ParseFloat(s, t.Bits) })
		}
	}
}

// bound applies the bounds that are set: an empty one does not parse.
func bound[T cmp.Ordered](r *codec.Reader, v T, rules shape.Rules, parse func(string) (T, error)) {
	if least, err := parse(rules.Min); err == nil {
		codec.Min(r, v, least)
	}
	if most, err := parse(rules.Max); err == nil {
		codec.Max(r, v, most)
	}
}

var scalarDecoders = map[reflect.Kind]func(*codec.Reader, reflect.Value){
	reflect.Bool: via(codec.Bool[bool]), reflect.String: via(codec.String[string]),
	reflect.Int: via(codec.Int[int]), reflect.Uint: via(codec.Uint[uint]), reflect.Uintptr: via(codec.Uint[uintptr]),
	reflect.Int8: via(codec.Int[int8]), reflect.Uint8: via(codec.Uint[uint8]),
	reflect.Int16: via(codec.Int[int16]), reflect.Uint16: via(codec.Uint[uint16]),
	reflect.Int32: via(codec.Int[int32]), reflect.Uint32: via(codec.Uint[uint32]),
	reflect.Int64: via(codec.Int[int64]), reflect.Uint64: via(codec.Uint[uint64]),
	reflect.Float32: via(codec.Float32[float32]), reflect.Float64: via(codec.Float64[float64]),
}

// via adapts a reader of T to values of T, and of the types defined from it.
func via[T any](read func(*codec.Reader, *T)) func(*codec.Reader, reflect.Value) {
	return func(r *codec.Reader, v reflect.Value) {
		target, exact := v.Addr().Interface().(*T)
		if !exact {
			target = v.Addr().Convert(reflect.TypeFor[*T]()).Interface().(*T)
		}
		read(r, target)
	}
}

// decodeScalarAt is decodeScalar in the form that package codec calls.
func decodeScalarAt(r *codec.Reader, v *reflect.Value) { decodeScalar(r, *v) }

func decodeScalar(r *codec.Reader, v reflect.Value) {
	if number, ok := v.Addr().Interface().(*json.Number); ok {
		codec.Number(r, number)
	} else {
		scalarDecoders[v.Kind()](r, v)
	}
}

func decodeStruct(r *codec.Reader, t *shape.Type, v reflect.Value) {
	for more := r.Object(); more; more = r.NextField() {
		key := r.Key()
		i := slices.IndexFunc(t.Fields, func(f *shape.Field) bool { return f.Name == key })
		if i < 0 {
			r.Unknown()
			continue
		}
		field := v
		for _, step := range t.Fields[i].Path {
			if field.Kind() == reflect.Pointer {
				if field.IsNil() {
					field.Set(reflect.New(field.Type().Elem()))
				}
				field = field.Elem()
			}
			field = field.Field(step.Index)
		}
		decode(r, t.Fields[i].Type, t.Fields[i].Rules, field)
	}
}

func decodeItems(r *codec.Reader, t *shape.Type, rules shape.Rules, v reflect.Value) {
	if t.Kind == shape.Slice {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
	for i, more := 0, r.Array(); more; i, more = i+1, r.NextItem() {
		if t.Kind == shape.Slice {
			v.Grow(1)
			v.SetLen(i + 1)
		}
		if i < v.Len() {
			decode(r, t.Elem, rules.Item(), v.Index(i))
		} else {
			r.Unknown()
		}
	}
}

func decodeMap(r *codec.Reader, t *shape.Type, rules shape.Rules, v reflect.Value) {
	v.Set(reflect.MakeMap(v.Type()))
	seen := map[any]bool{}
	for more := r.Object(); more; more = r.NextField() {
		text := r.Key()
		key := reflect.New(v.Type().Key()).Elem()
		value := reflect.New(v.Type().Elem()).Elem()
		decode(r, t.Elem, rules.Item(), value)
		switch t.Key.Kind {
		case shape.String:
			key.SetString(text)
		case shape.Text:
			codec.TextKey(r, text, pointer[encoding.TextUnmarshaler](key))
		default:
			codec.Within(r, text, &key, decodeScalarAt)
		}
		codec.Put(r, seen, key.Interface(), true)
		v.SetMapIndex(key, value)
	}
}
