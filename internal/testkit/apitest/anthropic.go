package apitest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"image/png"
	"slices"
	"strings"
)

type messages struct{}

func (messages) check(c *checker, request *value) {
	var strict, optional, unions, deferred int
	tools := request.Get("tools").List()
	for _, tool := range tools {
		if strings.HasPrefix(tool.Get("type").Str(), "tool_search") {
			continue
		}
		o, u := c.anthropicTool(tool)
		strict += pick(tool.Get("strict").IsTrue(), 1, 0)
		optional += o
		unions += u
		deferred += pick(tool.Get("defer_loading").IsTrue(), 1, 0)
	}
	c.refuseIf(strict > 20 || optional > 24 || unions > 16, "%d strict tools, %d optional parameters, %d unions", strict, optional, unions)
	c.refuseIf(len(tools) > 0 && deferred == len(tools), "one tool must stay undeferred")

	var open []string
	for _, m := range request.Get("messages").List() {
		blocks := m.Get("content").List()
		c.refuseIf(len(blocks) == 0, "a message is empty")
		for i, id := range open {
			c.refuseIf(i >= len(blocks) || blocks[i].Get("tool_use_id").Str() != id, "%s has no tool_result at the start of the next message", id)
		}
		open = nil
		for _, block := range blocks {
			if block.Get("type").Str() == "tool_use" {
				c.refuseIf(blocks[0].Get("signature").Str() != "sealed", "the thinking block is missing or changed")
				open = append(open, block.Get("id").Str())
			}
			c.refuseIf(block.Get("is_error").IsTrue() && len(block.Get("content").List()) == 0, "an error needs content")
			for _, part := range block.Get("content").List() {
				mediaType := part.At("source", "media_type").Str()
				c.refuseIf(part.Get("type").Str() == "text" && strings.TrimSpace(part.Get("text").Str()) == "", "a text block is empty")
				c.refuseIf(part.Get("type").Str() == "image" && !slices.Contains(strings.Fields("image/jpeg image/png image/gif image/webp"), mediaType), "an image is %s", mediaType)
				if part.Get("type").Str() == "image" {
					c.anthropicImage(part.At("source", "data").Str())
				}
			}
		}
	}
	c.refuseIf(len(open) > 0, "calls without an answer: %s", open)
}

func (c *checker) anthropicImage(data string) {
	c.refuseIf(len(data) > 5<<20, "an image exceeds 5 MB")
	size, _ := png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
	c.refuseIf(max(size.Width, size.Height) > 8000, "an image's dimensions exceed 8000 pixels")
}

func (messages) stop(r Reply) string {
	return cmp.Or(r.Stop, pick(r.Cut, "max_tokens", pick(r.Calls != nil, "tool_use", "end_turn")))
}

func (a messages) whole(r Reply, turn int) any {
	blocks := []object{{"type": "thinking", "thinking": "Hm.", "signature": "sealed"}}
	if r.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Text})
	}
	for i, call := range r.Calls {
		blocks = append(blocks, object{"type": "tool_use", "id": callID(turn, i), "name": call.Name, "input": input(call.Arguments)})
	}
	return object{"id": fmt.Sprint("msg_", turn), "type": "message", "role": "assistant", "content": blocks, "stop_reason": a.stop(r)}
}

func (a messages) events(r Reply, turn int) []object {
	events := []object{{"type": "message_start", "message": object{"id": fmt.Sprint("msg_", turn), "role": "assistant", "content": []object{}}}}
	index := 0
	add := func(block object, kind, key, text string) {
		events = append(events, object{"type": "content_block_start", "index": index, "content_block": block})
		for _, half := range halves(text) {
			events = append(events, object{"type": "content_block_delta", "index": index, "delta": object{"type": kind, key: half}})
		}
		events = append(events, object{"type": "content_block_stop", "index": index})
		index++
	}
	add(object{"type": "thinking", "thinking": "Hm."}, "signature_delta", "signature", "sealed")
	if r.Text != "" {
		add(object{"type": "text"}, "text_delta", "text", r.Text)
	}
	for i, call := range r.Calls {
		add(object{"type": "tool_use", "id": callID(turn, i), "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Arguments)
	}
	events = append(events, object{"type": "message_delta", "delta": object{"stop_reason": a.stop(r)}})
	if r.Broken {
		return events
	}
	return append(events, object{"type": "message_stop"})
}
