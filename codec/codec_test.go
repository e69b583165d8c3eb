package codec_test

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/testkit/expect"
)

// agree checks that whatever read accepts, encoding/json reads as the same value.
func agree[T any](t *testing.T, text string, read func(*codec.Reader, *T)) bool {
	t.Helper()
	var got, want T
	if !codec.Decode(text, 64, &got, read) {
		return false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&want); err != nil || !json.Valid([]byte(text)) {
		t.Fatalf("%q was read as a %T, which encoding/json refuses: %v", text, got, err)
	}
	expect.Equal(t, got, want)
	return true
}

func readAny(r *codec.Reader, v *any) { *v = codec.Any(r) }

func readLists(r *codec.Reader, v *map[string][]int) {
	codec.MakeMap(v)
	for more := r.Object(); more; more = r.NextField() {
		key, list := r.Key(), []int{}
		for more := r.Array(); more; more = r.NextItem() {
			codec.Int(r, codec.Append(r, &list))
		}
		codec.Put(r, *v, key, list)
	}
}

func FuzzReaderAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`-128`, `18446744073709551615`, `-9223372036854775808`, `1e-7`, `01`, `1.`, ` true `, `"2027-01-15T09:30:00.5+02:00"`, `"AQID"`,
		`"a\u00e9\ud83d\ude00\n\/ plain text of some length"`, `"\ud800"`, "\"\xff\"", `{"a":[1, 2],"b":[]}`, `{"a":[1,]}`, `[{"a":null},"x"]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		agree(t, text, codec.String[string])
		agree(t, text, codec.Bool[bool])
		agree(t, text, codec.Int[int8])
		agree(t, text, codec.Int[int64])
		agree(t, text, codec.Uint[uint16])
		agree(t, text, codec.Uint[uint64])
		agree(t, text, codec.Float32[float32])
		agree(t, text, codec.Float64[float64])
		agree(t, text, codec.Time)
		agree(t, text, codec.Bytes[[]byte])
		agree(t, text, readLists)
		agree(t, text, readAny)
	})
}

func FuzzWriterAgreesWithEncodingJSON(f *testing.F) {
	f.Add("plain text, then \"é\"\x00\n<\u2028>", 1e21)
	f.Add("\xff", 1e-7)
	f.Fuzz(func(t *testing.T, s string, n float64) {
		text, err := codec.Encode(&s, func(w *codec.Writer, s *string) {
			w.Byte('{')
			w.Key(*s)
			w.Float(n, 64)
			w.Byte('}')
		})
		if math.IsNaN(n) || math.IsInf(n, 0) {
			expect.Error(t, err, "not a JSON number")
			return
		}
		var got map[string]float64
		expect.OK(t, json.Unmarshal([]byte(text), &got))
		expect.Equal(t, got, map[string]float64{string(bytes.Runes([]byte(s))): n})
		expect.Equal(t, utf8.ValidString(text), true)
		expect.Equal(t, agree(t, text, readAny), true)
	})
}

func TestShortDecimalsAreWrittenAsEncodingJSONDoes(t *testing.T) {
	for n := range 30_000 {
		for _, v := range []float64{float64(n) / 1000, float64(n) * 0.01, 1e12 - float64(n)/100} {
			expect.Equal(t, expect.Must(codec.Encode(&v, func(w *codec.Writer, v *float64) { w.Float(*v, 64) })), expect.Text(v))
		}
	}
}

func TestCleanTextTakesTheFastPath(t *testing.T) {
	expect.Equal(t, []bool{
		agree(t, `-128`, codec.Int[int8]), agree(t, `18446744073709551615`, codec.Uint[uint64]), agree(t, `-9223372036854775808`, codec.Int[int64]),
		agree(t, `"é\ud83d\ude00\t"`, codec.String[string]), agree(t, " {\r\n\"a\" : [ 1 , 2 ] } ", readLists), agree(t, `"2027-01-15T09:30:00Z"`, codec.Time),
	}, []bool{true, true, true, true, true, true})
}

func TestSurprisesAreLeftToTheCarefulPath(t *testing.T) {
	expect.Equal(t, []bool{
		agree(t, `128`, codec.Int[int8]), agree(t, `1.0`, codec.Int[int]), agree(t, `null`, codec.String[string]), agree(t, `1 2`, codec.Int[int]),
		agree(t, `{"a":[],"a":[]}`, readLists), agree(t, `"\ud800"`, codec.String[string]), agree(t, `"2027-01-15T9:30:00Z"`, codec.Time),
		codec.Decode(`"90"`, 1, new(time.Duration), codec.Duration),
	}, make([]bool, 8))
}
