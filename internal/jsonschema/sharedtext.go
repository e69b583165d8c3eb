package jsonschema

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// The text of a tangled schema is a whole JSON Schema, laid out so that it can be taken apart
// without being parsed: one line for the root, and one for each definition. Compact JSON has
// no other line breaks. If a program rewrites the text, it is read like any other schema.
const (
	sharedStart  = `{"$comment":"shared definitions","allOf":[` + "\n"
	sharedMiddle = "\n" + `],"$defs":{` + "\n"
	sharedEnd    = "\n}}"
	sharedComma  = ",\n"
)

// Shared is the text of some definitions that are ready to go into a tool's $defs.
type Shared []byte

func sharedText(root *entry, defs []*entry) json.RawMessage {
	size := len(sharedStart+sharedMiddle+sharedEnd) + len(root.shared.text)
	for _, e := range defs {
		size += len(`"":`+sharedComma) + len(e.name) + len(e.shared.text)
	}
	text := append(make([]byte, 0, size), sharedStart...)
	text = append(text, root.shared.text...)
	text = append(text, sharedMiddle...)
	for i, e := range defs {
		if i > 0 {
			text = append(text, sharedComma...)
		}
		text = append(jsontree.AppendString(text, e.name), ':')
		text = append(text, e.shared.text...)
	}
	return append(text, sharedEnd...)
}

// SplitShared takes apart a schema that a [Library] wrote with its references kept. The root is nil for any other text.
func SplitShared(text json.RawMessage) (root *jsontree.Value, defs Shared) {
	rest, hasStart := bytes.CutPrefix(text, []byte(sharedStart))
	rest, hasEnd := bytes.CutSuffix(rest, []byte(sharedEnd))
	if !hasStart || !hasEnd {
		return nil, nil
	}
	rootText, defs, _ := bytes.Cut(rest, []byte(sharedMiddle))
	root, _ = jsontree.Parse(string(rootText))
	return root, defs
}

// JoinShared returns the text of a schema, with definitions of one library added to its $defs.
func JoinShared(root *jsontree.Value, shared []Shared) json.RawMessage {
	if shared == nil {
		return root.Append(nil)
	}
	// With $defs last, its end and the root's can be cut off, and the definitions appended.
	open := &jsontree.Value{Kind: jsontree.Object, Members: slices.Clone(root.Members)}
	open.Delete("$defs")
	open.Set("$defs", &jsontree.Value{Kind: jsontree.Object, Members: root.Get("$defs").Fields()})
	text := bytes.TrimSuffix(open.Append(nil), []byte("}}"))

	seen := map[string]bool{}
	for i, defs := range shared {
		text = slices.Grow(text, len(defs)+len(",}}"))
		for def := range bytes.SplitSeq(defs, []byte(sharedComma)) {
			name, _, _ := bytes.Cut(def, []byte(":"))
			if len(def) == 0 || seen[string(name)] {
				continue
			}
			if i < len(shared)-1 {
				seen[string(name)] = true
			}
			if text[len(text)-1] != '{' {
				text = append(text, ',')
			}
			text = append(text, def...)
		}
	}
	return append(text, "}}"...)
}
