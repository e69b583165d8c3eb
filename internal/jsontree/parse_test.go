package jsontree_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func FuzzParseAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"b":[1.50,-0,1e2],"a":{"":null}}`, `["\u00e9\"",true,]`, `{"a":1,"a":2}`, `1e9999`, `"\ud800"`, `[[[`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := jsontree.Parse(text)
		if flaw, failed := errors.AsType[*jsontree.Error](err); failed {
			// These are valid for encoding/json, which would lose something in reading them.
			stricter := flaw.Limit || strings.Contains(flaw.Reason, "twice") || strings.Contains(flaw.Reason, "Unicode")
			if json.Valid([]byte(text)) && !stricter {
				t.Fatalf("%q is valid: %v", text, err)
			}
			return
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		expect.OK(t, decoder.Decode(&want))
		expect.Equal(t, json.Valid([]byte(text)), true)
		expect.Equal(t, v.Any(), want)

		compact := v.String()
		expect.Equal(t, jsontree.MustParse(compact), v)
		v.Locate(func(path []string, end int) {
			if inner := v.At(jsontree.SplitPointer(jsontree.Pointer(path...))...); !strings.HasSuffix(compact[:end], inner.String()) {
				t.Errorf("%q does not end at %d in %s", path, end, compact)
			}
		})
	})
}
