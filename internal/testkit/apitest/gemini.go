package apitest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type gemini struct{}

func (gemini) check(c *checker, request *value) {
	for _, tool := range request.Get("tools").List() {
		functions := tool.Get("functionDeclarations").List()
		c.refuseIf(len(functions) == 0 || len(functions) > 512, "a tool must have 1 to 512 functions")
		for _, f := range functions {
			c.geminiFunction(f)
		}
	}
	var open []string
	for _, content := range request.Get("contents").List() {
		var made, answered []string
		for _, part := range content.Get("parts").List() {
			c.refuseIf(len(part.Members) == 0, "a part has no data")
			if call := part.Get("functionCall"); call != nil {
				c.refuseIf(made == nil && part.Get("thoughtSignature") == nil, "the first call lacks its thought signature")
				made = append(made, call.Get("name").Str())
			}
			if response := part.Get("functionResponse"); response != nil {
				answered = append(answered, response.Get("name").Str())
				response.Get("response").Walk(func(v *value) { c.refuseIf(v.Get("$ref") != nil, "a $ref names no media") })
				for _, media := range response.Get("parts").List() {
					mimeType := media.At("inlineData", "mimeType").Str()
					c.refuseIf(!slices.Contains(strings.Fields("image/png image/jpeg image/webp application/pdf text/plain"), mimeType), "media is %q", mimeType)
					data := media.At("inlineData", "data").Str()
					c.refuseIf(strings.HasPrefix(mimeType, "image/") && len(data)/4*3 > 7<<20, "an image is over 7 MB")
				}
			}
		}
		c.refuseIf(!slices.Equal(open, answered), "the calls %s got the responses %s", open, answered)
		open = made
	}
	c.refuseIf(len(open) > 0, "calls without an answer: %s", open)
}

func (gemini) parts(r Reply) (parts []object) {
	if r.Text != "" {
		parts = append(parts, object{"text": r.Text})
	}
	for i, call := range r.Calls {
		part := object{"functionCall": object{"name": call.Name, "args": input(call.Arguments)}}
		parts = append(parts, part)
		if i == 0 {
			part["thoughtSignature"] = []byte("sealed")
		}
	}
	return parts
}

func (gemini) response(turn int, reason string, parts ...object) object {
	candidate := object{"content": object{"role": "model", "parts": parts}, "finishReason": reason}
	return object{"responseId": fmt.Sprint("gen_", turn), "candidates": []object{candidate}}
}

func (gemini) finish(r Reply) string { return cmp.Or(r.Stop, pick(r.Cut, "MAX_TOKENS", "STOP")) }

func (a gemini) whole(r Reply, turn int) any {
	return a.response(turn, a.finish(r), a.parts(r)...)
}

func (a gemini) events(r Reply, turn int) (events []object) {
	for _, part := range a.parts(r) {
		events = append(events, a.response(turn, "", part))
	}
	return append(events, a.response(turn, a.finish(r), object{"text": ""}))
}
