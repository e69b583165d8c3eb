package helve_test

import (
	"context"
	"encoding/json"
	"iter"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/codec"
	"github.com/helve/helve/internal/testkit/expect"
)

type apiKey struct {
	ID    int    `json:"id"`
	Token string `json:"token" helve:"secret"`
}

func returning[Out any](out Out, options ...helve.ToolOption) helve.Tool {
	return expect.Must(helve.Func(helve.Definition{Name: "t"}, func(context.Context, struct{}) (Out, error) { return out, nil }, options...))
}

// masked calls a tool, and returns what the model gets and what people get.
func masked(t *testing.T, tool helve.Tool, args string, options ...helve.Option) (forModel, forPeople string) {
	observe := func(_ context.Context, report helve.Report) { forPeople = report.Request.MaskedResult(report.Result) }
	reg, _ := logged(t, tool, append(options, helve.WithObserver(observe))...)
	forModel = call(t, reg, "t", args).Text()
	return forModel, forPeople
}

func TestSecretsOfAResultAreMaskedOnlyForPeople(t *testing.T) {
	key := apiKey{1, "sk-live"}
	const maskedKey = `{"id":1,"token":"[secret]"}`
	type node struct {
		Key  apiKey
		Next *node
	}
	loop := &node{Key: key}
	loop.Next = loop
	type nested struct {
		Token string `json:"token"`
		Keys  map[string][]*apiKey
	}
	stated := func(result string) helve.Tool {
		schema := json.RawMessage(`{"items":{"properties":{"token":{"writeOnly":true}}}}`)
		return action(helve.Definition{Name: "t", OutputSchema: schema}, func(context.Context) (any, error) { return json.RawMessage(result), nil })
	}
	stream := helve.Bind(helve.Definition{Name: "t", InputSchema: json.RawMessage(`{"type":"object"}`)}, helve.Binding[struct{}, any]{
		Decode: decodeNothing,
		Stream: func(context.Context, *struct{}) iter.Seq2[any, error] {
			return func(yield func(any, error) bool) {
				_ = yield(key, nil) && yield(helve.Content{Text: "use sk-live"}, nil) && yield(nil, &helve.Failure{Message: "cut"})
			}
		},
	})
	for name, test := range map[string]struct {
		tool helve.Tool
		want string
	}{
		"reflected":       {returning(key), maskedKey},
		"nested":          {returning(nested{"public", map[string][]*apiKey{"a": {nil, &key}}}), `{"token":"public","Keys":{"a":[null,` + maskedKey + `]}}`},
		"inside an any":   {returning[any](map[string]any{"key": key}), `{"key":` + maskedKey + `}`},
		"converted to":    {returning(1, helve.WithConverter(func(context.Context, int) (apiKey, error) { return key, nil })), maskedKey},
		"converted from":  {returning(loop, helve.WithConverter(func(_ context.Context, n *node) (string, error) { return "use " + n.Key.Token, nil })), "use [secret]"},
		"output schema":   {stated(`[{"id":1,"token":"sk-live"}]`), "[" + maskedKey + "]"},
		"a broken stream": {stream, "Error (tool_error): cut\nOutput before the failure:\n" + maskedKey + "\nuse [secret]"},
	} {
		t.Run(name, func(t *testing.T) {
			forModel, forPeople := masked(t, test.tool, "")
			expect.Contains(t, forModel, "sk-live")
			expect.Equal(t, forPeople, test.want)
		})
	}
	expect.Lacks(t, string(returning(key).Definition().OutputSchema), "writeOnly")
}

func decodeNothing(r *codec.Reader, _ *struct{}) { r.Object() }

func TestAResultIsMaskedBeforeItIsCut(t *testing.T) {
	long := strings.Repeat("sk-live", 100)
	limits := helve.WithLimits(helve.Limits{ResultBytes: 200})
	_, forPeople := masked(t, returning([]any{apiKey{1, long}, strings.Repeat("x", 500)}), "", limits)
	expect.Contains(t, forPeople, "[secret]", "Truncated")
	expect.Lacks(t, forPeople, "sk-")

	_, forPeople = masked(t, echo(t, "t", `{"properties":{"pin":{"writeOnly":true}}}`), `{"pin":"`+long+`"}`, limits)
	expect.Equal(t, forPeople, `{"pin":"[secret]"}`)
}
