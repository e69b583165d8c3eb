package helve_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
)

func problemPaths(result helve.Result) (paths []string) {
	if result.Failure != nil {
		for _, p := range result.Failure.Problems {
			paths = append(paths, p.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func TestArgumentsThatModelsSend(t *testing.T) {
	for line := range bytes.Lines(expect.Must(os.ReadFile("testdata/arguments.jsonl"))) {
		var test struct {
			ID, Arguments string
			Schema, Want  json.RawMessage
			Reject        []string
		}
		expect.OK(t, json.Unmarshal(line, &test))
		t.Run(test.ID, func(t *testing.T) {
			result := call(t, registry(t, echo(t, "tool", string(test.Schema))), "tool", test.Arguments)
			expect.Equal(t, problemPaths(result), slices.Sorted(slices.Values(test.Reject)))
			if test.Want != nil {
				expect.JSON(t, result.Text(), string(test.Want))
			}
		})
	}
}

func TestCorpusCallsReachTheirHandlersIntact(t *testing.T) {
	calls := corpus.Calls(t)
	expect.Equal(t, len(calls), 598)
	var intact func(got, sent *jsontree.Value) bool
	intact = func(got, sent *jsontree.Value) bool {
		if sent.Is(jsontree.Number) && got.Is(jsontree.Number) {
			return jsontree.Rat(sent.Text).Cmp(jsontree.Rat(got.Text)) == 0
		}
		return got.Is(sent.Kind) && got.Text == sent.Text && slices.EqualFunc(got.Items, sent.Items, intact) &&
			!slices.ContainsFunc(sent.Members, func(m jsontree.Member) bool { return !intact(got.Get(m.Key), m.Value) })
	}
	for _, c := range calls {
		result := corpus.Registry(t, []helve.Definition{c.Tool}).Call(t.Context(), c.Call)
		if result.Failure != nil || !intact(jsontree.MustParse(result.Text()), jsontree.MustParse(string(c.Call.Arguments))) {
			t.Errorf("%s %s: %s", c.Call.Name, c.Call.Arguments, result.Text())
		}
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	reg := registry(t, echo(t, "order", `{"type":"object","additionalProperties":false,"required":["customer","lines"],"properties":{
		"customer":{"type":"string"}, "speed":{"enum":["slow","fast"]},
		"lines":{"type":"array","items":{"type":"object","properties":{"qty":{"type":"integer","minimum":1}}}}}}`))
	expect.Equal(t, call(t, reg, "order", `{"custmer":"c","speed":"now","lines":[{"qty":0},{"qty":"x"}]}`).Text(),
		`Error (invalid_arguments): order did not run. Correct its arguments and call it again:
- /custmer: unknown field; did you mean "customer"?
- /customer: missing required field; expected a string
- /lines/0/qty: expected at least 1, got 0
- /lines/1/qty: expected an integer, got "x"
- /speed: expected one of "slow", "fast", got "now"`)
}

func TestAKeyThatDiffersOnlyInCaseIsRefusedEvenAmongExtras(t *testing.T) {
	reg := registry(t, echo(t, "refund", `{"type":"object","properties":{"amount":{"type":"integer"}}}`))
	expect.Equal(t, problemPaths(call(t, reg, "refund", `{"amount":1,"Amount":9000}`)), []string{"/Amount"})
	expect.Equal(t, call(t, reg, "refund", `{"amount":1,"note":"x"}`).Text(), `{"amount":1,"note":"x"}`)
}

func TestRepairsCanBeTurnedOff(t *testing.T) {
	reg := helve.NewRegistry(helve.WithoutRepairs())
	expect.OK(t, reg.Add(echo(t, "page", `{"type":"object","properties":{"n":{"type":"integer"}}}`)))
	for _, args := range []string{`{"n":"2"}`, `{"n":2,}`, "```json\n{}\n```", `{"n":null}`, `"{}"`} {
		expect.Equal(t, code(call(t, reg, "page", args)), helve.CodeInvalidArguments)
	}
	expect.Equal(t, call(t, reg, "page", `{"n":2}`).Text(), `{"n":2}`)
}

func TestDefaultsCanBeLeftToTheBackend(t *testing.T) {
	def := helve.Definition{Name: "patch", LeaveDefaults: true, InputSchema: json.RawMessage(`{"type":"object","properties":{"n":{"default":1}}}`)}
	expect.Equal(t, call(t, corpus.Registry(t, []helve.Definition{def}), "patch", `{}`).Text(), `{}`)
}

func TestLimitsOnArguments(t *testing.T) {
	nested := func(depth int) string {
		return `{"v":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + `}`
	}
	sized := func(n int) string { return `{"v":"` + strings.Repeat("x", n-8) + `"}` }
	reg := registry(t, echo(t, "t", `{"type":"object"}`))
	expect.Equal(t, code(call(t, reg, "t", nested(64))), "")
	expect.Equal(t, code(call(t, reg, "t", sized(4<<20))), "")
	expect.Contains(t, call(t, reg, "t", nested(65)).Text(), "at most 64 levels")
	expect.Contains(t, call(t, reg, "t", sized(4<<20+1)).Text(), "the limit is 4194304")
	expect.Contains(t, call(t, reg, "t", `{"v":1e999999999}`).Text(), "/v: a number may have")

	small := helve.NewRegistry(helve.WithLimits(helve.Limits{ArgumentBytes: 20, ArgumentDepth: 2}))
	expect.OK(t, small.Add(echo(t, "t", `{"type":"object"}`)))
	expect.Contains(t, call(t, small, "t", nested(3)).Text(), "at most 2 levels")
	expect.Contains(t, call(t, small, "t", sized(21)).Text(), "the limit is 20")
}

func FuzzRepairedArgumentsNeedNoFurtherRepair(f *testing.F) {
	f.Add("```json\n{\"n\":\"5\",\"list\":\"[1.0]\",\"kind\":\"A\",\"either\":{\"a\":\"true\"},}\n```")
	f.Add(`"{\"list\":3,\"n\":null}"`)
	reg := registry(f, echo(f, "t", `{"type":"object","properties":{
		"n":{"type":"integer","default":1}, "list":{"type":"array","items":{"type":"integer"}}, "kind":{"enum":["a","b"]},
		"either":{"oneOf":[{"type":"string","maxLength":2},{"type":"object","required":["a"],"properties":{"a":{"type":"boolean"}}},
			{"type":"object","required":["b"],"properties":{"b":{"$ref":"#"}}}]}}}`))
	f.Fuzz(func(t *testing.T, args string) {
		first := call(t, reg, "t", args)
		if first.Failure != nil {
			expect.Equal(t, first.Failure.Code, helve.CodeInvalidArguments)
			return
		}
		second := call(t, reg, "t", string(first.JSON()))
		expect.Equal(t, second.JSON(), first.JSON())
		expect.Equal(t, second.Repairs, nil)
	})
}
