package apitest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

type chat struct{}

func (chat) check(c *checker, request *value) {
	tools := request.Get("tools")
	c.refuseIf(tools != nil && len(tools.Items) == 0 || len(tools.List()) > 128, "tools must have 1 to 128 items")
	for _, tool := range tools.List() {
		c.openAIFunction(tool.Get("function"))
	}
	var open []string
	for _, m := range request.Get("messages").List() {
		if m.Get("role").Str() == "tool" {
			c.refuseIf(len(open) == 0 || open[0] != m.Get("tool_call_id").Str(), "a tool message answers no call: %s", m)
			c.refuseIf(m.Get("content").Str() == "", "a tool message needs text")
			open = open[min(len(open), 1):]
			continue
		}
		c.refuseIf(len(open) > 0, "calls without an answer: %s", open)
		for _, call := range m.Get("tool_calls").List() {
			open = append(open, call.Get("id").Str())
		}
	}
	c.refuseIf(len(open) > 0, "calls without an answer: %s", open)
}

func (chat) finish(r Reply) string {
	return cmp.Or(r.Stop, pick(r.Cut, "length", pick(r.Calls != nil, "tool_calls", "stop")))
}

func (a chat) whole(r Reply, turn int) any {
	var calls []object
	for i, call := range r.Calls {
		calls = append(calls, object{"id": callID(turn, i), "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
	}
	message := object{"role": "assistant", "content": r.Text, "tool_calls": calls}
	return object{"id": fmt.Sprint("chat_", turn), "choices": []object{{"message": message, "finish_reason": a.finish(r)}}}
}

// events interleaves the fragments of parallel calls.
func (a chat) events(r Reply, turn int) (events []object) {
	add := func(choice object) {
		events = append(events, object{"id": fmt.Sprint("chat_", turn), "choices": []object{choice}})
	}
	add(object{"delta": object{"role": "assistant", "content": r.Text}})
	for half := range 2 {
		for i, call := range r.Calls {
			delta := object{"index": i, "function": object{"arguments": halves(call.Arguments)[half], "name": pick(half == 0, call.Name, "")}}
			if half == 0 {
				delta["id"], delta["type"] = callID(turn, i), "function"
			}
			add(object{"delta": object{"tool_calls": []object{delta}}})
		}
	}
	add(object{"delta": object{}, "finish_reason": a.finish(r)})
	return events
}

type responses struct{}

func (responses) check(c *checker, request *value) {
	loaded := 0
	deferred := false
	search := false
	for _, tool := range request.Get("tools").List() {
		if tool.Get("type").Str() == "tool_search" {
			search = true
			continue
		}
		c.openAIFunction(tool)
		c.refuseIf(!tool.Get("strict").Is(jsontree.Bool), "strict is not stated")
		deferred = deferred || tool.Get("defer_loading").IsTrue()
		loaded += pick(tool.Get("defer_loading").IsTrue(), 0, 1)
	}
	c.refuseIf(loaded > 128, "too many tools")
	c.refuseIf(deferred != search, "deferred tools and tool search need each other")
	var open []string
	reasoned := false
	for _, item := range request.Get("input").List() {
		id := item.Get("call_id").Str()
		switch item.Get("type").Str() {
		case "reasoning":
			reasoned = item.Get("encrypted_content").Str() == "sealed"
		case "function_call":
			c.refuseIf(!reasoned, "%s came without its reasoning item", id)
			open = append(open, id)
		case "function_call_output":
			c.refuseIf(!slices.Contains(open, id) || item.Get("output") == nil, "an output answers no call: %s", item)
			open = slices.DeleteFunc(open, func(o string) bool { return o == id })
			reasoned = false
			for _, part := range item.Get("output").List() {
				c.refuseIf(len(part.Get("image_url").Str()) > 20<<20, "an image's URL is too long")
			}
		}
	}
	c.refuseIf(len(open) > 0, "calls without an answer: %s", open)
}

func (responses) output(r Reply, turn int) []object {
	items := []object{{"type": "reasoning", "id": fmt.Sprint("rs_", turn), "summary": []object{}, "encrypted_content": "sealed"}}
	if r.Text != "" {
		items = append(items, object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.Text}}})
	}
	for i, call := range r.Calls {
		items = append(items, object{
			"type": "function_call", "id": "fc_" + callID(turn, i), "call_id": callID(turn, i), "name": call.Name, "arguments": call.Arguments,
			"status": pick(r.Cut && i == len(r.Calls)-1, "incomplete", "completed"),
		})
	}
	return items
}

func (a responses) whole(r Reply, turn int) any {
	response := object{"id": fmt.Sprint("resp_", turn), "status": "completed", "output": a.output(r, turn)}
	if r.Cut || r.Stop != "" {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": cmp.Or(r.Stop, "max_output_tokens")}
	}
	return response
}

func (a responses) events(r Reply, turn int) (events []object) {
	for i, item := range a.output(r, turn) {
		events = append(events,
			object{"type": "response.output_item.added", "output_index": i, "item": object{"type": item["type"], "id": item["id"]}},
			object{"type": "response.output_item.done", "output_index": i, "item": item})
	}
	return append(events, object{"type": pick(r.Cut, "response.incomplete", "response.completed"), "response": a.whole(r, turn)})
}
