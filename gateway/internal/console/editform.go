package console

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// maxEditBytes is the size of the largest arguments whose form, once encoded, fits in maxForm.
const maxEditBytes = maxForm / 8

// editForm is the form in which a person changes the arguments of a pending operation.
type editForm struct {
	Fields []editField
	IsOpen bool

	original *jsontree.Value
}

// editField is a field of the tool's form, filled in from an argument.
type editField struct {
	field
	// IsGiven says that the call has this argument.
	IsGiven bool
	// IsTicked is the box that tells absent from empty. It leaves out an argument that is
	// given, and sends one that is not as an empty string.
	IsTicked bool
	// Problems are what was wrong with it when the form was sent.
	Problems []string

	// typed is what was sent in it. Unlike Value, it can be a secret.
	typed string
	// isChanged says that typed differs from what the form began with.
	isChanged bool
}

// BoxName is the name of the field's box.
func (f editField) BoxName() string { return "box." + f.Name() }

// IsText reports whether the field holds a string as it is, and not as JSON.
func (f editField) IsText() bool { return f.Type == "string" && (f.Options == nil || f.Secret) }

// NeedsRetyping reports whether a new secret was sent, which the form does not send back.
func (f editField) NeedsRetyping() bool { return f.Secret && f.isChanged }

// editForm returns a field for each property of the tool and each further argument. It returns
// nil for arguments that a form cannot hold.
func (s schema) editForm(arguments json.RawMessage) *editForm {
	original, err := jsontree.Parse(string(arguments))
	if err != nil || !original.Is(jsontree.Object) || len(arguments) > maxEditBytes {
		return nil
	}
	fields := s.fields(nil)
	for _, m := range original.Members {
		if !slices.ContainsFunc(fields, func(f field) bool { return f.Key == m.Key }) {
			fields = append(fields, field{Key: m.Key, Label: label(nil, m.Key), Type: "JSON"})
		}
	}
	form := &editForm{original: original}
	for _, f := range fields {
		given := original.Get(f.Key)
		if given != nil {
			f = f.filledWith(given)
		}
		form.Fields = append(form.Fields, editField{field: f, IsGiven: given != nil})
	}
	return form
}

// filledWith returns the field with a value in it. If its usual control would lose or hide
// any of that value, it becomes a field for JSON.
func (f field) filledWith(v *jsontree.Value) field {
	text := escapeHidden(v.String())
	switch {
	case f.Secret || v.Str() == secret.Masked:
		f.Secret = true
		f.Default = secret.Masked
	case slices.Contains(f.Options, text):
		f.Value = text
	case f.Options == nil && f.Type == "string" && v.Is(jsontree.String) && isTypable(v.Text):
		f.Value = v.Text
	case f.Options == nil && (f.Type == "integer" || f.Type == "number"):
		f.Value = text
	default:
		if f.Type != "array" && f.Type != "object" {
			f.Type = "JSON"
		}
		f.Options = nil
		f.Value = indent(text)
	}
	return f
}

// isTypable reports whether a text area shows all of a text, and sends it back as it is.
func isTypable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return isHidden(r) && r != '\n' && r != '\t' })
}

// escapeHidden writes the hidden characters in compact JSON as escapes.
func escapeHidden(text string) string {
	var b strings.Builder
	for _, r := range text {
		if !isHidden(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// fill puts what a person has sent into the form.
func (form *editForm) fill(sent url.Values) {
	form.IsOpen = true
	for i := range form.Fields {
		f := &form.Fields[i]
		f.IsTicked = sent.Has(f.BoxName())
		if !sent.Has(f.Name()) {
			continue
		}
		f.typed = strings.ReplaceAll(sent.Get(f.Name()), "\r\n", "\n") // a browser sends each line break so
		f.isChanged = f.typed != f.Value
		if !f.Secret {
			f.Value = f.typed
		}
	}
}

// arguments returns the original arguments with the person's changes, so a field that they
// did not touch keeps its exact value. It reports false if a field has a problem.
func (form *editForm) arguments() (_ json.RawMessage, ok bool) {
	edited := form.original.Clone()
	ok = true
	for i := range form.Fields {
		f := &form.Fields[i]
		switch {
		case f.IsGiven && f.IsTicked:
			edited.Delete(f.Key)
		case !f.isChanged && !f.IsTicked:
		case f.IsText():
			edited.Set(f.Key, jsontree.NewString(f.typed))
		case strings.TrimSpace(f.typed) == "":
			edited.Delete(f.Key)
		default:
			parsed, err := jsontree.Parse(f.typed)
			if err != nil {
				f.Problems = append(f.Problems, f.syntaxProblem(err))
				ok = false
				continue
			}
			edited.Set(f.Key, parsed)
		}
	}
	return edited.Append(nil), ok
}

func (f editField) syntaxProblem(err error) string {
	switch {
	case f.Type == "integer" || f.Type == "number":
		return "This is not a number."
	case f.Secret: // the error may quote it
		return "This is not JSON. A string needs its quotes."
	}
	return "This is not JSON: " + err.Error()
}

// addProblem shows a problem at the field that a JSON Pointer leads into, if there is one.
func (form *editForm) addProblem(pointer, message string) {
	steps := jsontree.SplitPointer(pointer)
	if len(steps) > 1 {
		message = pointer + ": " + message
	}
	for i := range form.Fields {
		if f := &form.Fields[i]; len(steps) > 0 && f.Key == steps[0] {
			f.Problems = append(f.Problems, message)
		}
	}
}
