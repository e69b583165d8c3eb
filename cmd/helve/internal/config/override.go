package config

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/document"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/override"
	"github.com/helve/helve/internal/suggest"
)

// Override is what the configuration changes about a tool. Unlike in a description, its
// before and its undo can call other tools.
type Override struct {
	override.Override
	// RawBefore and RawUndo take the place of the embedded strings. Load reads them into the steps.
	RawBefore json.RawMessage `json:"before,omitempty"`
	RawUndo   json.RawMessage `json:"undo,omitempty"`

	// Fields are the dotted paths of a result that the model gets unless it asks for others.
	Fields    []string            `json:"fields,omitempty" helve:"min=1,item_min=1"`
	Arguments arguments.Overrides `json:"arguments,omitempty"`

	BeforeStep Step `json:"-"`
	UndoStep   Step `json:"-"`
}

// Step is a before or an undo. It is zero if none is given.
type Step struct {
	// Text is a route, Restore or None. It is empty if Call is set.
	Text string
	Call *change.Template
	// At is the JSON Pointer of the step in the file.
	At string
}

// The words that a step can be.
const (
	Restore = "restore"
	None    = "none"
)

// IsRoute reports whether the step is an HTTP request.
func (s Step) IsRoute() bool { return s.Text != "" && s.Text != Restore && s.Text != None }

// toolCall is how a step that calls a tool is written.
type toolCall struct {
	Tool      string                     `json:"tool" helve:"min=1"`
	Arguments map[string]json.RawMessage `json:"arguments,omitempty"`
}

var toolCallDecoder = sync.OnceValue(document.Decoder[toolCall])

// readSteps reads the before and the undo of one override.
func (c *Config) readSteps(key string) error {
	o := c.Tools[key]
	var beforeErr, undoErr error
	o.BeforeStep, beforeErr = c.readStep(jsontree.Pointer("tools", key, "before"), o.RawBefore)
	o.UndoStep, undoErr = c.readStep(jsontree.Pointer("tools", key, "undo"), o.RawUndo)
	c.Tools[key] = o
	if beforeErr == nil {
		beforeErr = c.checkBefore(o.BeforeStep)
	}
	return errors.Join(beforeErr, undoErr)
}

func (c *Config) readStep(at string, raw json.RawMessage) (Step, error) {
	value, _ := jsontree.Parse(string(raw)) // nil if the key is absent
	switch {
	case value == nil || value.Is(jsontree.Null) || value.Is(jsontree.String) && value.Text == "":
		return Step{}, nil
	case value.Is(jsontree.String):
		step := Step{Text: value.Text, At: at}
		if step.IsRoute() && len(strings.Fields(step.Text)) < 2 {
			hint := suggest.Hint(step.Text, []string{Restore, None})
			return Step{}, c.Errorf(at, `this is not a method and a path, such as "GET /notes/{args.id}", nor {tool, arguments}%s`, hint)
		}
		return step, nil
	case !value.Is(jsontree.Object):
		return Step{}, c.Errorf(at, "give a route, {tool, arguments} or none")
	}
	call, problems := toolCallDecoder()(value)
	var errs []error
	for _, p := range problems {
		errs = append(errs, c.Errorf(at+p.Path, "%s", p.Message))
	}
	given := jsontree.NewObject()
	for _, m := range value.Get("arguments").Fields() {
		given.Set(m.Key, m.Value)
		if err := checkPlaceholders(m.Value); err != nil {
			errs = append(errs, c.Errorf(at+jsontree.Pointer("arguments", m.Key), "%v", err))
		}
	}
	if value.Get("arguments").Is(jsontree.String) {
		errs = append(errs, c.Errorf(at+"/arguments", "give each argument by its name"))
	}
	return Step{Call: &change.Template{Tool: call.Tool, Arguments: given}, At: at}, errors.Join(errs...)
}

var (
	// barePlaceholder matches the key that YAML makes of a placeholder without quotes.
	barePlaceholder = regexp.MustCompile(`^(args|result|before)(\.|$)`)
	// nearPlaceholder matches a whole text such as {arg.path}, which would be sent as it stands.
	nearPlaceholder = regexp.MustCompile(`^\{\s*[\w.-]+\s*\}$`)
)

// checkPlaceholders finds what was meant as a placeholder in an argument, and is none.
func checkPlaceholders(argument *jsontree.Value) (err error) {
	argument.Walk(func(v *jsontree.Value) {
		if len(v.Members) == 1 && v.Members[0].Value.Is(jsontree.Null) && barePlaceholder.MatchString(v.Members[0].Key) {
			err = errors.New(`a placeholder needs quotes, as in "{args.path}"`)
		}
		if nearPlaceholder.MatchString(v.Str()) && (&change.Template{Arguments: v}).Placeholders() == nil {
			err = errors.New(v.Text + " is no placeholder; use {args.…}, {result.…} or {before.…}")
		}
	})
	return err
}

// checkBefore refuses a before that needs what only comes after it.
func (c *Config) checkBefore(before Step) error {
	if before.Text == Restore {
		return c.Errorf(before.At, "only an undo can be restore")
	}
	if before.Call != nil && (before.Call.Reads(change.FromResult) || before.Call.Reads(change.FromBefore)) {
		return c.Errorf(before.At, "a before comes first, so it can read only {args.…}, and not {result} or {before}")
	}
	return nil
}
