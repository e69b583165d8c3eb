package helve

import (
	"context"
	"encoding/json"
	"sync/atomic"

	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// Request is a call as middleware, the gate and observers see it. It can be
// read but not changed, so what they see is what runs. Its methods are safe for
// concurrent use.
type Request struct {
	facts
	registry *Registry
	// parsedLater holds the arguments once someone has asked for them, if the fast path
	// accepted them. That path builds no tree.
	parsedLater atomic.Pointer[accepted.Arguments]

	// storedFor is the principal of a stored call, and nil for any other.
	storedFor *Principal
	// isPrepared says that the hooks of WithStoredContext have prepared its context.
	isPrepared bool
	// onBehalfOf is the write whose subject this call reads, or nil.
	onBehalfOf *Request
	// visible is what the views that the call came through show, or nil if there were none.
	// A function in its place would keep Request from being comparable.
	visible *visibility
	// look is what Preview has shown.
	look atomic.Pointer[change.Look]
	// notConnected is set if a stored call's subject could not be read until its user connects.
	// The call then fails too, since nothing has checked that the subject is as it was approved.
	notConnected *Failure

	// fields are the parts of the result that the model has asked for.
	// A slice in its place would keep Request from being comparable.
	fields *[]string

	frame   execution
	repairs int
	used    atomic.Bool // frame has been handed to the tool
	stage   atomic.Uint32
}

// facts is what stays true of a request, and what its tool's context keeps of it.
type facts struct {
	entry  *entry // nil if the tool is unknown
	id     string
	call   *Call               // without its arguments; nil if id and entry say all
	text   string              // the accepted arguments; "" if they were refused
	parsed *accepted.Arguments // nil until text has been parsed
}

// newScope returns the context for a run of the request's tool.
func (r *Request) newScope(ctx context.Context) *scope {
	s := &scope{ctx, r.facts}
	if s.parsed == nil {
		s.parsed = r.parsedLater.Load()
	}
	return s
}

// Call returns the call without the text that the model sent, which may not be
// what the tool gets: read that with Arguments.
func (r *Request) Call() Call {
	if r.call != nil {
		return *r.call
	}
	return Call{ID: r.id, Name: r.entry.def.Name}
}

func (r *Request) name() string { return r.Call().Name }

// Definition returns the tool's definition, or the zero one if the tool is unknown.
func (r *Request) Definition() Definition {
	if r.entry == nil {
		return Definition{}
	}
	return r.entry.def.clone()
}

// Risk returns the tool's risk without copying its definition. For a stored run or an
// undo, it is the risk of that try, which may be higher.
func (r *Request) Risk() Risk {
	if r.entry == nil {
		return Unrated
	}
	return r.entry.def.Risk
}

// Fingerprint identifies the tool's contract: its name, its target and its input
// schema apart from wording.
func (r *Request) Fingerprint() string {
	if r.entry == nil {
		return ""
	}
	return r.entry.tool.fingerprint()
}

// Target is a short digest of the tool's name and of what it acts on, apart from its
// schema. It is empty only if the tool is unknown.
func (r *Request) Target() string {
	if r.entry == nil {
		return ""
	}
	return r.entry.tool.target()
}

// Arguments returns exactly what the tool gets: compact JSON that is repaired,
// valid and completed with defaults. It returns nil if the call was refused
// before its arguments were accepted.
func (r *Request) Arguments() json.RawMessage {
	if r.text == "" {
		return nil
	}
	return json.RawMessage(r.arguments().Text)
}

// MaskedArguments is Arguments with "[secret]" in place of each secret, and of each value
// that is named like one, as a password is. Use it wherever arguments are shown or logged.
func (r *Request) MaskedArguments() json.RawMessage {
	if r.text == "" {
		return nil
	}
	if masked := r.maskedTree(); masked != r.arguments().Tree {
		return masked.Append(nil)
	}
	return r.Arguments()
}

func (r *Request) maskedTree() *jsontree.Value { return r.schema().Mask(r.arguments().Tree) }

// Repairs returns how many slips were repaired in the arguments.
func (r *Request) Repairs() int { return r.repairs }

// Scrub returns text with the call's secrets replaced by "[secret]" wherever it quotes them.
func (r *Request) Scrub(text string) string {
	if r.text == "" || text == "" {
		return text
	}
	return r.schema().Scrub(text, r.arguments().Tree)
}

// schema panics only for generated code whose schema has been edited by hand.
func (r *Request) schema() *arguments.Schema {
	schema, err := r.entry.tool.schema()
	if err != nil {
		panic(toolError(r.name(), err))
	}
	if r.entry.schemaChanged {
		return schema.ForOlderValues()
	}
	return schema
}

// arguments returns the accepted arguments. They are parsed at most once.
func (r *Request) arguments() *accepted.Arguments {
	if r.parsed != nil {
		return r.parsed
	}
	if r.parsedLater.Load() == nil {
		tree := r.schema().Complete(jsontree.MustParse(r.text))
		r.parsedLater.Store(&accepted.Arguments{Tree: tree, Text: tree.String()})
	}
	return r.parsedLater.Load()
}

// accepted returns the request as Helve's own gate and sources read it.
func (r *Request) accepted() accepted.Call {
	return accepted.Call{
		Arguments:      *r.arguments(),
		Tool:           r.entry.forGate(),
		IdempotencyKey: r.Call().IdempotencyKey,
		IsRead:         r.Risk().IsRead(),
		Fields:         r.askedFields(),
	}
}

// read accepts the arguments, by the fast path if they are clean.
func (r *Request) read(data []byte) ([]Repair, *Failure) {
	limits := &r.registry.limits
	if len(data) <= limits.ArgumentBytes && r.entry.tool.hasFastPath && !r.entry.takesFields {
		text := "{}"
		if len(data) > 0 {
			text = string(data)
		}
		if r.frame.decode(text, limits.ArgumentDepth) {
			r.text = text
			return nil, nil
		}
	}
	return r.readWithRepairs(data)
}

// readWithRepairs takes the careful path, under the registry's settings.
func (r *Request) readWithRepairs(data []byte) ([]Repair, *Failure) {
	limits := &r.registry.limits
	options := arguments.Options{
		MaxBytes:   limits.ArgumentBytes,
		MaxDepth:   limits.ArgumentDepth,
		NoRepairs:  r.registry.noRepairs,
		NoDefaults: r.entry.def.LeaveDefaults,
	}
	if r.entry.takesFields {
		options.Take = r.takeFields
	}
	if r.entry.tool.hasFastPath {
		options.DecodeFast = func(text string) bool {
			r.frame.clearArguments()
			return r.frame.decode(text, limits.ArgumentDepth)
		}
	}
	return r.readCarefully(data, options)
}

func (r *Request) readCarefully(data []byte, options arguments.Options) ([]Repair, *Failure) {
	options.Decode = r.frame.review
	out := r.schema().Read(data, options)
	r.repairs = len(out.Repairs)
	if out.Problems != nil {
		message := r.name() + " did not run. Correct its arguments and call it again:"
		return out.Repairs, &Failure{Code: CodeInvalidArguments, Message: message, Problems: out.Problems}
	}
	r.text = out.Text
	r.parsed = &accepted.Arguments{Tree: out.Value, Text: out.Text}
	return out.Repairs, nil
}

// takeFrame returns decoded arguments that no earlier run can have changed.
func (r *Request) takeFrame() execution {
	if !r.used.Swap(true) {
		return r.frame
	}
	f := r.entry.tool.newFrame()
	f.review(r.arguments().Text)
	return f
}
