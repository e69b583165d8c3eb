package helve

import (
	"slices"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
	"github.com/helve/helve/internal/shaping"
)

// This file keeps what a plugin's result has beside its content, for an MCP client.

func init() {
	accepted.BesideOf = func(result any) accepted.Beside { return result.(Result).beside() }
}

func (o output) beside() accepted.Beside {
	if o.extras == nil {
		return accepted.Beside{}
	}
	beside := o.extras.beside
	if o.extras.whole != nil {
		beside.Structured = nil // a client could show it to the model in place of the shaped text
	}
	return beside
}

// shapedData shapes the structured content of a result that has several parts. It takes
// the place of the parts that repeated it, and the others stay.
func (o output) shapedData(request shaping.Request) output {
	var parts []Content
	room := request.MaxBytes
	for i, part := range o.content() {
		if _, isData := slices.BinarySearch(o.extras.beside.DataParts, i); !isData {
			parts = append(parts, part)
			room -= len(part.Text)
		}
	}
	request.MaxBytes = max(room, request.MaxBytes/2)
	whole := o.extras.beside.Structured.String()
	text, notes, _ := shaping.Result(whole, request)
	if text == whole {
		return o.withNotes(notes)
	}
	shaped := contentOutput(append(parts, Content{Text: text}))
	shaped.extras.beside = o.extras.beside
	shaped.extras.whole = &o
	return shaped.withNotes(o.notes()).withNotes(notes)
}

func scrubBeside(beside accepted.Beside, scrub secret.Scrubber) accepted.Beside {
	if beside.Structured != nil {
		beside.Structured = jsontree.MustParse(scrubJSON(beside.Structured.String(), scrub))
	}
	beside.Meta = scrubRaw(beside.Meta, scrub)
	beside.OnText = scrubRaw(beside.OnText, scrub)
	return beside
}

func scrubRaw(text []byte, scrub secret.Scrubber) []byte {
	if text == nil {
		return nil
	}
	return []byte(scrubJSON(string(text), scrub))
}
