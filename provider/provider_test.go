package provider_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/testkit/apitest"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/internal/testkit/sample"
	"github.com/helve/helve/provider"
	"github.com/helve/helve/search"
)

var modes = [][]provider.Option{nil, {provider.WithStrict()}}

// converse has the model give a reply and then "Done.", so that the server checks
// the answers too. It returns the first turn and the last request.
func (a api) converse(t *testing.T, tools helve.Toolset, reply apitest.Reply, options ...provider.Option) (turn, string) {
	t.Helper()
	server := apitest.Serve(t, reply)
	c := expect.Must(a.open(t.Context(), server.URL, a.stream, tools, options))
	first, err := c.next()
	expect.OK(t, err)
	last, err := c.next()
	expect.OK(t, err)
	expect.Equal(t, fmt.Sprint(last.Text, last.Done()), "Done.true")
	return first, server.Last().String()
}

func calls(pairs ...string) (reply apitest.Reply) {
	for pair := range slices.Chunk(pairs, 2) {
		reply.Calls = append(reply.Calls, apitest.Call{Name: pair[0], Arguments: pair[1]})
	}
	return reply
}

func awkward(t *testing.T) *helve.Registry {
	var definitions []helve.Definition
	for _, m := range sample.Awkward() {
		definitions = append(definitions, helve.Definition{Name: m.Key, Description: strings.Repeat("Says much. ", 120), InputSchema: m.Value.Append(nil)})
	}
	return corpus.Registry(t, definitions)
}

func answering(t *testing.T, answers map[string]any, definitions ...helve.Definition) *helve.Registry {
	reg := helve.NewRegistry()
	for _, def := range definitions {
		expect.OK(t, reg.Add(expect.Must(helve.New(def, func(context.Context, json.RawMessage) (any, error) {
			err, _ := answers[def.Name].(error)
			return answers[def.Name], err
		}))))
	}
	return reg
}

func TestEveryCorpusToolIsAccepted(t *testing.T) {
	definitions := corpus.Definitions(t)
	expect.Equal(t, len(definitions), 587)
	eachAPI(t, func(t *testing.T, a api) {
		size, strict := a.maxTools, 0
		if a.stream {
			size = 4 // so that most fit Anthropic's budget for strict tools
		}
		url := apitest.Serve(t).URL
		for chunk := range slices.Chunk(definitions, size) {
			reg := corpus.Registry(t, chunk)
			for _, options := range modes {
				c := expect.Must(a.open(t.Context(), url, a.stream, reg, options))
				_, err := c.next()
				expect.OK(t, err)
				strict += len(options) * (len(chunk) - len(c.notStrict))
			}
		}
		t.Logf("%d strict, %d to a request", strict, size)
	})
}

func TestAwkwardSchemasAreAccepted(t *testing.T) {
	eachAPI(t, func(t *testing.T, a api) {
		for _, def := range awkward(t).Definitions(t.Context()) {
			for _, options := range modes {
				_, request := a.converse(t, corpus.Registry(t, []helve.Definition{def}), apitest.Reply{Text: "Hi."}, options...)
				expect.Equal(t, strings.Count(request, "Says much."), 120)
			}
		}
	})
}

func TestEachCallGetsOneAnswerInOrder(t *testing.T) {
	eachAPI(t, func(t *testing.T, a api) {
		first, request := a.converse(t, awkward(t), calls("root_all", `{"id":"7","name":"Ada"}`, "root_all", `{"id":301,"name":""}`, "root_al", `{}`, "no_arguments", ``))
		expect.Equal(t, first.Done(), false)
		expect.JSON(t, first.Results[0].Text(), `{"id":7,"name":"Ada"}`)
		expect.Contains(t, first.Results[1].Text(), "/id: expected at most 300")
		expect.Contains(t, first.Results[2].Text(), `did you mean "root_all"`)
		expect.Equal(t, first.Results[3].Text(), "{}")
		expect.Contains(t, request, map[string]string{"anthropic": `"is_error":true`, "gemini": `{"error":"Error (invalid_arguments)`}[a.name], "expected at most 300")
	})
}

func TestACallThatWasCutOffNeverRuns(t *testing.T) {
	eachAPI(t, func(t *testing.T, a api) {
		for _, cut := range []string{`{"all":tr`, ``} {
			reply := calls("free_form", `{"n":1}`, "free_form", cut)
			reply.Cut = true
			first, _ := a.converse(t, awkward(t), reply)
			expect.Equal(t, first.Results[0].Text(), `{"n":1}`)
			expect.Contains(t, first.Results[1].Text(), "did not run: the response stopped")
		}
		if a.stream {
			reply := calls("free_form", `{}`)
			reply.Broken = true
			first, err := expect.Must(a.open(t.Context(), apitest.Serve(t, reply).URL, true, awkward(t), nil)).next()
			expect.Error(t, err, "no call ran")
			expect.Equal(t, len(first.Results), 0)
		}
		if a.stream && a.name == "anthropic" {
			first, _ := a.converse(t, awkward(t), calls("free_form", `{"all":tr`))
			expect.Contains(t, first.Results[0].Text(), "invalid_arguments")
		}
	})
}

