// Package accepted carries a call whose arguments a registry has accepted to Helve's
// own gate and sources, so that none of them parses the arguments again.
//
// Users' middleware and tools get copies instead, since nothing may change what was
// validated. Everything here is shared, and must only be read.
package accepted

import (
	"context"
	"encoding/json"

	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/jsontree"
)

// Call is a call that has valid arguments.
type Call struct {
	Arguments
	Tool *Tool
	// IdempotencyKey is the same each time that one operation is tried.
	IdempotencyKey string
	// IsRead says that the call's effective risk is a read's. A gate or a rule can raise
	// that above the risk which the tool declares.
	IsRead bool
	// IsBefore says that it reads the subject of a write. It must run at once, or not at all.
	IsBefore bool
	// Fields are the parts of the result that the model has asked for, if the tool is shaped.
	Fields []string
	// Write is nil unless the tool has a plan for previews and undo. Only a gate gets it.
	Write *change.Write
}

// Arguments are exactly what the tool gets: repaired, valid and completed with defaults.
type Arguments struct {
	Tree *jsontree.Value
	// Text is Tree as compact JSON.
	Text string
}

// Tool is what a gate needs of a definition at every call.
type Tool struct {
	Background, Builtin, Idempotent, Undoable bool
	// FormerName is "" unless the tool has one.
	FormerName string
	// Metadata is an object.
	Metadata *jsontree.Value
	// WithDefaults adds the defaults that the tool's backend will apply to arguments.
	// It is nil if they have their defaults already.
	WithDefaults func(*jsontree.Value) *jsontree.Value
}

// Key is the context key under which a registry offers the Call.
type Key struct{}

// ListenerKey is the context key of whoever follows a call's progress and items.
type ListenerKey struct{}

// From returns the call that a context was made for. The context must be one that a
// registry gave to its gate, to a tool or to an undo.
func From(ctx context.Context) Call { return ctx.Value(Key{}).(Call) }

// Answer is what one of Helve's own sources can return in place of a plain result.
type Answer struct {
	// Value is what the model gets.
	Value any
	// Attachments follow Value, for a model that can take more than text.
	Attachments []Part
	// Notes tell the model what Value does not, such as that there is another page.
	Notes []string
	// Receipt returns the JSON that an undo will need, or why the call cannot be undone.
	// It is called only if a gate wants to know.
	// Its context has a [change.State].
	Receipt func(context.Context) (json.RawMessage, error)

	// Unfit says why Value cannot serve as the subject of a write, as when it was cut short.
	Unfit string

	Beside
}

// Beside is what a plugin's result has beside its content. An MCP client gets it too.
type Beside struct {
	// Structured is the data of a result that is not itself JSON. A preview or an undo reads it.
	Structured *jsontree.Value
	// DataParts are the places, in order, of the parts of the content that repeat Structured.
	DataParts []int
	// Meta has the plugin's own keys of _meta.
	Meta json.RawMessage
	// OnText is the field MCP of the result's only part, if that is a text.
	OnText json.RawMessage
}

// IsZero reports whether there is nothing.
func (b Beside) IsZero() bool { return b.Structured == nil && b.Meta == nil && b.OnText == nil }

// BesideOf returns what a helve.Result has beside its content. Package helve sets it.
var BesideOf func(result any) Beside

// Part is a helve.Content, which this package cannot name.
type Part struct {
	Kind, Text, MIMEType, URI string
	Data                      []byte
}
