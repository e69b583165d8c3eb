package helve_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestNewRefusesAFaultyDefinition(t *testing.T) {
	schema := func(text string) helve.Definition {
		return helve.Definition{Name: "t", InputSchema: json.RawMessage(text)}
	}
	for want, def := range map[string]helve.Definition{
		"not a valid tool name":     {Name: "a.b"},
		"from 1 to 10":              {Name: "t", Metadata: helve.Metadata{"priority": 11}},
		"reserved":                  {Name: "t", Metadata: helve.Metadata{"risk": "R0"}},
		"cut off":                   schema(`{"type":`),
		"arguments are an object":   schema(`{"type":"string"}`),
		"https://example.invalid/s": schema(`{"type":"object","properties":{"a":{"$ref":"https://example.invalid/s"}}}`),
		"never loaded":              schema(`{"type":"object","properties":{"a":{"$ref":"file:///schema.json"}}}`),
		"refers to itself":          schema(`{"$ref":"#"}`),

		`/properties/a/type is not valid in a JSON Schema: expected one of "array"`: schema(`{"properties":{"a":{"type":"str"}}}`),
		"/properties/a/pattern is not a valid regex: error parsing":                 schema(`{"properties":{"a":{"pattern":"(?!a)"}}}`),
	} {
		_, err := helve.New(def, func(context.Context, json.RawMessage) (any, error) { return "", nil })
		expect.Error(t, err, want)
	}
}

func TestNewReadsDraft07(t *testing.T) {
	reg := registry(t, echo(t, "t", "\uFEFF"+`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object",
		"properties":{"pair":{"type":"array","items":[{"$ref":"#/definitions/n"},{"type":"boolean"}],"additionalItems":false}},
		"definitions":{"n":{"type":"integer"}}}`))
	expect.Equal(t, call(t, reg, "t", `{"pair":["1","true"]}`).Text(), `{"pair":[1,true]}`)
	expect.Equal(t, problemPaths(call(t, reg, "t", `{"pair":[1,true,3]}`)), []string{"/pair"})
}

func funcError[In, Out any](options ...helve.ToolOption) error {
	_, err := helve.Func(helve.Definition{Name: "t"}, func(context.Context, In) (out Out, err error) { return out, nil }, options...)
	return err
}

func TestFuncReportsEveryMistake(t *testing.T) {
	type in struct {
		C chan int
		N int `helve:"default=0,min=1"`
		S int `helve:"mn=1"`
		helve.Principal
	}
	expect.Error(t, funcError[in, func()](), "field C: unsupported type chan int", "field N: the default 0 breaks",
		`field S: helve tag: unknown option "mn"`, "whom it acts for", "unsupported type func()")
	expect.Error(t, funcError[int, int](), "use a struct")
	expect.Error(t, funcError[struct{}, int](helve.WithUndo(func(context.Context, string, struct{}) error { return nil })), "the undo takes a string")
}

func TestAConverterChangesWhatTheModelSees(t *testing.T) {
	type brief struct{ Count int }
	tool := expect.Must(helve.Func(helve.Definition{Name: "t"},
		func(context.Context, struct{}) ([]string, error) { return []string{"a", "b"}, nil },
		helve.WithConverter(func(_ context.Context, list []string) (brief, error) { return brief{len(list)}, nil })))
	expect.Equal(t, call(t, registry(t, tool), "t", "").Text(), `{"Count":2}`)
	expect.JSON(t, tool.Definition().OutputSchema, `{"type":"object","properties":{"Count":{"type":"integer"}},"required":["Count"]}`)
}
