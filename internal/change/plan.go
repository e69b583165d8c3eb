// Package change says what a write will change, notices when that has moved, and checks
// its undo. All three rest on one idea: "before", a read of the thing that the write touches,
// which is called its subject.
//
// A [Plan] says how that goes for one tool. Package helve binds it to one call, as a [Write].
package change

import (
	"context"
	"errors"
	"slices"

	"github.com/helve/helve/internal/jsontree"
)

// Plan is how the calls of one tool are previewed and undone. It is not changed once its
// tool is in a registry.
type Plan struct {
	// Before reads the subject. It is nil if nothing does.
	Before *Read
	// MayBeAbsent says that the write can create its subject, as a PUT can.
	MayBeAbsent bool
	// Fields returns the fields of the subject that a call sets, or may clear by leaving them
	// out. It is nil for a write that sets none, such as one that deletes its subject or adds something to it.
	Fields func(arguments, before *jsontree.Value) []Field
	// Watch has the dotted paths of further fields that must not move after an approval.
	Watch []string
	// Word, if set, words the preview in place of Helve.
	Word func(ctx context.Context, arguments, before *jsontree.Value) (Preview, error)

	// UndoCall takes a write back by calling another tool. Otherwise the tool's own undo does.
	UndoCall *Template
	// Restores says that the undo needs the earlier values, and puts them back.
	Restores bool
	// Restored returns the paths in the subject that such an undo may write to, besides Fields.
	// It is nil if they are not known, as for a Go function.
	Restored func(arguments, before *jsontree.Value) [][]string
	// CheckRestore is set if the undo writes to no fields but those that the call has changed.
	// It says after the run why those cannot be put back.
	CheckRestore func(arguments, before *jsontree.Value, changed [][]string) error
	// CheckUndo, if set, says before the run why a call will have no undo. Before is nil
	// if there is none.
	CheckUndo func(arguments, before *jsontree.Value) error

	// BeforeNote and UndoNote tell an operator what was declared or inferred, or why nothing was.
	BeforeNote, UndoNote string
}

// Read is a call that changes nothing. It passes the gate, so rules apply and it is recorded.
type Read struct {
	// Tool is its name in rules and records.
	Tool string
	// Arguments returns its arguments, given those of the write.
	Arguments func(write *jsontree.Value) (*jsontree.Value, error)
	// Run reads, given the write's arguments, if Tool need not be in the registry. An error
	// that is [ErrNotFound] says that the subject does not exist.
	Run func(ctx context.Context, write *jsontree.Value) (any, error)
	// OutputSchema is that of what Run returns. It may mark secrets.
	OutputSchema []byte
}

// ErrNotConnected matches the error of a call that cannot run until its person connects their account.
var ErrNotConnected = errors.New("the user has not connected")

// ErrNotFound is the error of a read whose subject does not exist.
var ErrNotFound = errors.New("not found")

// Field is a place in the subject that an argument sets.
type Field struct{ Path, Argument []string }

// Attach lets a source edit the plan of a helve.Tool that it has just made. Package helve
// sets it, since a plan is no part of its API.
var Attach func(tool any, edit func(*Plan))

// FieldsByName is the Fields of a tool whose arguments are named like the subject's fields.
// An argument that is an object, and is not one of those, stands for its members, as the
// changes in UpdateCustomer(id, changes) do. Null sets nothing.
func FieldsByName(arguments, before *jsontree.Value) (fields []Field) {
	for _, m := range arguments.Fields() {
		if before.Get(m.Key) != nil {
			fields = appendFields(fields, Field{[]string{m.Key}, []string{m.Key}}, m.Value, before.Get(m.Key))
			continue
		}
		for _, inner := range m.Value.Fields() {
			if old := before.Get(inner.Key); old != nil {
				fields = appendFields(fields, Field{[]string{inner.Key}, []string{m.Key, inner.Key}}, inner.Value, old)
			}
		}
	}
	return fields
}

// appendFields adds a field or, if it is an object both before and after, the members that are sent.
func appendFields(fields []Field, f Field, sent, old *jsontree.Value) []Field {
	if sent.Is(jsontree.Null) {
		return fields
	}
	if !sent.Is(jsontree.Object) || !old.Is(jsontree.Object) {
		return append(fields, f)
	}
	for _, m := range sent.Members {
		inner := Field{append(slices.Clone(f.Path), m.Key), append(slices.Clone(f.Argument), m.Key)}
		fields = appendFields(fields, inner, m.Value, old.Get(m.Key))
	}
	return fields
}
