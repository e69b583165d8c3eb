package helve

import (
	"encoding/json"
	"sync/atomic"

	"github.com/helve/helve/internal/arguments"
	"github.com/helve/helve/internal/jsontree"
)

// Request is a call as middleware, the gate and observers see it. It can be
// read but not changed, so what they see is what runs. Its methods are safe for
// concurrent use.
type Request struct {
	facts
	registry *Registry
	value    atomic.Pointer[jsontree.Value] // text as a tree, once it is needed

	frame   execution
	repairs int
	used    atomic.Bool // frame has been handed to the tool
	stage   atomic.Uint32
}

// facts is what stays true of a request, and what its tool's context keeps of it.
type facts struct {
	entry    *entry // nil if the tool is unknown
	id       string
	call     *Call  // without its arguments; nil if id and entry say all
	text     string // the accepted arguments; "" if they were refused
	complete bool   // text has its defaults, as the careful path leaves it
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

// Risk returns the tool's risk without copying its definition.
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

// Arguments returns exactly what the tool gets: compact JSON that is repaired,
// valid and completed with defaults. It returns nil if the call was refused
// before its arguments were accepted.
func (r *Request) Arguments() json.RawMessage {
	if r.text == "" {
		return nil
	}
	return r.arguments().Append(nil)
}

// MaskedArguments is Arguments with each secret replaced by "[secret]". Use it
// wherever arguments are shown or logged.
func (r *Request) MaskedArguments() json.RawMessage {
	if r.text == "" {
		return nil
	}
	return r.schema().Mask(r.arguments()).Append(nil)
}

// Repairs returns how many slips were mended in the arguments.
func (r *Request) Repairs() int { return r.repairs }

// Scrub returns text with the call's secrets replaced by "[secret]" wherever it quotes them.
func (r *Request) Scrub(text string) string {
	if r.text == "" || text == "" || !r.schema().HasSecrets() {
		return text
	}
	return r.schema().Scrub(text, r.arguments())
}

// schema panics only for generated code whose schema has been edited by hand.
func (r *Request) schema() *arguments.Schema {
	schema, err := r.entry.tool.schema()
	if err != nil {
		panic(toolError(r.name(), err))
	}
	return schema
}

// arguments makes up for the fast path, which builds no tree, when first asked.
func (r *Request) arguments() *jsontree.Value {
	if r.value.Load() == nil {
		value := jsontree.MustParse(r.text)
		if !r.complete {
			value = r.schema().Complete(value)
		}
		r.value.Store(value)
	}
	return r.value.Load()
}

// read accepts the arguments, by the fast path if they are clean.
func (r *Request) read(data []byte) ([]Repair, *Failure) {
	limits := &r.registry.limits
	if len(data) <= limits.ArgumentBytes {
		text := "{}"
		if len(data) > 0 {
			text = string(data)
		}
		if r.frame.decode(text, limits.ArgumentDepth) {
			r.text = text
			return nil, nil
		}
	}
	return r.readCarefully(data, arguments.Options{
		MaxBytes:   limits.ArgumentBytes,
		MaxDepth:   limits.ArgumentDepth,
		NoRepairs:  r.registry.noRepairs,
		NoDefaults: r.entry.def.LeaveDefaults,
	})
}

func (r *Request) readCarefully(data []byte, options arguments.Options) ([]Repair, *Failure) {
	options.Decode = r.frame.review
	out := r.schema().Read(data, options)
	if r.repairs = len(out.Repairs); out.Problems != nil {
		message := r.name() + " did not run. Correct its arguments and call it again:"
		return out.Repairs, &Failure{Code: CodeInvalidArguments, Message: message, Problems: out.Problems}
	}
	r.text, r.complete = out.Text, true
	r.value.Store(out.Value)
	return out.Repairs, nil
}

// takeFrame returns decoded arguments that no earlier run can have changed.
func (r *Request) takeFrame() execution {
	if !r.used.Swap(true) {
		return r.frame
	}
	f := r.entry.tool.newFrame()
	f.review(r.arguments().String())
	return f
}
