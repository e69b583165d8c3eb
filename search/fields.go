package search

import (
	"maps"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// field is a part of a definition.
type field int

const (
	nameField field = iota
	descriptionField
	parameterField // the names of parameters
	detailField    // their descriptions
	valueField     // enum values
	metadataField
	fields
)

// texts passes each text of a definition to found.
func texts(def helve.Definition, found func(field, string)) {
	found(nameField, def.Name)
	found(descriptionField, def.Title)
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
