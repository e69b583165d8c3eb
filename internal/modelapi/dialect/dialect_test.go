package dialect

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/sample"
)

var all = []*Dialect{OpenAI, OpenAI.Strict, Anthropic, Anthropic.Strict, Gemini, Copilot}

func object(properties string) []byte {
	return []byte(`{"type":"object","properties":{` + properties + `}}`)
}

func TestWhatCannotBeSaidMovesIntoTheDescription(t *testing.T) {
	input := object(`"n":{"type":"integer","description":"Size.","minimum":1,"multipleOf":2,"default":4,"x-internal":1}`)
	for d, want := range map[*Dialect]string{
		OpenAI.Strict:    `{"type":["integer","null"],"description":"Size. (default: 4)","minimum":1,"multipleOf":2}`,
		Anthropic.Strict: `{"type":"integer","description":"Size. (minimum: 1, multipleOf: 2)","default":4}`,
		Gemini:           `{"type":"integer","description":"Size. (multipleOf: 2, default: 4)","minimum":1}`,
	} {
		expect.JSON(t, expect.Must(d.Rewrite(input, false)).root.At("properties", "n"), want)
	}
}

func TestARootChoiceBecomesOneObject(t *testing.T) {
	for _, m := range sample.Awkward() {
		if m.Key == "root_choice" {
			expect.JSON(t, Portable(m.Value.Append(nil)), `{"type":"object","required":["kind"],"additionalProperties":false,
				"description":"The arguments must fit exactly one of: {kind=\"card\", number}; {kind=\"cash\", note?}.",
				"properties":{"kind":{"anyOf":[{"const":"card"},{"const":"cash"}]},"number":{"type":"string"},"note":{"type":"string"}}}`)
		}
	}
}

// Inlining is also how an endpoint's schema is made, so it must lose nothing.
func TestAnInlinedSchemaAcceptsTheSameValues(t *testing.T) {
	for _, m := range sample.Awkward() {
		original, inlined := expect.Must(arguments.Compile(m.Value)), expect.Must(arguments.Compile(jsonschema.Inline(m.Value.Append(nil))))
		unrolled := portable(m.Value.Append(nil), false)
		rapid.Check(t, func(t *rapid.T) {
			v := sample.Value(t, unrolled)
			expect.Equal(t, inlined.Check(v) == nil, original.Check(v) == nil)
		})
	}
}

func TestStrictModeSaysWhyNot(t *testing.T) {
	for properties, reason := range map[string]string{
		`"m":{"type":"object","additionalProperties":{"type":"string"}}`:                               "/m is a map",
		`"l":{"type":"array","items":{}}`:                                                              "/l/* takes any JSON value",
		`"p":{"type":["string","null"],"default":"x"}`:                                                 "/p can be null or absent",
		`"e":{"enum":[` + strings.Repeat(`"v",`, 1000) + `"w"]}`:                                       "1002 enum values",
		strings.Repeat(`"o":{"properties":{`, 11) + `"x":{"type":"string"}` + strings.Repeat(`}}`, 11): "12 levels",
	} {
		_, err := OpenAI.Strict.Rewrite(object(properties), false)
		expect.Error(t, err, reason)
	}
	_, err := OpenAI.Strict.Rewrite(object(`"p":{"type":["string","null"]}`), true)
	expect.Error(t, err, "/p can be null or absent")
}

func TestReferencesThatDoubleAtEachStepStaySmall(t *testing.T) {
	defs := `"d40":{"type":"string"}`
	for i := range 40 {
		defs += fmt.Sprintf(`,"d%d":{"type":"object","properties":{"a":{"$ref":"#/$defs/d%d"},"b":{"$ref":"#/$defs/d%[2]d"}}}`, i, i+1)
	}
	for _, d := range all {
		s, _ := d.Rewrite([]byte(`{"$ref":"#/$defs/d0","$defs":{`+defs+`}}`), false)
		if size := len(s.JSON()); size > 1<<20 {
			t.Errorf("%d bytes", size)
		}
	}
}

func TestEveryRewrittenSchemaCompiles(t *testing.T) {
	for _, m := range sample.Awkward() {
		for _, d := range all {
			s, _ := d.Rewrite(m.Value.Append(nil), false)
			if _, err := arguments.Compile(s.root); err != nil {
				t.Errorf("%s: %v\n%s", m.Key, err, s.root)
			}
		}
	}
}

func TestAPortableSchemaAcceptsWhatTheOriginalDoes(t *testing.T) {
	for _, m := range sample.Awkward() {
		original, shown := expect.Must(arguments.Compile(m.Value)), portable(m.Value.Append(nil), true)
		loose, unrolled := expect.Must(arguments.Compile(shown)), portable(m.Value.Append(nil), false)
		rapid.Check(t, func(t *rapid.T) {
			if v := sample.Value(t, unrolled); original.Check(v) == nil {
				expect.Equal(t, loose.Check(v), nil)
			}
		})
	}
}

func TestOnlyDeclaredKeysAreReadBack(t *testing.T) {
	s := expect.Must(Gemini.Rewrite(object(`"a-b":{"type":"integer"},"m":{"type":"object"},"l":{"type":"array","items":{"properties":{"a-b":{}}}}`), false))
	got, _ := s.Restore([]byte(`{"a_b":1,"m":{"a_b":2},"l":"[{\"a_b\":3}]"}`))
	expect.JSON(t, got, `{"a-b":1,"m":{"a_b":2},"l":"[{\"a-b\":3}]"}`)
}

func FuzzRewrite(f *testing.F) {
	for _, m := range sample.Awkward() {
		f.Add(m.Value.String(), `{"top":{"k_v":null,"kids":[]}}`)
	}
	f.Fuzz(func(t *testing.T, input, args string) {
		tree, err := jsontree.Parse(input)
		if err == nil {
			_, err = arguments.Compile(tree)
		}
		if err != nil {
			return
		}
		for _, d := range all {
			s, _ := d.Rewrite([]byte(input), false)
			s.Restore([]byte(args))
			expect.Equal(t, s.root.Get("type").Str(), "object")
		}
	})
}

func TestAliasesAreRestoredInASchemaOfAnOlderDraft(t *testing.T) {
	shown := expect.Must(Copilot.Rewrite([]byte(`{"$schema":"http://json-schema.org/draft-04/schema#","type":"object",
		"properties":{"a b":{"type":"string","deprecated":"use o"},"o":{"minimum":0,"exclusiveMinimum":true}}}`), false))
	restored, _ := shown.Restore([]byte(`{"a_b":"x"}`))
	expect.JSON(t, restored, `{"a b":"x"}`)
}
