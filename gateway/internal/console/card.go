package console

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

// The most that a card in the inbox shows. One with more is decided on its own page.
const (
	maxCardRows  = 30
	maxCardBytes = 8 << 10
)

const (
	noUndoDeclared = "the tool declares no undo"
	// noUndoPrefix starts the Reason of a write that has run and left no undo.
	noUndoPrefix = "it cannot be undone: "
)

// card is an operation as one person sees it.
type card struct {
	govern.Operation
	Title, Description string
	Rows               []argument
	Changes, Watched   []changeRow
	// Edit is nil in the inbox, and where the arguments cannot be edited.
	Edit *editForm
	// WhyNoUndo is empty if the write can be undone, or if that is no longer a question.
	WhyNoUndo string
	// InInbox says that a decision leads back there, and TooLong that the rows were left out.
	InInbox, TooLong                           bool
	CanDecide, CanApprove, CanGrant, HasSigned bool
	FormToken                                  string

	isLastNeeded bool
}

func (c *console) card(r *http.Request, op govern.Operation, inInbox bool) card {
	caller := access.From(r.Context())
	def, _ := c.Authorizer.ToolOf(op)
	k := card{
		Operation: op, Title: cmp.Or(def.Title, words(op.Tool)), Description: strings.ReplaceAll(def.Description, "\n\n", " · "),
		InInbox: inInbox, CanDecide: op.MayDecide(caller.Principal()), FormToken: formTokenOf(r),
		HasSigned: slices.ContainsFunc(op.Approvals, func(a govern.Approval) bool { return a.By == caller.ID }),
	}
	k.CanApprove = op.MayApprove(caller.Principal())
	k.CanGrant = op.MayGrant(caller.Principal())
	k.isLastNeeded = isLastNeeded(op, caller.Principal())
	k.WhyNoUndo = k.whyNoUndo(def)
	preview := cmp.Or(op.Preview, &helve.Preview{})
	k.Title = cmp.Or(preview.Subject, k.Title)

	k.TooLong = inInbox && (len(op.Arguments) > maxCardBytes || isLong(preview))
	if k.TooLong {
		return k
	}
	schema := c.schemas.of(def)
	k.Rows = schema.flatten(op.Arguments)
	k.TooLong = inInbox && len(k.Rows) > maxCardRows
	k.Changes = changeRows(preview.Changes)
	k.Watched = changeRows(preview.Watched)
	if !inInbox && k.CanEdit() {
		k.Edit = schema.editForm(op.Arguments)
	}
	if k.Edit != nil {
		k.Edit.IsOpen = r.URL.Query().Has("edit")
	}
	return k
}

// isLong reports whether a preview is too long for the inbox. It holds each value twice,
// before and after, so it may be twice as long as arguments.
func isLong(preview *helve.Preview) bool {
	fields := slices.Concat(preview.Changes, preview.Watched)
	size := 0
	for _, field := range fields {
		size += len(field.Before) + len(field.After)
	}
	return len(fields) > maxCardRows || size > 2*maxCardBytes
}

func (k card) whyNoUndo(def helve.Definition) string {
	switch {
	case k.Undoable || !k.MayStand():
		return ""
	case k.Is(govern.Succeeded) && strings.HasPrefix(k.Reason, "settled by "):
		return "it was settled by a person, so nothing is known of its result"
	case strings.HasPrefix(k.Reason, noUndoPrefix):
		return strings.TrimPrefix(k.Reason, noUndoPrefix)
	case k.Preview != nil && k.Preview.NoUndo != "":
		return k.Preview.NoUndo
	case def.Undoable:
		return "its tool had no undo when it was called"
	}
	return cmp.Or(def.UndoNote, noUndoDeclared)
}

// Revision changes when the card does, which is how the script knows to replace it.
func (k card) Revision() string { return fmt.Sprint(k.Version, k.Progress) }

// OtherReason returns the operation's Reason, unless WhyNoUndo already says the same.
func (k card) OtherReason() string {
	if k.Reason == noUndoPrefix+k.WhyNoUndo {
		return ""
	}
	return k.Reason
}

// MayStand reports whether it is a write that has taken effect or is still to.
func (k card) MayStand() bool {
	return !k.Risk.IsRead() && k.Is(govern.Pending, govern.Approved, govern.Running, govern.Succeeded)
}

// CanEdit reports whether the person can replace the operation with an edited one.
func (k card) CanEdit() bool { return k.CanDecide && k.Is(govern.Pending) }

// Is reports whether the operation is in one of some states.
func (k card) Is(states ...govern.State) bool { return slices.Contains(states, k.State) }

// CanUndo reports whether an undo can be asked for now.
func (k card) CanUndo() bool { return k.Undoable && k.Is(govern.Succeeded, govern.UndoFailed) }
