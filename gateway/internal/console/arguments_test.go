package console

import (
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

func TestArgumentsAreFlattenedAndLabeled(t *testing.T) {
	s := schemaOf([]byte(`{"properties":{"lines":{"items":{"$ref":"#/$defs/line"}},"loop":{"$ref":"#"}},
		"$defs":{"line":{"properties":{"qty":{"title":"Quantity","description":"How many."}}}}}`))
	expect.Equal(t, s.flatten([]byte(`{"lines":[{"qty":9007199254740993.10},{}],"customer_id":"7","loop":{"a.b":null}}`)), []argument{
		{"Lines › 1 › Quantity", "lines[0].qty", "How many.", "number", "9007199254740993.10"},
		{"Lines › 2", "lines[1]", "", "json", "{}"},
		{"Customer ID", "customer_id", "", "string", "7"},
		{"Loop › A.b", `loop."a.b"`, "", "literal", "null"},
	})
}

func TestLabelsComeFromTheBranchThatAValueTakes(t *testing.T) {
	s := schemaOf([]byte(`{"oneOf":[
		{"properties":{"kind":{"const":"refund"},"to":{"title":"Refunded customer"}}},
		{"properties":{"kind":{"const":"payout"},"to":{"title":"Bank account"}}}]}`))
	expect.Equal(t, s.flatten([]byte(`{"kind":"payout","to":"X"}`))[1].Label, "Bank account")
	expect.Equal(t, s.flatten([]byte(`{"kind":"refund","to":"X"}`))[1].Label, "Refunded customer")
}

func TestHiddenCharactersAreShown(t *testing.T) {
	for text, want := range map[string]string{
		"<b>é 日本": "&lt;b&gt;é 日本", "a\u202eb": "U+202E", "\u200b": "U+200B", "\u00a0": "U+00A0", "\x1b": "U+001B",
		"\U000e0041": "U+E0041", "\ufe0f": "U+FE0F", "\u3164": "U+3164", "\u2800": "U+2800", "a\nb": `\n</mark>`,
	} {
		expect.Contains(t, string(show(text)), want)
	}
	expect.Equal(t, prose("a\n\tb"), "<bdi dir=\"ltr\">a\n\tb</bdi>")
}
