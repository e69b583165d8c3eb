package endpoint

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// opened is a list or an object that the text has begun and not ended.
type opened struct {
	closer byte
	// end is the offset after its last whole value, or 0 if it has none.
	end int
	// tokens counts its keys and values.
	tokens int
}

// startOfJSON returns valid JSON from the start of a longer text. A list keeps only its whole
// items, if it has any. It returns nil unless the text begins a list or an object.
func startOfJSON(text string) json.RawMessage {
	open := openedIn(text)
	last := slices.IndexFunc(open, func(o opened) bool { return o.closer == ']' && o.end > 0 })
	for i := len(open) - 1; last < 0 && i >= 0; i-- {
		if open[i].end > 0 {
			last = i
		}
	}
	if last < 0 {
		return nil
	}
	closed := []byte(text[:open[last].end])
	for _, o := range slices.Backward(open[:last+1]) {
		closed = append(closed, o.closer)
	}
	value, err := jsontree.Parse(string(closed))
	if err != nil {
		return nil
	}
	return value.Append(nil)
}

// openedIn returns what is still open where the text ends, outermost first.
func openedIn(text string) (open []opened) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for len(open) <= jsontree.DefaultDepth {
		token, err := decoder.Token()
		end := int(decoder.InputOffset())
		if err != nil || end == len(text) { // a number at the very end may be cut short
			return open
		}
		switch token {
		case json.Delim('['):
			open = append(open, opened{closer: ']'})
			continue
		case json.Delim('{'):
			open = append(open, opened{closer: '}'})
			continue
		case json.Delim(']'), json.Delim('}'):
			open = open[:len(open)-1]
		}
		if len(open) == 0 {
			return nil
		}
		inner := &open[len(open)-1]
		inner.tokens++
		if inner.closer == ']' || inner.tokens%2 == 0 {
			inner.end = end
		}
	}
	return nil
}
