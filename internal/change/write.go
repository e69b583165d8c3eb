package change

import (
	"context"
	"slices"
	"strings"

	"github.com/helve/helve/internal/jsontree"
)

// Write is one call of a tool that has a plan.
type Write struct {
	Plan *Plan
	// Action says what the tool does, in a few words.
	Action string
	// Masked is Arguments with their secrets masked.
	Arguments, Masked *jsontree.Value
	// HasUndo says that the tool declares an undo.
	HasUndo bool
	// Read makes a read for the call's principal.
	Read func(context.Context, *Read) Reading
	// Scrub removes the call's secrets from a text.
	Scrub func(string) string
}

// Look is what a person is shown of a write, with the reading that it was made from.
type Look struct {
	Preview Preview
	Before  Reading
}

// Look reads the subject, and previews the write.
func (w *Write) Look(ctx context.Context) Look {
	before := w.ReadBefore(ctx)
	return Look{w.preview(ctx, before), before}
}

// ReadBefore reads the subject. The reading has no status if the plan has no read.
func (w *Write) ReadBefore(ctx context.Context) Reading {
	if w.Plan.Before == nil {
		return Reading{}
	}
	return w.Read(ctx, w.Plan.Before)
}

// IsPointless reports whether a reading shows that the write has nothing to act on.
func (w *Write) IsPointless(before Reading) bool {
	return before.Status == Absent && !w.Plan.MayBeAbsent
}

func (w *Write) fields(before *jsontree.Value) []Field {
	if w.Plan.Fields == nil {
		return nil
	}
	return w.Plan.Fields(w.Arguments, before)
}

// Moved says, in words, what is no longer as an approver saw it. It returns "" if nothing
// that the write sets or watches has moved, or if there was no reading to show and still is none.
func (w *Write) Moved(seen, now Reading) string {
	switch {
	case now.FailsWrite:
		return "" // asking for approval again would not help
	case seen.Status == Failed && now.Status == Found:
		// It may have been made meanwhile, since some sources fail on what does not exist.
		return "what it acts on has become readable"
	case seen.Status != Found && seen.Status != Absent:
		return ""
	case now.Status == Failed || now.Status == Forbidden:
		return "what it acts on could not be read again"
	case now.Status == "":
		return "" // the tool no longer has a read
	case seen.Status == Absent && now.Status == Found:
		return "what it would create now exists"
	case seen.Status != now.Status:
		return "what it acts on no longer exists"
	}
	var moved []string
	for _, f := range slices.Concat(w.fields(seen.Value), w.fields(now.Value)) {
		if !Equal(seen.Value.At(f.Path...), now.Value.At(f.Path...)) {
			moved = append(moved, strings.Join(f.Path, "."))
		}
	}
	for _, path := range w.Plan.Watch {
		if !Equal(LookUp(seen.Value, path), LookUp(now.Value, path)) {
			moved = append(moved, path)
		}
	}
	if moved == nil {
		return ""
	}
	slices.Sort(moved)
	moved = slices.Compact(moved)
	if len(moved) == 1 {
		return shorten(moved[0], 200) + " has changed"
	}
	return shorten(strings.Join(moved, ", "), 200) + " have changed"
}

// State is what a tool's receipt and its undo can know of the call's subject.
type State struct {
	// Before is the subject just before the write. It is nil if it was not read.
	Before *jsontree.Value
	// Read makes a further read for the call's principal.
	Read func(context.Context, *Read) Reading

	// The rest is set only for an undo.

	// Now is the subject just before the undo, or nil. Changed has the paths in it that the write changed.
	Now     *jsontree.Value
	Changed [][]string
	Undoing
}

// Undoing says how a gate has come to ask for an undo.
type Undoing struct {
	// Force says that a person wants the undo although the subject has changed since.
	Force bool
	// Retry says that an earlier try may have gone out.
	Retry bool
}

type (
	stateKey   struct{}
	beforeKey  struct{}
	undoingKey struct{}
)

// WithState returns the context of a receipt or an undo.
func WithState(ctx context.Context, state *State) context.Context {
	return context.WithValue(ctx, stateKey{}, state)
}

// StateFrom returns the state that WithState was given.
func StateFrom(ctx context.Context) *State { return ctx.Value(stateKey{}).(*State) }

// WithBefore tells the runner that the gate has read the subject, and stored that reading.
func WithBefore(ctx context.Context, before Reading) context.Context {
	return context.WithValue(ctx, beforeKey{}, before)
}

// TakeBefore returns what WithBefore was given, and a context without it for the tool.
func TakeBefore(ctx context.Context) (_ context.Context, before Reading, given bool) {
	if before, given = ctx.Value(beforeKey{}).(Reading); given {
		ctx = context.WithValue(ctx, beforeKey{}, nil)
	}
	return ctx, before, given
}

// WithUndoing tells the runner how an undo was asked for.
func WithUndoing(ctx context.Context, how Undoing) context.Context {
	return context.WithValue(ctx, undoingKey{}, how)
}

// UndoingFrom returns what WithUndoing was given.
func UndoingFrom(ctx context.Context) Undoing {
	how, _ := ctx.Value(undoingKey{}).(Undoing)
	return how
}
