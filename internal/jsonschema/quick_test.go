package jsonschema_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/sample"
)

func compile(schema string) *jsonschema.Node {
	return expect.Must(jsonschema.Compile(jsontree.MustParse(schema))).Root
}

func TestTheQuickCheckKnowsEachOfItsKeywords(t *testing.T) {
	for _, test := range []struct{ schema, valid, invalid string }{
		{`{"type":"integer"}`, `5.0`, `5.5`},
		{`{"enum":["a",1]}`, `1`, `"1"`},
		{`{"const":null}`, `null`, `[]`},
		{`{"minimum":9007199254740993}`, `9007199254740993`, `9007199254740992`},
		{`{"maximum":0.1}`, `0.1`, `0.10000000000000000001`},
		{`{"maximum":1e400}`, `1e399`, `1e401`},
		{`{"minLength":2}`, `"éé"`, `"é"`},
		{`{"maxLength":1}`, `"é"`, `"ab"`},
		{`{"pattern":"^a"}`, `"ab"`, `"ba"`},
		{`{"format":"date"}`, `"2026-01-31"`, `"2026-02-31"`},
		{`{"minItems":1}`, `[0]`, `[]`},
		{`{"maxItems":1}`, `[0]`, `[0,0]`},
		{`{"items":{"type":"string"}}`, `["a"]`, `["a",1]`},
		{`{"items":false}`, `[]`, `[1]`},
		{`{"required":["a"]}`, `{"a":null}`, `{"b":1}`},
		{`{"properties":{"a":{}},"additionalProperties":false}`, `{"a":1}`, `{"b":1}`},
		{`{"additionalProperties":{"type":"null"}}`, `{"a":null}`, `{"a":1}`},
		{`{"allOf":[{"minimum":1},{"maximum":2}]}`, `2`, `3`},
		{`{"anyOf":[{"minimum":5},{"maximum":2}]}`, `2`, `3`},
		{`{"$ref":"#/$defs/a b","$defs":{"a b":{"minimum":1}}}`, `1`, `0`},
		{`{"properties":{"a":{"multipleOf":2}}}`, `{"a":2}`, `{"a":3}`},
	} {
		schema := compile(test.schema)
		if !schema.SurelyAccepts(jsontree.MustParse(test.valid)) {
			t.Errorf("%s: %s is left to the validator", test.schema, test.valid)
		}
		if schema.Accepts(jsontree.MustParse(test.invalid)) {
			t.Errorf("%s accepts %s", test.schema, test.invalid)
		}
	}
}

func TestTheQuickCheckLeavesOtherKeywordsToTheValidator(t *testing.T) {
	for schema, invalid := range map[string]string{
		`{"oneOf":[{},{}]}`:                 `1`,
		`{"const":1,"enum":[2]}`:            `1`,
		`{"patternProperties":{"a":false}}`: `{"a":1}`,
		`{"unevaluatedProperties":false}`:   `{"a":1}`,
		`{"exclusiveMinimum":1}`:            `1`,
		`{"$schema":"http://json-schema.org/draft-07/schema#","items":[{"type":"string"}]}`: `[1]`,
		`{"properties":{"a":{"$ref":"list"}},"$defs":{"item":{"$dynamicAnchor":"T","type":"string"},
			"list":{"$id":"list","contains":{"$dynamicRef":"#T"},"$defs":{"T":{"$dynamicAnchor":"T"}}}}}`: `{"a":[1]}`,
	} {
		if compile(schema).Accepts(jsontree.MustParse(invalid)) {
			t.Errorf("%s accepts %s", schema, invalid)
		}
	}
}

func TestTheQuickCheckAcceptsOnlyWhatTheValidatorDoes(t *testing.T) {
	accepted := 0
	for _, awkward := range sample.Awkward() {
		schema := compile(awkward.Value.String())
		rapid.Check(t, func(t *rapid.T) {
			value := sample.Value(t, awkward.Value)
			if schema.SurelyAccepts(value) {
				accepted++
				expect.OK(t, schema.Validate(value.Any()))
			}
		})
	}
	if accepted == 0 {
		t.Error("the quick check accepted no sample, so nothing was compared")
	}
}
