// Package shaping makes results and schemas small enough for a model to read.
//
// It works only on what the model is given. Validation sees the whole schema, and receipts,
// previews and undo the whole result. Whatever is left out of a result, a note says so.
package shaping

import (
	"fmt"

	"github.com/helve/helve/internal/jsontree"
)

// The sizes of a shaped result, with its notes.
const (
	DefaultBytes = 16 << 10
	MinBytes     = 1 << 10
)

// Request says how to shape one result.
type Request struct {
	// MaxBytes is what the result and its notes may take together.
	MaxBytes int
	// Fields are the dotted paths that the model has asked for.
	Fields []string
	// DefaultFields are those that it gets unasked. Nil is all.
	DefaultFields []string
	// Advice tells the model how to get what was left out.
	Advice Advice
}

// Advice is a sentence for the end of a note.
type Advice string

// The advice for each kind of tool.
const (
	AskForFields Advice = `To get other fields, call again with "_fields", a list of dotted paths.`
	AskForLess   Advice = "Ask for less to see the rest."
	DoNotRepeat  Advice = "The call has succeeded; do not repeat it to see more."
)

// Result returns JSON as the model gets it, with notes on what was left out. It reports false
// if the text is not JSON that it can read. The cost is linear in the text.
func Result(text string, r Request) (shaped string, notes []string, ok bool) {
	if len(text) <= r.MaxBytes && r.Fields == nil && r.DefaultFields == nil {
		return text, nil, true
	}
	v, err := jsontree.Parse(text)
	if err != nil {
		return text, nil, false
	}
	noteBytes := min(max(r.MaxBytes/3, 64), 900)

	wasAsked := false
	if r.Fields != nil {
		picked := pick(v, r.Fields)
		notes = append(notes, picked.unknownNote(noteBytes)...)
		if wasAsked = picked.foundAny(); wasAsked {
			v = picked.value
		}
	}
	if r.DefaultFields != nil && !wasAsked {
		if picked := pick(v, r.DefaultFields); picked.foundAny() {
			v = picked.value
			notes = append(notes, picked.othersNote(r.Advice, noteBytes)...)
		}
	}

	room := r.MaxBytes
	for _, note := range notes {
		room -= len(note) + 1
	}
	if shaped = v.String(); len(shaped) <= room {
		return shaped, notes, true
	}
	f := fitting{root: v, room: max(room-noteBytes-1, smallest), keepsFields: wasAsked}
	f.fit()
	lead := fmt.Sprintf("Truncated: this is part of a result of %d bytes.", len(text))
	return f.root.String(), append(notes, f.note(lead, r.Advice, noteBytes)), true
}
