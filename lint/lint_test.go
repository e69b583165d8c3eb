package lint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvemcp"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/lint"
)

func TestEachRuleFindsItsFaultAndNothingElse(t *testing.T) {
	tools := expect.Must(lint.Parse([]byte(`
tools:
  - {name: list_good, description: Lists orders., inputSchema: {type: object, properties: {pageSize: {description: How many.}}}}
  - {name: undone, description: Books a room., risk: R3, undoable: true, inputSchema: {type: object}}
  - {name: mute, inputSchema: {type: object}}
  - {name: twin, description: Book the room, inputSchema: {type: object}}
  - {name: bare, description: Has parts., inputSchema: {type: object, properties: {a: {description: A., type: array, items: {properties: {b: {}}}}}}}
  - {name: all, description: Gives all., inputSchema: {type: object}, outputSchema: {type: array}}
  - {name: pay, description: Pays., _meta: {helve/risk: R4}, inputSchema: {type: object}}
  - {name: odd, description: Is odd., inputSchema: {type: object, anyOf: [{}]}}
  - {name: bad, description: Is bad., inputSchema: {type: objekt}}
`)))
	var got []string
	report := lint.Check(tools)
	for _, f := range report.Findings {
		got = append(got, fmt.Sprint(f.Tool, " ", f.Rule, " ", f.IsError()))
	}
	expect.Equal(t, got, []string{"mute description true", "twin similar false", "bare parameter false", "all paging false", "pay undo false", "odd schema false", "bad invalid true"})
	expect.Contains(t, fmt.Sprint(report.Findings), "nearly that of undone", "no description for /a/*/b", "OpenAI refuses anyOf")
	expect.Equal(t, report.Sizes["list_good"], len(`list_goodLists orders.{"type":"object","properties":{"pageSize":{"description":"How many."}}}`))
}

func TestDiffTellsBreakingFromSafe(t *testing.T) {
	const before = `[{"name":"t","description":"Does.","risk":"R3","undoable":true,
		"inputSchema":{"type":"object","required":["id"],"properties":{"id":{"$ref":"#/$defs/id"},"pin":{"writeOnly":true},
			"rows":{"type":"array","items":{"properties":{"level":{"enum":["low","high"],"default":"low"}}}}},"$defs":{"id":{"type":"integer","maximum":9}}},
		"outputSchema":{"type":"object","properties":{"total":{"type":"integer"}}}}]`
	for _, c := range [][3]string{
		{`"name":"t"`, `"name":"u"`, "[breaking: t: the tool is removed safe: u: the tool is added]"},
		{`R3`, `R2`, "[breaking: t: the risk was R3 and is R2]"},
		{`R3`, `R4`, "[safe: t: the risk was R3 and is R4]"},
		{`"risk":"R3",`, ``, "[breaking: t: the risk was R3 and is unrated]"},
		{`"undoable":true,`, ``, "[breaking: t: undoable is now false]"},
		{`Does.`, `Acts.`, "[safe: t: the description is changed]"},
		{`["id"],"properties":{`, `["n","id"],"properties":{"n":{},`, "[breaking: t: argument /n is now required]"},
		{`["id"],"properties":{`, `[],"properties":{"n":{},`, "[safe: t: argument /id is now optional safe: t: optional argument /n is added]"},
		{`"pin":{"writeOnly":true},`, ``, "[breaking: t: argument /pin is removed]"},
		{`"writeOnly":true`, ``, "[breaking: t: argument /pin: writeOnly was true and is absent]"},
		{`"high"]`, `"top"]`, `[breaking: t: argument /rows/*/level no longer takes ["high"] safe: t: argument /rows/*/level now also takes ["top"]]`},
		{`["low","high"]`, `["high","low"]`, "[]"},
		{`"default":"low"`, `"default":"high"`, `[breaking: t: argument /rows/*/level: default was "low" and is "high"]`},
		{`"maximum":9`, `"maximum":8`, "[breaking: t: argument /id: maximum was 9 and is 8]"},
		{`"integer","maximum":9`, `"number","maximum":10`, `[safe: t: argument /id: type was "integer" and is "number" safe: t: argument /id: maximum was 9 and is 10]`},
		{`"total"`, `"sum"`, "[breaking: t: the result /total is no longer promised safe: t: the result /sum is added]"},
	} {
		changes := lint.Diff(expect.Must(lint.Parse([]byte(before))), expect.Must(lint.Parse([]byte(strings.Replace(before, c[0], c[1], 1)))))
		expect.Equal(t, fmt.Sprint(changes), c[2])
	}
}

func TestAListSavedAsMCPReadsBackUnchanged(t *testing.T) {
	definitions := corpus.Definitions(t)
	definitions[0].Risk, definitions[0].Idempotent, definitions[0].Metadata = helve.R2, true, helve.Metadata{"category": "x"}
	definitions = corpus.Registry(t, definitions).Definitions(t.Context())
	var saved []any
	for _, def := range definitions {
		saved = append(saved, helvemcp.Tool(def))
	}
	expect.Equal(t, lint.Diff(definitions, expect.Must(lint.Parse([]byte(expect.Text(map[string]any{"tools": saved}))))), nil)
}

func FuzzSavedLists(f *testing.F) {
	f.Add(`[{"name":"a","inputSchema":{"properties":{"x":{"$ref":"#","minimum":1}},"allOf":[{"required":["x"]}]}}]`, `[{"name":"a","inputSchema":{"items":[1]}}]`)
	f.Fuzz(func(t *testing.T, a, b string) {
		before, _ := lint.Parse([]byte(a))
		after, _ := lint.Parse([]byte(b))
		lint.Check(before)
		lint.Diff(before, after)
		if len(before) == 1 {
			expect.Equal(t, lint.Diff(before, before), nil)
		}
	})
}
