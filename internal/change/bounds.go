package change

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// The bounds of a preview.
const (
	maxChanges    = 100
	maxValueBytes = 32 << 10
	// maxBytes is shared by all values. Once it is used up, each is cut to minValueBytes.
	maxBytes      = 96 << 10
	minValueBytes = 200
	maxWords      = 1000
	// contextLines is how many unchanged lines stay around the changed part of a long text.
	contextLines = 3
)

// bounded returns the preview within its bounds. It says so wherever it has cut something.
func (p Preview) bounded() Preview {
	p.Subject = shorten(strings.Join(strings.Fields(p.Subject), " "), 300)
	p.Note = shorten(p.Note, maxWords)
	p.NoUndo = shorten(p.NoUndo, maxWords)
	if len(p.Changes) > maxChanges {
		p.Note = strings.TrimSpace(fmt.Sprintf("%s %d more fields change, and are not shown.", p.Note, len(p.Changes)-maxChanges))
	}
	room := maxBytes
	for _, list := range []*[]Change{&p.Watched, &p.Changes} {
		var kept []Change
		for _, c := range (*list)[:min(len(*list), maxChanges)] {
			c = c.bounded(max(min(room/2, maxValueBytes), minValueBytes))
			room -= len(c.Before) + len(c.After)
			kept = append(kept, c)
		}
		*list = kept
	}
	return p
}

// bounded cuts both values to about a limit, and makes sure that they are JSON.
func (c Change) bounded(limit int) Change {
	c.Path = shorten(c.Path, 300)
	before := parseValue(c.Before)
	after := parseValue(c.After)
	if len(c.Before) > limit || len(c.After) > limit {
		c.Cut = true
		if before.Is(jsontree.String) && after.Is(jsontree.String) {
			before.Text, after.Text = differingParts(before.Text, after.Text, limit)
		}
	}
	c.Before = cutValue(before, limit)
	c.After = cutValue(after, limit)
	return c
}

// parseValue reads a value that a tool's own preview may have given as plain text.
func parseValue(text json.RawMessage) *jsontree.Value {
	if text == nil {
		return nil
	}
	value, err := jsontree.Parse(string(text))
	if err != nil {
		return jsontree.NewString(string(text))
	}
	return value
}

func cutValue(v *jsontree.Value, limit int) json.RawMessage {
	if v == nil {
		return nil
	}
	text := v.Append(nil)
	if len(text) <= limit {
		return text
	}
	shown := string(text)
	if v.Is(jsontree.String) {
		shown = v.Text
	}
	// Escapes can make the text six times as long.
	for size := limit; len(text) > limit && size > 0; size /= 2 {
		text = jsontree.AppendString(nil, shorten(shown, size*9/10))
	}
	return text
}

// differingParts leaves out what two texts start and end with alike, so that cutting them
// does not hide the change. It keeps a few lines on each side, if those are short.
func differingParts(a, b string, limit int) (_, _ string) {
	start := 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	end := 0
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	margin := limit / 8
	leading := a[max(start-margin, 0):start]
	if lines := strings.SplitAfter(leading, "\n"); len(lines) > contextLines+1 {
		leading = strings.Join(lines[len(lines)-contextLines-1:], "")
	}
	trailing := a[len(a)-end:][:min(end, margin)]
	if lines := strings.SplitAfter(trailing, "\n"); len(lines) > contextLines+1 {
		trailing = strings.Join(lines[:contextLines+1], "")
	}
	if len(leading) < start {
		leading = "…\n" + leading
	}
	if len(trailing) < end {
		trailing += "…"
	}
	part := func(text string) string { return strings.ToValidUTF8(leading+text[start:len(text)-end]+trailing, "") }
	return part(a), part(b)
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
