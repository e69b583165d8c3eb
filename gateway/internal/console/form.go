package console

import (
	"slices"
	"strconv"
	"strings"
)

// field is one argument in the form that edits an operation.
type field struct {
	Key, Label, Description, Type, Default, Value string
	// Options are the values to choose from, as JSON.
	Options          []string
	Required, Secret bool
}

// Name keeps an argument apart from the form's own fields.
func (f field) Name() string { return "arg." + escapeName(f.Key) }

// escapeName escapes the characters that a browser would not send back as they are.
func escapeName(name string) string {
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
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

// fields returns a field for each property.
func (s schema) fields() (fields []field) {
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
		fields = append(fields, f)
	}
	return fields
}
