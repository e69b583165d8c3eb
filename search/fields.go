package search

import (
	"maps"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// field is a part of a definition.
type field int

const (
	nameField field = iota
	summaryField
	descriptionField
	parameterField // the names of parameters
	detailField    // their descriptions
	valueField     // enum values
	metadataField
	actionField // what its HTTP method does
	fields
)

// texts passes each text of a definition to found.
func texts(def helve.Definition, found func(field, string)) {
	found(nameField, def.Name)
	found(summaryField, summary(def))
	found(actionField, routeOf(def).action())
	found(descriptionField, def.Description)
	input, _ := jsontree.Parse(string(def.InputSchema))
	jsonschema.Walk(input, func(s *jsontree.Value) {
		for _, p := range s.Get("properties").Fields() {
			found(parameterField, p.Key)
		}
		found(detailField, s.Get("description").Str())
		for _, value := range append(s.Get("enum").Strings(), s.Get("const").Str()) {
			found(valueField, value)
		}
	})
	metadataTexts(map[string]any(def.Metadata), func(text string) { found(metadataField, text) })
}

// maxSummary is the length of the longest summary, in bytes.
const maxSummary = 120

// summary says in one line what a tool does: its title, or else its first sentence.
func summary(def helve.Definition) string {
	text := def.Title
	if text == "" {
		text, _, _ = strings.Cut(strings.TrimSpace(def.Description), "\n\n")
	}
	text = strings.Join(strings.Fields(text), " ")
	text, _, _ = strings.Cut(text, ". ")
	return shorten(text, maxSummary)
}

// shorten cuts a text to at most limit bytes, and marks the cut.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

func metadataTexts(v any, found func(string)) {
	switch v := v.(type) {
	case string:
		found(v)
	case []string:
		for _, item := range v {
			found(item)
		}
	case []any:
		for _, item := range v {
			metadataTexts(item, found)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v[key] == true {
				found(key) // a flag's name is all that it says
			}
			metadataTexts(v[key], found)
		}
	}
}
