package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// controlKind says how the tool's form asks for a value.
type controlKind string

const (
	kindLine     controlKind = "line"      // a string that cannot be long
	kindText     controlKind = "text"      // any other string
	kindLongText controlKind = "long-text" // a string that is likely to have many lines
	kindDate     controlKind = "date"
	kindDateTime controlKind = "date-time"
	kindNumber   controlKind = "number"
	kindSecret   controlKind = "secret"
	kindSelect   controlKind = "select"
	kindFixed    controlKind = "fixed" // required, with one possible value
	kindJSON     controlKind = "json"
	kindObject   controlKind = "object"
	kindList     controlKind = "list"
	kindChoice   controlKind = "choice" // between schemas
)

// control is the part of the tool's form that asks for one value. It comes from the schema
// alone and is shared between requests. What a person has typed is in an input.
type control struct {
	Kind                        controlKind
	Label, Description, Default string
	Required, Nullable          bool
	Options                     []option

	key string // of the property, if it is one
	// types are those that the value can have, other than null.
	types jsonschema.Types
	// inner has an object's properties, a choice's branches, or the one control of a list's items.
	inner []*control
	// size counts this control and all inside it.
	size int
	// hasSecretPart says that an item, or a member of any name, may be secret.
	hasSecretPart bool
}

// option is a value to choose. Value is its JSON.
type option struct{ Value, Label string }

func optionOf(value *jsontree.Value) option {
	text := escapeHidden(value.String())
	// A string keeps its quotes where it could pass for another value.
	_, err := jsontree.Parse(value.Str())
	if plain := value.Str(); err != nil && plain != "" && text == `"`+strings.TrimSpace(plain)+`"` {
		return option{text, plain}
	}
	return option{text, text}
}

// listedOptions returns the values of a const or an enum, or nil.
func listedOptions(schemas jsonschema.Set) (options []option) {
	values := schemas.Keyword("enum").List()
	if only := schemas.Keyword("const"); only != nil {
		values = []*jsontree.Value{only}
	}
	for _, value := range values {
		options = append(options, optionOf(value))
	}
	return options
}

// branchOptions returns the values of a union whose every branch lists its values, or else nil.
func branchOptions(branches []*jsonschema.Node) (options []option) {
	for _, branch := range branches {
		listed := listedOptions(branch.Set())
		if listed == nil {
			return nil
		}
		if title := branch.Set().Keyword("title").Str(); title != "" && len(listed) == 1 {
			listed[0].Label = title + " (" + listed[0].Label + ")"
		}
		options = append(options, listed...)
	}
	return options
}

// longTextWords end the names of properties that usually hold paragraphs.
var longTextWords = []string{"body", "comment", "content", "description", "html", "markdown", "message", "note", "notes", "prompt", "script", "sql", "text"}

// stringKind chooses the control of a string. Only one that cannot be long gets a single
// line, since a browser drops the line breaks of what is pasted there.
func stringKind(schemas jsonschema.Set, key string) controlKind {
	const longestLine = 255
	format := schemas.Keyword("format").Str()
	limit := 0
	if keyword := schemas.Keyword("maxLength"); keyword != nil {
		limit, _ = strconv.Atoi(keyword.Text)
	}
	name := strings.ToLower(words(key))
	lastWord := name[strings.LastIndex(name, " ")+1:]
	switch {
	case format == "date":
		return kindDate
	case format == "date-time":
		return kindDateTime
	case slices.Contains([]string{"email", "uri", "uuid", "hostname", "ipv4", "ipv6", "time", "duration"}, format):
		return kindLine
	case limit > 0 && limit <= longestLine:
		return kindLine
	case schemas.Keyword("contentMediaType") != nil || slices.Contains(longTextWords, lastWord):
		return kindLongText
	}
	return kindText
}

// hasInner reports whether the control is made of other controls.
func (c *control) hasInner() bool {
	return c.Kind == kindObject || c.Kind == kindList || c.Kind == kindChoice
}

// typeName names some types for people.
func typeName(types jsonschema.Types) string {
	switch types {
	case jsonschema.StringType:
		return "text"
	case jsonschema.IntegerType:
		return "integer"
	case jsonschema.NumberType, jsonschema.FractionType:
		return "number"
	case jsonschema.BooleanType:
		return "true or false"
	case jsonschema.ArrayType:
		return "list"
	case jsonschema.ObjectType:
		return "object"
	}
	return "value"
}
