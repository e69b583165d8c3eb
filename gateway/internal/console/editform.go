package console

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

const (
	// maxEditBytes is the size of the largest arguments that a form is drawn for.
	maxEditBytes = maxForm / 8
	// maxDrawnBytes is the size of the largest form as it is drawn, once a browser has encoded
	// it. The rest of maxForm is for what the person types.
	maxDrawnBytes = maxForm / 2
	// maxEditFields keeps a form under the 10,000 values that net/url parses. A field sends up to three.
	maxEditFields = 3000
)

// fieldMode says how to read what a field sends. It is sent with the field, since the tool's
// schema can change while a person has the form open.
type fieldMode string

const (
	modeText       fieldMode = "text"
	modeJSON       fieldMode = "json"
	modeSecretText fieldMode = "secret-text"
	modeSecretJSON fieldMode = "secret-json"
)

// editForm is the form in which a person changes the arguments of a pending operation.
type editForm struct {
	Fields []editField
	IsOpen bool

	original *jsontree.Value
}

// editField is a field that is filled in from an argument.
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

// ModeName is the name under which the field's mode is sent.
func (f editField) ModeName() string { return "mode." + f.Name() }

// Mode returns the mode in which the field is drawn.
func (f editField) Mode() fieldMode {
	switch {
	case f.Secret && f.IsText():
		return modeSecretText
	case f.Secret:
		return modeSecretJSON
	case f.IsText():
		return modeText
	}
	return modeJSON
}

// IsText reports whether the field holds a string as it is, and not as JSON.
func (f editField) IsText() bool { return f.Type == "string" && (f.Options == nil || f.Secret) }

// NeedsRetyping reports whether a new secret was sent, which the form does not send back.
func (f editField) NeedsRetyping() bool { return f.Secret && f.isChanged }

// editForm returns the form to offer, or nil if a browser could not send it back.
func (s schema) editForm(arguments json.RawMessage) *editForm {
	form := s.formOf(arguments)
	if form == nil || len(form.Fields) > maxEditFields || form.encodedSize() > maxDrawnBytes {
		return nil
	}
	return form
}

// encodedSize returns how many bytes a browser sends for the fields, with every box ticked.
func (form *editForm) encodedSize() int {
	sent := url.Values{}
	for _, f := range form.Fields {
		sent.Set(f.Name(), strings.ReplaceAll(f.Value, "\n", "\r\n"))
		sent.Set(f.ModeName(), string(f.Mode()))
		sent.Set(f.BoxName(), "on")
	}
	encoded := sent.Encode()
	return len(encoded) + 2*strings.Count(encoded, "~") // a browser escapes it, and Go does not
}

// formOf returns a field for each property of the tool and each further argument. It returns
// nil for arguments that a form cannot hold.
func (s schema) formOf(arguments json.RawMessage) *editForm {
	original, err := jsontree.Parse(string(arguments))
	if err != nil || !original.Is(jsontree.Object) || len(arguments) > maxEditBytes {
		return nil
	}
	fields := s.fields()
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
	for _, r := range hiddenIn(text) {
		if r != '\n' && r != '\t' {
			return false
		}
	}
	return true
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
	form.addLostFields(sent)
	for i := range form.Fields {
		f := &form.Fields[i]
		f.IsTicked = sent.Has(f.BoxName())
		if !sent.Has(f.Name()) {
			continue
		}
		if mode := fieldMode(sent.Get(f.ModeName())); mode != "" && mode != f.Mode() {
			f.redraw(mode, form.original.Get(f.Key))
		}
		f.typed = strings.ReplaceAll(sent.Get(f.Name()), "\r\n", "\n") // a browser sends each line break so
		f.isChanged = f.typed != f.Value
		if f.Secret {
			continue
		}
		f.Value = f.typed
		if f.Options != nil && f.typed != "" && !slices.Contains(f.Options, f.typed) {
			f.Type = "JSON" // a list of options could not show it
			f.Options = nil
		}
	}
}

// addLostFields adds the fields that were drawn for properties which the schema no longer has.
func (form *editForm) addLostFields(sent url.Values) {
	known := map[string]bool{}
	for _, f := range form.Fields {
		known[f.Key] = true
	}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		escaped, isMode := strings.CutPrefix(name, "mode.arg.")
		key, err := strconv.Unquote(`"` + escaped + `"`)
		if isMode && err == nil && !known[key] {
			known[key] = true
			form.Fields = append(form.Fields, editField{field: field{Key: key, Label: label(nil, key), Type: "JSON"}})
		}
	}
}

// redraw makes the field as the person saw it, under another schema. If either schema calls
// it secret, it is.
func (f *editField) redraw(mode fieldMode, given *jsontree.Value) {
	f.Options = nil
	f.Type = "JSON"
	if mode == modeText || mode == modeSecretText {
		f.Type = "string"
	}
	f.Value = ""
	switch {
	case mode == modeSecretText || mode == modeSecretJSON:
		f.Secret = true
	case mode == modeText:
		f.Value = given.Str()
	case given != nil:
		f.Value = indent(escapeHidden(given.String()))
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
