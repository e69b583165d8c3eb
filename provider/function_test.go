package provider_test

import (
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/provider"
)

// echo returns a function that answers with its arguments.
func echo(t *testing.T, schema string) provider.Function {
	reg := corpus.Registry(t, []helve.Definition{{Name: "echo", InputSchema: []byte(schema)}})
	return expect.Must(provider.Functions(t.Context(), reg))[0]
}

func TestAFunctionsSchemaHasPropertiesAndNoReferences(t *testing.T) {
	functions := expect.Must(provider.Functions(t.Context(), awkward(t)))
	expect.Equal(t, len(functions) > 0, true)
	for _, f := range functions {
		expect.Contains(t, string(f.InputSchema), `"properties":`)
		expect.Lacks(t, string(f.InputSchema), `"$ref":`, `"$defs":`)
		expect.Equal(t, len(f.Description) <= 1024, true)
	}
	properties, required := echo(t, `{"type":"object"}`).Properties()
	expect.JSON(t, []any{properties, required}, `[{},[]]`)
}

func TestAnAliasIsMappedBackBelowTheDepthThatIsShown(t *testing.T) {
	f := echo(t, `{"type":"object","properties":{"a<b>":{"$ref":"#"}},"additionalProperties":false}`)
	nested := func(key string) string { return strings.Repeat(`{"`+key+`":`, 8) + "{}" + strings.Repeat("}", 8) }
	expect.Equal(t, f.Call(t.Context(), "", nested("a_b")).Text(), nested("a<b>"))
}

func TestAnIntegerRunsUnlessAFloatCouldHaveMadeIt(t *testing.T) {
	f := echo(t, `{"type":"object","properties":{"n":{"type":"integer"}}}`)
	for number, want := range map[string]string{
		`1234567890123456789`:    `{"n":1234567890123456789}`,
		`"1234567890123456800"`:  `{"n":1234567890123456800}`,
		`1234567890123456800`:    "send it as a string",
		`1234567890123456768`:    "send it as a string",
		`1.2345678901234568e+18`: "send it as a string",
	} {
		expect.Contains(t, f.Call(t.Context(), "", `{"n":`+number+`}`).Text(), want)
	}
}

func TestToolNamesAreMadeLegal(t *testing.T) {
	for name, want := range map[string]string{"get-user": "get-user", "Web Search": "Web_Search", "3d.print": "_3d_print"} {
		expect.Equal(t, provider.ToolName(name), want)
	}
}

func TestAnEmptyResultHasAText(t *testing.T) {
	reg := answering(t, map[string]any{"quiet": ""}, helve.Definition{Name: "quiet", Risk: helve.R1, ReturnDirect: true})
	result := expect.Must(provider.Functions(t.Context(), reg))[0].Call(t.Context(), "call_1", `{}`)
	expect.Equal(t, result.Text(), "(no output)")
	expect.Equal(t, result.CallID, "call_1")
	expect.Equal(t, result.ReturnDirect, true)
}
