package helve

import (
	"slices"

	"github.com/helve/helve/internal/shaping"
)

// SplitNotes returns the result without its notes, and the notes. A note tells the model
// what the tool's own output does not: that there is another page, or what shaping has left
// out. [Result.Text] and [Result.Content] end with the notes, so most programs need not ask.
func (r Result) SplitNotes() (Result, []string) {
	notes := r.notes()
	if notes != nil {
		r.extras = r.copyExtras()
		r.extras.notes = nil
	}
	return r, slices.Clone(notes)
}

func (o output) notes() []string {
	if o.extras == nil {
		return nil
	}
	return o.extras.notes
}

// withNotes returns the output with more notes.
func (o output) withNotes(notes []string) output {
	if len(notes) > 0 {
		o.extras = o.copyExtras()
		o.extras.notes = slices.Concat(o.extras.notes, notes)
	}
	return o
}

// roomBeside returns what notes leave of a limit. The text always keeps half of it.
func roomBeside(notes []string, limit int) int {
	room := limit
	for _, note := range notes {
		room -= len(note) + len("\n")
	}
	return max(room, (limit+1)/2)
}

// room returns the limit on the text without its notes, which is 0 if there is none.
func (r *Result) room() int { return roomBeside(r.notes(), r.limit) }

// withinLimit returns the text of a success as the registry's limit leaves it, and its notes.
func (r *Result) withinLimit() (text string, notes []string) {
	room := r.room()
	if r.isJSON && room > 0 && len(r.text) > room {
		if text, notes, ok := shaping.Result(r.text, shaping.Request{MaxBytes: room, Advice: shaping.AskForLess}); ok {
			return text, append(notes, r.notes()...)
		}
	}
	return cut(r.text, room), r.notes()
}

func appendNotes(content []Content, notes []string) []Content {
	for _, note := range notes {
		content = append(content, Content{Kind: KindText, Text: note})
	}
	return content
}
