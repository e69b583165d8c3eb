package change

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
)

// Template is a call of a tool, with placeholders in the strings of its arguments.
type Template struct {
	Tool      string
	Arguments *jsontree.Value
	// Build, if set, makes the arguments in place of Arguments.
	Build func(Values) (*jsontree.Value, error)
}

// The sources that a placeholder can read.
const (
	FromArguments = "args"
	FromResult    = "result"
	FromBefore    = "before"
)

// placeholder matches {args.path}, and {before} for a whole value. Other braces are text.
var placeholder = regexp.MustCompile(`\{(args|result|before)(?:\.([^{}]+))?\}`)

// Placeholder is a dotted path in one of the sources. The empty path is the whole of it.
type Placeholder struct{ Source, Path string }

// Placeholders lists those of the template.
func (t *Template) Placeholders() (found []Placeholder) {
	t.Arguments.Walk(func(v *jsontree.Value) {
		for _, match := range placeholder.FindAllStringSubmatch(v.Str(), -1) {
			found = append(found, Placeholder{match[1], match[2]})
		}
	})
	return found
}

// Reads reports whether any placeholder reads a source.
func (t *Template) Reads(source string) bool {
	return slices.ContainsFunc(t.Placeholders(), func(p Placeholder) bool { return p.Source == source })
}

// Restored is the [Plan.Restored] of an undo that is this call.
func (t *Template) Restored(_, before *jsontree.Value) [][]string {
	var dotted []string
	for _, p := range t.Placeholders() {
		if p.Source == FromBefore {
			dotted = append(dotted, p.Path)
		}
	}
	return PathsIn(before, dotted)
}

// PathsIn returns the steps of dotted paths, as LookUp follows them.
func PathsIn(source *jsontree.Value, dotted []string) (paths [][]string) {
	for _, path := range dotted {
		paths = append(paths, splitPath(source, path))
	}
	return paths
}

// Values are what placeholders read. Any can be nil.
type Values struct{ Arguments, Result, Before *jsontree.Value }

// Get returns a placeholder's value, if it is there and can be sent as it is.
func (v Values) Get(p Placeholder) (*jsontree.Value, error) {
	source, where := v.Arguments, "its arguments"
	switch p.Source {
	case FromResult:
		source, where = v.Result, "its result"
	case FromBefore:
		source, where = v.Before, "what was read before it"
	}
	value := LookUp(source, p.Path)
	if value == nil {
		return nil, fmt.Errorf("it needs %q, which is not in %s", p.Path, where)
	}
	if p.Source != FromArguments && !IsIntact(value) {
		return nil, fmt.Errorf("it needs %q, which in %s had a secret removed or was not text", p.Path, where)
	}
	return value, nil
}

// LookUp returns the value under a key or, failing that, along its dots.
func LookUp(source *jsontree.Value, path string) *jsontree.Value {
	return source.At(splitPath(source, path)...)
}

func splitPath(source *jsontree.Value, path string) []string {
	if path == "" {
		return nil
	}
	if source.Get(path) != nil {
		return []string{path}
	}
	return strings.Split(path, ".")
}

// IsIntact reports whether a value that was read can be written back. It cannot if a source
// has removed a secret from it, or replaced bytes that were not text.
func IsIntact(value *jsontree.Value) bool {
	intact := true
	value.Walk(func(v *jsontree.Value) {
		if strings.Contains(v.Str(), secret.Masked) || strings.Contains(v.Str(), "\uFFFD") {
			intact = false
		}
	})
	return intact
}

// Fill returns the arguments with their placeholders replaced. One that is a whole string
// keeps its JSON type. If it names an argument that the call left out, its key is left out too.
func (t *Template) Fill(values Values) (*jsontree.Value, error) {
	if t.Build != nil {
		return t.Build(values)
	}
	if t.Arguments == nil {
		return jsontree.NewObject(), nil
	}
	return values.fill(t.Arguments)
}

func (v Values) fill(template *jsontree.Value) (*jsontree.Value, error) {
	if template.Is(jsontree.String) {
		return v.fillText(template.Text)
	}
	filled := &jsontree.Value{Kind: template.Kind, Text: template.Text}
	for _, item := range template.Items {
		value, err := v.fill(item)
		if err != nil {
			return nil, err
		}
		filled.Items = append(filled.Items, value)
	}
	for _, m := range template.Members {
		if p, whole := wholePlaceholder(m.Value.Str()); whole && p.Source == FromArguments && LookUp(v.Arguments, p.Path) == nil {
			continue
		}
		value, err := v.fill(m.Value)
		if err != nil {
			return nil, err
		}
		filled.Members = append(filled.Members, jsontree.Member{Key: m.Key, Value: value})
	}
	return filled, nil
}

func wholePlaceholder(text string) (p Placeholder, whole bool) {
	match := placeholder.FindStringSubmatch(text)
	if match == nil || match[0] != text {
		return p, false
	}
	return Placeholder{match[1], match[2]}, true
}

func (v Values) fillText(text string) (_ *jsontree.Value, err error) {
	if p, whole := wholePlaceholder(text); whole {
		return v.Get(p)
	}
	filled := placeholder.ReplaceAllStringFunc(text, func(one string) string {
		p, _ := wholePlaceholder(one)
		value, missing := v.Get(p)
		switch {
		case missing != nil:
			err = missing
		case !value.IsScalar():
			err = fmt.Errorf("it needs %q inside a text, and that is no string, number or boolean", p.Path)
		default:
			return value.Text
		}
		return ""
	})
	return jsontree.NewString(filled), err
}

// Read returns the template as a read of a write's subject.
func (t *Template) Read() *Read {
	arguments := func(write *jsontree.Value) (*jsontree.Value, error) { return t.Fill(Values{Arguments: write}) }
	return &Read{Tool: t.Tool, Arguments: arguments}
}

// RestoredFields returns the fields that an undo gives back to the very tool that it undoes.
// With content: "{before.stdout}", the argument content sets the subject's stdout.
func (t *Template) RestoredFields(arguments, before *jsontree.Value) (fields []Field) {
	for _, m := range t.Arguments.Fields() {
		if p, whole := wholePlaceholder(m.Value.Str()); whole && p.Source == FromBefore && p.Path != "" && arguments.Get(m.Key) != nil {
			fields = append(fields, Field{Path: splitPath(before, p.Path), Argument: []string{m.Key}})
		}
	}
	return fields
}
