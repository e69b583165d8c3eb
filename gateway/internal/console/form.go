package console

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// field is one argument in the form that tries a tool.
type field struct {
	Key, Label, Description, Type, Default, Value string
	// Options are the values to choose from, as JSON.
	Options          []string
	Required, Secret bool
}

// Name keeps an argument apart from the form's own fields. It escapes the characters that a
// browser would not send back as they are.
func (f field) Name() string {
	quoted := strconv.Quote(f.Key)
	return "arg." + quoted[1:len(quoted)-1]
}

// Rows returns the height of the field's text area.
func (f field) Rows() int {
	const columns, most = 80, 16
	rows := 1 + strings.Count(f.Value, "\n") + len(f.Value)/columns
	if f.Type != "string" {
		rows = max(rows, 3)
	}
	return min(rows, most)
}

// fields returns a field for each property, with what was sent in it unless that is secret.
func (s schema) fields(sent url.Values) (fields []field) {
	root := s.root.Possible()
	required := root.Keyword("required").Strings()
	for _, m := range root.Keyword("properties").Fields() {
		property := root.Property(m.Key).Possible()
		f := field{
			Key: m.Key, Label: label(property, m.Key), Description: property.Keyword("description").Str(), Type: "JSON",
			Required: slices.Contains(required, m.Key), Secret: property.IsSecret(),
		}
		if types := slices.DeleteFunc(property.Keyword("type").Strings(), func(t string) bool { return t == "null" }); len(types) == 1 {
			f.Type = types[0]
		}
		if value := property.Keyword("default"); value != nil {
			f.Default = value.String()
		}
		for _, option := range property.Keyword("enum").List() {
			f.Options = append(f.Options, option.String())
		}
		if f.Type == "boolean" && f.Options == nil {
			f.Options = []string{"true", "false"}
		}
		if !f.Secret {
			f.Value = sent.Get(f.Name())
		}
		fields = append(fields, f)
	}
	return fields
}

// argumentsOf returns the arguments that a form holds. It judges none of them, so that
// the answer is the one that a model would get.
func argumentsOf(fields []field, sent url.Values) json.RawMessage {
	if sent.Has("json") {
		return json.RawMessage(sent.Get("json"))
	}
	arguments := jsontree.NewObject()
	for _, f := range fields {
		text := strings.ReplaceAll(sent.Get(f.Name()), "\r\n", "\n")
		if text == "" {
			continue
		}
		value, err := jsontree.Parse(text)
		if err != nil || f.Type == "string" && (f.Options == nil || f.Secret) {
			value = jsontree.NewString(text)
		}
		arguments.Set(f.Key, value)
	}
	return arguments.Append(nil)
}
