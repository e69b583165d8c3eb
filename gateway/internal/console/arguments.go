package console

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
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

// flatten returns a row for every value in the arguments, in their order.
func (s schema) flatten(raw json.RawMessage) []argument {
	value, err := jsontree.Parse(string(raw))
	if err != nil || !value.Is(jsontree.Object) {
		return []argument{{Label: "Arguments", Kind: "json", Value: string(raw)}}
	}
	if len(value.Members) == 0 {
		return nil
	}
	return appendRows(nil, argument{}, value, s.root)
}

// appendRows adds the rows of one value, to which the schemas apply.
func appendRows(rows []argument, row argument, value *jsontree.Value, schemas jsonschema.Set) []argument {
	if len(value.Members)+len(value.Items) == 0 || len(row.Path) > maxPath {
		shown := valueOf(value)
		row.Kind, row.Value = shown.Kind, shown.Value
		return append(rows, row)
	}
	// The branch that the value takes comes first, so its labels win.
	schemas = schemas.For(value).Possible()
	for _, m := range value.Members {
		property := schemas.Property(m.Key)
		inner := argument{Label: label(property, m.Key), Path: m.Key, Description: property.Possible().Keyword("description").Str()}
		if m.Key == "" || strings.ContainsAny(m.Key, `.[]" `) {
			inner.Path = jsontree.Quote(m.Key) // or it could pass for a nested value
		}
		if row.Path != "" {
			inner.Label = row.Label + " › " + inner.Label
			inner.Path = row.Path + "." + inner.Path
		}
		rows = appendRows(rows, inner, m.Value, schemas.Member(m.Key))
	}
	for i, item := range value.Items {
		inner := argument{Label: row.Label + " › " + strconv.Itoa(i+1), Path: row.Path + "[" + strconv.Itoa(i) + "]"}
		if i == 0 {
			inner.Description = row.Description
		}
		rows = appendRows(rows, inner, item, schemas.Item(i))
	}
	return rows
}
