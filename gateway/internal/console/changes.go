package console

import (
	"encoding/json"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// maxShortValue is the length of the longest value that is shown beside the other, not as a diff.
const maxShortValue = 80

// changeRow is one field of a preview, as a card shows it.
type changeRow struct {
	Label, Path string
	// Before and After have no Kind where there is no value.
	Before, After value
	// Diff is set for long values, and is shown in their place.
	Diff []diffLine
	// IsDecoded says that the diff is of what the values stand for as base64.
	IsDecoded bool
	Cut       bool
}

// value is a JSON value as a page shows it. Its kinds are those of an [argument].
type value struct{ Kind, Value string }

func valueOf(v *jsontree.Value) value {
	switch v.Kind {
	case jsontree.String:
		return value{"string", v.Text}
	case jsontree.Number:
		return value{"number", v.String()}
	case jsontree.Bool, jsontree.Null:
		return value{"literal", v.String()}
	}
	return value{"json", v.String()}
}

func parseValue(raw json.RawMessage) value {
	if raw == nil {
		return value{}
	}
	parsed, err := jsontree.Parse(string(raw))
	if err != nil {
		return value{"json", string(raw)}
	}
	return valueOf(parsed)
}

func (v value) isLong() bool { return len(v.Value) > maxShortValue || strings.Contains(v.Value, "\n") }

// isBlank reports whether there is no text to compare another with.
func (v value) isBlank() bool { return v.Value == "" || v.isNull() }

func (v value) isNull() bool { return v == value{"literal", "null"} }

// lines returns the text that a diff compares.
func (v value) lines() string {
	if v.isNull() {
		return ""
	}
	if v.Kind == "json" {
		return indent(v.Value)
	}
	return v.Value
}

func changeRows(changes []helve.Change) (rows []changeRow) {
	for _, change := range changes {
		row := changeRow{
			Label:  labelOfPointer(change.Path),
			Path:   change.Path,
			Before: parseValue(change.Before),
			After:  parseValue(change.After),
			Cut:    change.Cut,
		}
		row.Diff, row.IsDecoded = row.compare()
		if row.Diff != nil && row.After.isNull() {
			row.Diff = appendLines(row.Diff, lineRemark, "The field is cleared.")
		}
		rows = append(rows, row)
	}
	return rows
}

// compare returns the diff of a row that needs one.
func (row changeRow) compare() (_ []diffLine, isDecoded bool) {
	before, after := row.Before, row.After
	// A diff shows no types, and so would hide the change from a list to a string that spells it.
	if before.Kind != after.Kind && !before.isBlank() && !after.isBlank() {
		return nil, false
	}
	oldText, hasOld := row.decode(before)
	newText, hasNew := row.decode(after)
	switch {
	case hasOld && hasNew && oldText != newText:
		return diff(oldText, newText), true
	case before.isLong() || after.isLong():
		return diff(before.lines(), after.lines()), false
	}
	return nil, false
}

// decode returns the text that one of the row's values stands for, if it is base64 or blank.
func (row changeRow) decode(v value) (text string, ok bool) {
	if v.Kind == "string" {
		text = decoded(v.Value)
		if text == "" && row.Cut {
			text = decodedPart(v.Value)
		}
	}
	return text, text != "" || v.isBlank()
}

// IsSecret reports whether the row is of a secret, which is listed even if it stays the same.
func (row changeRow) IsSecret() bool {
	return row.Before.Value == secret.Masked && row.After.Value == secret.Masked
}

func labelOfPointer(pointer string) string {
	if pointer == "" {
		return "All of it"
	}
	if !strings.HasPrefix(pointer, "/") { // a tool's own preview may have given a name
		return words(pointer)
	}
	steps := jsontree.SplitPointer(pointer)
	for i, step := range steps {
		steps[i] = words(step)
	}
	return strings.Join(steps, " › ")
}