func TestAliasesAndStrictNullsAreReadBack(t *testing.T) {
	eachAPI(t, func(t *testing.T, a api) {
		reg := helve.NewRegistry(helve.WithoutRepairs())
		def, _ := awkward(t).Lookup(t.Context(), "odd_names")
		expect.OK(t, reg.Add(expect.Must(helve.New(def, func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }))))
		args, path := `{"a<b>":1,"a_b":null,"名前":"n","1st":[{"x-y.z[]":null}]}`, "/1st/0/x-y.z[]"
		switch a.name {
		case "anthropic":
			args, path = `{"a_b_4e07dd89":1,"p":"n","1st":[{}]}`, "/1st/0/x_y_z"
		case "gemini":
			args, path = `{"a_b_4e07dd89":1,"p":"n","p1st":[{}]}`, "/p1st/0/x_y_z"
		}
		wrong := fmt.Sprintf(`{%q:[{%q:true}]}`, strings.Split(path, "/")[1], strings.Split(path, "/")[3])
		first, _ := a.converse(t, reg, calls("odd_names", args, "odd_names", wrong), provider.WithStrict())
		expect.JSON(t, first.Results[0].Text(), `{"a<b>":1,"名前":"n","1st":[{}]}`)
		expect.Contains(t, first.Results[1].Text(), path+": expected an integer")
	})
}

func TestResultsGoBackInEachAPIsForm(t *testing.T) {
	reg := answering(t, map[string]any{
		"picture": []helve.Content{{Text: "A cat."}, {Kind: helve.KindImage, MIMEType: "image/png", Data: []byte("png")}, {Kind: helve.KindImage, MIMEType: "image/tiff", Data: []byte("tif")}},
		"blank":   " ", "broken": errors.New("no"),
		"pointer": json.RawMessage(`{"$ref":"x"}`), "big": json.RawMessage(`[9007199254740993]`),
	}, helve.Definition{Name: "picture"}, helve.Definition{Name: "blank"}, helve.Definition{Name: "broken"}, helve.Definition{Name: "pointer"}, helve.Definition{Name: "big"})
	eachAPI(t, func(t *testing.T, a api) {
		_, request := a.converse(t, reg, calls("picture", "{}", "blank", "{}", "broken", "{}", "pointer", "{}", "big", "{}"))
		expect.Contains(t, request, "A cat.", "[image: image/tiff, 3 bytes]", "(no output)", "9007199254740993", map[string]string{
			"chat": "[image: image/png", "responses": `"image_url":"data:image/png;base64,cG5n"`, "anthropic": `"data":"cG5n"`, "gemini": `"data":"cG5n"`,
		}[a.name])
	})
}

func TestLargeIntegersArriveExactOrNotAtAll(t *testing.T) {
	eachAPI(t, func(t *testing.T, a api) {
		first, _ := a.converse(t, awkward(t), calls("recursive_root", `{"n":9007199254740993}`, "recursive_root", `{"n":"9007199254740993"}`))
		expect.Contains(t, first.Results[0].Text(), map[bool]string{true: "/n: a number this large", false: "9007199254740993"}[a.name == "gemini"])
		expect.Equal(t, first.Results[1].Text(), `{"n":9007199254740993}`)
	})
}

func TestTheTurnTellsDirectAndWaitingResults(t *testing.T) {
	reg := answering(t, map[string]any{"show": "For you."}, helve.Definition{Name: "show", ReturnDirect: true}, helve.Definition{Name: "pay", Risk: helve.R3, Deferred: true})
	eachAPI(t, func(t *testing.T, a api) {
		first, request := a.converse(t, reg, calls("pay", "{}", "show", "{}"))
		expect.Equal(t, []any{first.Done(), first.Direct(), first.Waiting()}, []any{true, first.Results[1:], first.Results[:1]})
		expect.Equal(t, strings.Contains(request, `"defer_loading":true`), a.name == "responses" || a.name == "anthropic")
	})
}

func TestAModelSearchesAndCallsThroughDisclosure(t *testing.T) {
	eachAPI(t, func(t *testing.T, a api) {
		for _, options := range modes {
			first, _ := a.converse(t, search.New(awkward(t)).Disclose(),
				calls("search_tools", `{"query":"card or cash","limit":null}`, "call_tool", `{"name":"root_choice","arguments":{"kind":"cash"}}`), options...)
			expect.Contains(t, first.Results[0].Text(), `"name":"root_choice"`)
			expect.Equal(t, first.Results[1].Text(), `{"kind":"cash"}`)
		}
	})
}

func TestTooManyToolsIsAnErrorBeforeAnyRequest(t *testing.T) {
	definitions := make([]helve.Definition, 513)
	for i := range definitions {
		definitions[i].Name = fmt.Sprint("t", i)
	}
	reg := corpus.Registry(t, definitions)
	eachAPI(t, func(t *testing.T, a api) {
		_, err := a.open(t.Context(), "", false, reg, nil)
		if a.name != "anthropic" {
			expect.Error(t, err, "513 tools are too many", fmt.Sprint("takes ", a.maxTools), "helve.Select")
			return
		}
		c := expect.Must(a.open(t.Context(), apitest.Serve(t).URL, false, reg, modes[1]))
		expect.Equal(t, len(c.notStrict), 513-20)
		expect.Contains(t, c.notStrict["t99"], "a request takes 20 strict tools")
	})
}
