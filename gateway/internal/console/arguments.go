package console

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// maxPath ends the flattening, since every row repeats its path. What lies deeper is shown as JSON.
const maxPath = 120

// argument is one row of the table that a person approves.
type argument struct {
	// Path is exact, for labels can be alike.
	Label, Path, Description string
	// Kind is "string", "number", "literal" or "json".
	Kind, Value string
}

// schema is a tool's input schema, read only as far as labels and form fields need.
type schema struct{ root *jsontree.Value }

func schemaOf(raw json.RawMessage) schema {
	root, _ := jsontree.Parse(string(raw)) // a tool that is gone has none, and its keys are its labels
	return schema{root}
}

// find returns the value at a path in a subschema, or in one that it refers to or combines.
func (s schema) find(start *jsontree.Value, path ...string) *jsontree.Value {
	const most = 32 // references can form a cycle
	queue := []*jsontree.Value{start}
	for i := 0; i < min(len(queue), most); i++ {
		at := queue[i]
		if found := at.At(path...); found != nil {
			return found
		}
		if pointer, ok := strings.CutPrefix(at.Get("$ref").Str(), "#"); ok {
			queue = append(queue, s.root.At(jsontree.SplitPointer(pointer)...))
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			queue = append(queue, at.Get(keyword).List()...)
		}
	}
	return nil
}

func (s schema) label(property *jsontree.Value, key string) string {
	return cmp.Or(property.Get("title").Str(), words(key), `""`)
}

// flatten returns a row for every value in the arguments, in their order.
func (s schema) flatten(raw json.RawMessage) []argument {
	value, err := jsontree.Parse(string(raw))
	if err != nil || !value.Is(jsontree.Object) {
		return []argument{{Label: "Arguments", Kind: "json", Value: string(raw)}}
	}
	if len(value.Members) == 0 {
		return nil
	}
	return s.rows(nil, argument{}, value, s.root)
}

func (s schema) rows(rows []argument, row argument, value, described *jsontree.Value) []argument {
	if len(value.Members)+len(value.Items) == 0 || len(row.Path) > maxPath {
		switch row.Value = value.String(); value.Kind {
		case jsontree.String:
			row.Kind, row.Value = "string", value.Text
		case jsontree.Number:
			row.Kind = "number"
		case jsontree.Bool, jsontree.Null:
			row.Kind = "literal"
		default:
			row.Kind = "json"
		}
		return append(rows, row)
	}
	for _, m := range value.Members {
		property := s.find(described, "properties", m.Key)
		inner := argument{Label: s.label(property, m.Key), Path: m.Key, Description: s.find(property, "description").Str()}
		if m.Key == "" || strings.ContainsAny(m.Key, `.[]" `) {
			inner.Path = jsontree.Quote(m.Key) // or it could pass for a nested value
		}
		if row.Path != "" {
			inner.Label, inner.Path = row.Label+" › "+inner.Label, row.Path+"."+inner.Path
		}
		rows = s.rows(rows, inner, m.Value, cmp.Or(property, s.find(described, "additionalProperties")))
	}
	for i, item := range value.Items {
		inner := argument{Label: row.Label + " › " + strconv.Itoa(i+1), Path: row.Path + "[" + strconv.Itoa(i) + "]"}
		if i == 0 {
			inner.Description = row.Description
		}
		rows = s.rows(rows, inner, item, cmp.Or(s.find(described, "prefixItems", strconv.Itoa(i)), s.find(described, "items")))
	}
	return rows
}
