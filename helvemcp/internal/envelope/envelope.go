// Package envelope reads the JSON-RPC request around a tools/call or a tools/list, in one pass.
//
// Like a generated decoder, it accepts only what is ordinary, and gives up at the first
// surprise without saying why. The SDK then reads the same text, and words any refusal.
package envelope

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// The methods that Read accepts.
const (
	Call = "tools/call"
	List = "tools/list"
)

// maxDepth keeps well within the 1,000 levels that the SDK allows a whole message.
const maxDepth = 900

// Request is a request for a call or a list.
type Request struct {
	// ID is an int64 or a string.
	ID     any
	Method string

	// Name and Arguments are those of a call. Arguments is nil or a JSON object.
	Name      string
	Arguments []byte
	// Cursor is that of a list.
	Cursor string
	// Meta is nil or an object.
	Meta *jsontree.Value
}

// Read returns the request in a body, or false if there is anything surprising about it:
// another method, a member that is unknown, repeated or null, or text that is not strict JSON.
// The request's arguments are a part of body.
func Read(body []byte) (Request, bool) {
	r := reader{body: body, text: string(body)}
	r.object(r.readMember)
	r.at = jsontree.SkipSpace(r.text, r.at)
	if r.failed || r.at < len(r.text) || r.version != "2.0" || r.request.ID == nil {
		return Request{}, false
	}
	switch r.request.Method {
	case Call:
		return r.request, r.request.Name != "" && !r.hasCursor
	case List:
		return r.request, !r.hasName && r.request.Arguments == nil
	}
	return Request{}, false
}

// ID returns a request's id or a progress token as an int64 or a string. It returns nil for
// any other value, and for an integer that the SDK, which reads it as a float, might round.
func ID(v *jsontree.Value) any {
	const maxDigits = 15
	if v.Is(jsontree.String) {
		return v.Text
	}
	if v.Is(jsontree.Number) && len(v.Text) <= maxDigits && v.Text != "-0" {
		if n, err := strconv.ParseInt(v.Text, 10, 64); err == nil {
			return n
		}
	}
	return nil
}

type reader struct {
	body   []byte
	text   string // the same bytes
	at     int
	failed bool
	arena  strings.Builder

	request            Request
	version            string
	hasName, hasCursor bool
}

func (r *reader) readMember(key string) {
	switch key {
	case "jsonrpc":
		r.version = r.string()
	case "id":
		r.request.ID = r.id()
	case "method":
		r.request.Method = r.string()
	case "params":
		r.object(r.readParameter)
	default:
		r.failed = true
	}
}

func (r *reader) readParameter(key string) {
	switch key {
	case "name":
		r.request.Name = r.string()
		r.hasName = true
	case "cursor":
		r.request.Cursor = r.string()
		r.hasCursor = true
	case "arguments":
		r.request.Arguments = r.arguments()
	case "_meta":
		r.request.Meta = r.meta()
	default:
		r.failed = true
	}
}

// object has read take the value of each member. It fails at a key that it has seen before.
func (r *reader) object(read func(key string)) {
	r.expect('{')
	if r.take('}') {
		return
	}
	seen := make([]string, 0, 4) // read fails at an unknown key, so there are no more
	for !r.failed {
		key := r.string()
		r.expect(':')
		if r.failed || slices.Contains(seen, key) {
			r.failed = true
			return
		}
		seen = append(seen, key)
		read(key)
		if !r.take(',') {
			r.expect('}')
			return
		}
	}
}

// peek skips white space, and returns the next byte, or 0 at the end.
func (r *reader) peek() byte {
	r.at = jsontree.SkipSpace(r.text, r.at)
	if r.at == len(r.text) {
		return 0
	}
	return r.text[r.at]
}

func (r *reader) take(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.at++
	return true
}

func (r *reader) expect(c byte) {
	if !r.take(c) {
		r.failed = true
	}
}

func (r *reader) string() string {
	r.expect('"')
	text, end, flaw := jsontree.ScanString(r.text, r.at, jsontree.SkipPlain(r.text, r.at), &r.arena)
	if flaw != jsontree.NoFlaw {
		r.failed = true
	}
	r.at = end
	return text
}

func (r *reader) id() any {
	if r.peek() == '"' {
		return r.string()
	}
	start := r.at
	r.at, _ = jsontree.ScanNumber(r.text, start)
	return ID(jsontree.NewNumber(r.text[start:r.at]))
}

// arguments checks that an object is JSON, and leaves the reading of it to the tool.
func (r *reader) arguments() []byte {
	end := -1
	if r.peek() == '{' {
		end = jsontree.SkipValue(r.text, r.at, maxDepth)
	}
	if end < 0 {
		r.failed = true
		return nil
	}
	start := r.at
	r.at = end
	return r.body[start:end:end]
}

func (r *reader) meta() *jsontree.Value {
	parser := jsontree.Parser{MaxDepth: maxDepth}
	meta, end, err := parser.ParseAt(r.text, r.at)
	if err != nil || !meta.Is(jsontree.Object) {
		r.failed = true
		return nil
	}
	r.at = end
	// The SDK reads these numbers as floats, and refuses one that is too large.
	meta.Walk(func(v *jsontree.Value) {
		if !v.Is(jsontree.Number) {
			return
		}
		if _, err := strconv.ParseFloat(v.Text, 64); err != nil {
			r.failed = true
		}
	})
	return meta
}
