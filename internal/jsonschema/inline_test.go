package jsonschema_test

import (
	"fmt"
	"testing"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestAReferenceIsFollowedUnderEveryKeyword(t *testing.T) {
	const shape = `{"properties":{"a":%s},"items":%[1]s,"additionalProperties":%[1]s,"anyOf":[%[1]s],"not":%[1]s,"prefixItems":[%[1]s]%s}`
	expect.JSON(t, jsonschema.Inline(fmt.Appendf(nil, shape, `{"$ref":"#/$defs/n"}`, `,"$defs":{"n":{"minimum":1}}`)), fmt.Sprintf(shape, `{"minimum":1}`, ""))
}

func TestAFragmentNamesAValue(t *testing.T) {
	wide := jsontree.NewObject()
	for i := range 100 {
		wide.Set(fmt.Sprint("k", i), jsontree.NewInt(i))
	}
	document := jsontree.MustParse(`{"a/b":[1,2],"x":{"$anchor":"here"}}`).Set("wide", wide)
	var r jsonschema.Resolver
	for fragment, want := range map[string]*jsontree.Value{
		"":                  document,
		"/a~1b/1":           document.At("a/b", "1"),
		"here":              document.Get("x"),
		"/wide/k70":         wide.Get("k70"),
		"/wide/none/deeper": nil,
		"nowhere":           nil,
	} {
		if got := r.Fragment(document, fragment); got != want {
			t.Errorf("%q names the wrong value", fragment)
		}
	}
}

// Fingerprints hash these texts, so they are compared byte for byte.
func TestEachNullStyleKeepsItsSpelling(t *testing.T) {
	const choice = `{"description":"d","anyOf":[{"type":"string"}]}`
	for _, c := range []struct {
		style        jsonschema.NullStyle
		schema, want string
	}{
		{jsonschema.GoPointer, `{}`, `{}`},
		{jsonschema.GoPointer, `{"type":"string","enum":["a"]}`, `{"type":["string","null"],"enum":["a",null]}`},
		{jsonschema.GoPointer, `{"enum":["a"]}`, `{"anyOf":[{"enum":["a"]},{"type":"null"}]}`},
		{jsonschema.GoPointer, choice, `{"anyOf":[` + choice + `,{"type":"null"}]}`},
		{jsonschema.OpenAPINullable, `{"enum":["a"]}`, `{"enum":["a",null]}`},
		{jsonschema.OpenAPINullable, `{"type":"string","enum":[null]}`, `{"type":["string","null"],"enum":[null]}`},
		{jsonschema.OpenAPINullable, choice, `{"anyOf":[{"anyOf":[{"type":"string"}]},{"type":"null"}],"description":"d"}`},
		{jsonschema.OptionalProperty, `{"type":"string","const":"a"}`, `{"anyOf":[{"type":"string","const":"a"},{"type":"null"}]}`},
		{jsonschema.OptionalProperty, choice, `{"description":"d","anyOf":[{"type":"string"},{"type":"null"}]}`},
	} {
		expect.Equal(t, jsonschema.Nullable(jsontree.MustParse(c.schema), c.style).String(), c.want)
	}
}
