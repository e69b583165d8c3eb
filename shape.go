package helve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
	"github.com/helve/helve/internal/secret"
	"github.com/helve/helve/internal/shaping"
)

// WithShaping keeps what a model reads small. A JSON result is fitted into maxResultBytes,
// with a note on what was left out; 0 means 16 KiB, and the least is 1 KiB. Each read gains
// the optional argument "_fields", with which the model picks parts of its result, and which
// the tool never sees. A large input schema is listed in outline, and an output schema not
// at all, since a part of a result need not match it.
//
// Arguments are still checked against the whole schema, and previews, undo and
// [Request.MaskedResult] have the whole result.
func WithShaping(maxResultBytes int) Option {
	if maxResultBytes <= 0 {
		maxResultBytes = shaping.DefaultBytes
	}
	return func(s *settings) { s.shapedBytes = max(maxResultBytes, shaping.MinBytes) }
}

// overrides are what the configuration of a source says of how a model sees one tool.
type overrides struct {
	shaping.Overrides
	// scrub is nil unless a fixed argument is secret. The model has never seen such a value,
	// and must not find it in a result.
	scrub secret.Scrubber
}

func init() {
	shaping.Attach = func(made any, o shaping.Overrides) map[string]error { return made.(Tool).tool.override(o) }
}

func (t *tool) override(o shaping.Overrides) (unfit map[string]error) {
	if len(o.Arguments) == 0 {
		t.overrides = &overrides{Overrides: o}
		return nil // and a large schema stays uncompiled
	}
	schema, _ := t.schema() // New has checked it
	unfit = map[string]error{}
	o.Arguments = maps.Clone(o.Arguments)
	for path, argument := range o.Arguments {
		if err := schema.CheckOverride(path, argument); err != nil {
			unfit[path] = err
			o.Arguments[path] = arguments.Override{Secret: argument.Secret} // in case the value comes all the same
		}
	}
	schema = schema.With(o.Arguments)
	t.schema = func() (*arguments.Schema, error) { return schema, nil }
	t.overrides = &overrides{Overrides: o}
	// A very short secret would match ordinary text everywhere.
	secrets := slices.DeleteFunc(schema.FixedSecrets(), func(text string) bool { return len(text) < 4 })
	if len(secrets) > 0 {
		t.overrides.scrub = secret.NewScrubber(secrets...)
	}
	return unfit
}

// prepareListing settles how a new entry is shaped and listed. shapedBytes is the registry's.
func (e *entry) prepareListing(shapedBytes int) {
	own := cmp.Or(e.tool.overrides, new(overrides))
	e.shaping = own.Settings
	if e.shaping == nil && shapedBytes > 0 {
		e.shaping = &shaping.Settings{MaxBytes: shapedBytes}
	}
	if e.shaping == nil && len(own.Arguments) == 0 {
		return
	}
	listed := arguments.Listed(e.def.InputSchema, own.Arguments)
	if e.shaping != nil {
		hasOwnFields := listed.Get("properties").Get(shaping.FieldsArgument) != nil
		e.takesFields = e.def.Risk.IsRead() && !hasOwnFields
		e.def.OutputSchema = nil
		listed = shaping.Schema(listed)
	}
	if e.takesFields {
		listed = shaping.OfferFields(listed)
	}
	e.def.InputSchema = listed.Append(nil)
}

// takeFields removes the argument that picks fields, and keeps what it asks for.
func (r *Request) takeFields(args *jsontree.Value) []Problem {
	given := args.Get(shaping.FieldsArgument)
	if given == nil {
		return nil
	}
	args.Delete(shaping.FieldsArgument)
	fields, err := shaping.ReadFields(given)
	if err != nil {
		return []Problem{{Path: jsontree.Pointer(shaping.FieldsArgument), Message: err.Error()}}
	}
	r.fields = &fields
	return nil
}

func (r *Request) askedFields() []string {
	if r.fields == nil {
		return nil
	}
	return *r.fields
}

// present turns what a tool has returned into what the model gets. It must come after
// anything that needs the whole result.
func (r *Request) present(result *Result) {
	if r.entry.shaping == nil && r.entry.tool.overrides == nil || result.Failure != nil || r.onBehalfOf != nil {
		return
	}
	if own := r.entry.tool.overrides; own != nil && own.scrub != nil {
		result.output = result.scrubbed(own.scrub)
	}
	if r.entry.shaping != nil {
		result.output = result.shaped(r.shapingRequest(result.notes()))
	}
}

func (r *Request) shapingRequest(notes []string) shaping.Request {
	request := shaping.Request{
		MaxBytes:      roomBeside(notes, min(r.entry.shaping.MaxBytes, r.registry.limits.ResultBytes)),
		Fields:        r.askedFields(),
		DefaultFields: r.entry.shaping.DefaultFields,
		Advice:        shaping.DoNotRepeat,
	}
	if r.entry.takesFields {
		request.Advice = shaping.AskForFields
	}
	return request
}

// shaped returns the output with its JSON shaped. Plugins often send JSON as text, so
// text counts too if it is an object or a list.
func (o output) shaped(request shaping.Request) output {
	if o.beside().Structured != nil && !o.isOneText() {
		return o.shapedData(request)
	}
	text, notes, ok := o.text, []string(nil), false
	if o.isJSON || o.isOneText() && strings.IndexAny(strings.TrimSpace(o.text), "{[") == 0 {
		text, notes, ok = shaping.Result(o.text, request)
	}
	if !ok && request.Fields != nil {
		notes = []string{`"_fields" was not applied, since the result is not JSON.`}
	}
	if text == o.text {
		return o.withNotes(notes)
	}
	shaped := output{text: text, isJSON: o.isJSON, extras: o.copyExtras()}
	shaped.extras.whole = &o
	if parts := o.content(); len(parts) > 0 {
		shaped.extras.parts = slices.Concat([]Content{{Kind: KindText, Text: text}}, parts[1:])
	}
	return shaped.withNotes(notes)
}

func (o output) isOneText() bool {
	parts := o.content()
	return len(parts) == 0 || len(parts) == 1 && parts[0].Kind == KindText
}

// unshaped returns what the tool itself returned.
func (o output) unshaped() output {
	if o.extras != nil && o.extras.whole != nil {
		return *o.extras.whole
	}
	return o
}
