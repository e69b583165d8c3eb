package search_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helve/helve"
	"github.com/helve/helve/helvetest"
	"github.com/helve/helve/internal/testkit/corpus"
	"github.com/helve/helve/internal/testkit/expect"
	"github.com/helve/helve/search"
)

// lamps has 100 tools with large schemas. Every tenth is tagged "rare".
func lamps(t *testing.T) *helve.Registry {
	var properties []string
	for i := range 40 {
		properties = append(properties, fmt.Sprintf(`"p%d":{"type":"string","description":"%s"}`, i, strings.Repeat("word ", 30)))
	}
	var definitions []helve.Definition
	for i := range 100 {
		tags := []string{"home"}
		if i%10 == 9 {
			tags = append(tags, "rare")
		}
		definitions = append(definitions, helve.Definition{
			Name:        fmt.Sprintf("lamp_%02d", i),
			Description: "Switches a lamp. It takes a moment.",
			Metadata:    helve.Metadata{"tags": tags},
			InputSchema: []byte(`{"type":"object","required":["p39"],"properties":{` + strings.Join(properties, ",") + `}}`),
		})
	}
	return corpus.Registry(t, definitions)
}

func ask(t *testing.T, tools helve.Toolset, arguments string) answer {
	t.Helper()
	return readAnswer(t, helvetest.Call[string](t, tools, "search_tools", arguments))
}

func TestAnAnswerIsCompactAndTheRestCanBeAskedFor(t *testing.T) {
	tools := search.New(lamps(t)).Disclose()
	text := helvetest.Call[string](t, tools, "search_tools", `{"query":"lamp"}`)
	found := readAnswer(t, text)
	expect.Equal(t, []int{len(found.Tools), len(found.More)}, []int{5, 25})
	expect.Equal(t, len(text) < 8000, true)
	expect.Equal(t, found.Tools[0].Partial, true)
	expect.Contains(t, string(found.Tools[4].InputSchema), "p39")
	expect.Equal(t, found.More[0].Summary, "Switches a lamp")

	whole := ask(t, tools, `{"name":"lamp_77"}`).Tools[0]
	expect.Equal(t, whole.Partial, false)
	expect.Equal(t, strings.Count(string(whole.InputSchema), "word"), 40*30)
	expect.Contains(t, ask(t, tools, `{"name":"lamp_777"}`).Note, "No tool has this name")
}

func TestToolsCanBeBrowsedByTag(t *testing.T) {
	tools := search.New(lamps(t)).Disclose()
	expect.Equal(t, ask(t, tools, `{}`).Tags, map[string]int{"home": 100, "rare": 10})
	expect.Equal(t, len(ask(t, tools, `{"tag":"RARE"}`).More), 10)
	expect.Contains(t, ask(t, tools, `{"tag":"home"}`).Note, `"offset": 80`)
	expect.Equal(t, ask(t, tools, `{"tag":"home","offset":80}`).names()[0], "lamp_80")
	expect.Equal(t, ask(t, tools, `{"tag":"rare","query":"lamp"}`).names()[:2], []string{"lamp_09", "lamp_19"})
	expect.Contains(t, ask(t, tools, `{"tag":"rarre"}`).Note, `"rare"`)
}

func TestNoWayOfAskingShowsAHiddenTool(t *testing.T) {
	const selector = "tags!=rare"
	for _, tools := range []helve.Toolset{
		search.New(expect.Must(helve.Select(lamps(t), selector))).Disclose(),
		expect.Must(helve.Select(search.New(lamps(t)).Disclose(), selector)),
	} {
		for _, arguments := range []string{`{}`, `{"name":"lamp_09"}`, `{"tag":"rare"}`, `{"tag":"rarre"}`, `{"tag":"home"}`, `{"query":"lamp_09"}`} {
			expect.Lacks(t, helvetest.Call[string](t, tools, "search_tools", arguments), "lamp_09", "rare")
		}
	}
}

func TestEverydayWordsFindWhatAnAPICallsOtherwise(t *testing.T) {
	route := func(name, title, target string, risk helve.Risk) helve.Definition {
		return helve.Definition{Name: name, Title: title, Description: title, Target: target + " 00", Risk: risk}
	}
	index := search.New(corpus.Registry(t, []helve.Definition{
		route("a_list_tickets", "List tickets", "GET http://desk/teams/{team}/boards/{board}/tickets", helve.R1),
		route("b_list_tickets", "List tickets", "GET http://desk/tickets", helve.R1),
		route("update_ticket", "Update a ticket", "PATCH http://desk/tickets/{id}", helve.R3),
		route("delete_ticket", "Delete a ticket", "DELETE http://desk/tickets/{id}", helve.R3),
		route("delete_ticket_note", "Delete a ticket note", "DELETE http://desk/notes/{id}", helve.R3),
		route("get_account", "Get the authenticated user", "GET http://desk/account", helve.R1),
	}))
	for query, want := range map[string]string{
		"close a ticket": "update_ticket", "remove a ticket": "delete_ticket", "who am I": "get_account", "show tickets": "b_list_tickets",
	} {
		expect.Equal(t, find(t, index, query)[0], want)
	}
}

func TestAnEmptyArgumentCountsAsLeftOut(t *testing.T) {
	tools := search.New(lamps(t)).Disclose()
	expect.Equal(t, ask(t, tools, `{"query":"","name":"lamp_07","tag":""}`).names(), []string{"lamp_07"})
	expect.Equal(t, len(ask(t, tools, `{"query":"","name":"","tag":"rare"}`).More), 10)
}
