package console

import (
	"slices"
	"strings"
	"time"

	"github.com/helve/helve/internal/jsonschema"
	"github.com/helve/helve/internal/jsontree"
)

// input is a control with what a person has put in it.
type input struct {
	// The control is a copy, since what was typed can need another kind.
	control
	// Name is what its text is sent under. Its boxes and buttons have names made from that.
	Name string
	// Text is what the page shows in it, and never holds a secret.
	Text string
	// Kept is its secrets, sealed, or "".
	Kept string
	// Lost is a sealed secret that no longer opens. It is sent again, so that no call goes out without
	// the secret until the person says so.
	Lost string
	// Inner has an object's properties, a list's items or a choice's branches.
	Inner []*input
	// ItemID is set in a list's item. It stays the same when other items are removed.
	ItemID string
	// IsChosen is set in the branch of a choice that the person took.
	IsChosen bool
	// IsNull and IsEmpty are its boxes, which send null and an empty list.
	IsNull, IsEmpty bool
	HasFocus        bool
	Problems        []string

	// typed is the text with its secrets.
	typed string
	// flaw says why the input cannot be sent as it is, or is "".
	flaw string
}

// Hint says what the input takes.
func (in *input) Hint() string {
	switch in.Kind {
	case kindDate:
		return "date"
	case kindDateTime:
		return "date and time in UTC"
	case kindSecret:
		return "secret"
	case kindSelect, kindChoice:
		return "one of"
	case kindFixed:
		return "fixed"
	case kindObject:
		return "object"
	case kindJSON:
		return typeName(in.types) + " as JSON"
	}
	return typeName(in.types)
}

// Rows returns the height of the input's text area.
func (in *input) Rows() int {
	const columns, most = 60, 16
	rows := 1 + strings.Count(in.Text, "\n") + len(in.Text)/columns
	if in.Kind != kindText {
		rows = max(rows, 4)
	}
	return min(rows, most)
}

// HasChoice reports whether one of a choice's branches is taken.
func (in *input) HasChoice() bool { return in.chosen() != nil }

func (in *input) chosen() *input {
	i := slices.IndexFunc(in.Inner, func(branch *input) bool { return branch.IsChosen })
	if i < 0 {
		return nil
	}
	return in.Inner[i]
}

// focus puts the cursor in the first place of the input that takes one.
func (in *input) focus() bool {
	if in.Kind == kindObject {
		return slices.ContainsFunc(in.Inner, (*input).focus)
	}
	in.HasFocus = in.Kind != kindFixed
	return in.HasFocus
}

// isBlank reports whether the person has given nothing in the input.
func (in *input) isBlank() bool {
	isGiven := func(inner *input) bool { return !inner.isBlank() }
	switch {
	case in.IsNull || in.IsEmpty || in.flaw != "":
		return false
	case in.Kind == kindChoice:
		return !in.HasChoice()
	case in.hasInner():
		return !slices.ContainsFunc(in.Inner, isGiven)
	}
	return in.typed == ""
}

// leafValue returns the value of an input that holds text, or nil if it is blank. Text that is no
// value of the right type is sent as a string, so that the answer is the one a model would get.
func (in *input) leafValue() *jsontree.Value {
	switch {
	case in.Kind == kindFixed:
		return jsontree.MustParse(in.Options[0].Value)
	case in.typed == "":
		return nil
	case in.Kind == kindDateTime:
		t, _ := parseDateTime(in.typed)
		return jsontree.NewString(t.Format(time.RFC3339Nano))
	case in.takesString():
		return jsontree.NewString(in.typed)
	}
	value, err := jsontree.Parse(in.typed)
	if err != nil {
		return jsontree.NewString(in.typed)
	}
	return value
}

// takesString reports whether what is typed is a string as it is, and not JSON.
func (in *input) takesString() bool {
	switch in.Kind {
	case kindLine, kindText, kindLongText, kindDate:
		return true
	case kindSecret:
		return in.types&jsonschema.StringType != 0
	}
	return false
}

// parseDateTime reads what a browser's control for a date and time sends, as UTC.
func parseDateTime(text string) (_ time.Time, ok bool) {
	t, err := time.Parse("2006-01-02T15:04:05", text)
	if err != nil {
		t, err = time.Parse("2006-01-02T15:04", text)
	}
	return t, err == nil
}

// fitText changes the input's kind if its control would drop the text. Such a text comes from a
// browser without that control, or from a form that was drawn for another schema.
func (in *input) fitText() {
	if in.typed == "" {
		return
	}
	fits := true
	switch in.Kind {
	case kindDate:
		_, err := time.Parse(time.DateOnly, in.typed)
		fits = err == nil
	case kindDateTime:
		_, fits = parseDateTime(in.typed)
	case kindLine:
		fits = !strings.Contains(in.typed, "\n")
	case kindSelect:
		if !slices.ContainsFunc(in.Options, func(o option) bool { return o.Value == in.typed }) {
			in.Options = append(slices.Clip(in.Options), option{in.typed, in.typed})
		}
	}
	if !fits {
		in.Kind = kindText
	}
}
