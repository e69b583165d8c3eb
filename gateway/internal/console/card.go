package console

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
)

// card is an operation as one person sees it.
type card struct {
	govern.Operation
	Title, Description string
	Rows               []argument
	Changes, Watched   []changeRow
	// Edit is nil but on its own page, and where the arguments cannot be edited.
	Edit *editForm
	// WhyNoUndo is empty if the write can be undone, or if that is no longer a question.
	WhyNoUndo string
	// TooLong says that the rows were left out.
	TooLong bool
	// IsToolGone says that it is yet to run, and that no tool of its name is on offer.
	IsToolGone                                 bool
	CanDecide, CanApprove, CanGrant, HasSigned bool
	FormToken                                  string

	place        place
	isLastNeeded bool
}

func (c *console) card(r *http.Request, op govern.Operation, at place) card {
	caller := access.From(r.Context())
	by := caller.Principal()
	def, exists := c.Authorizer.ToolOf(op)
	k := card{
		Operation:    op,
		Title:        cmp.Or(def.Title, words(op.Tool)),
		CanDecide:    op.MayDecide(by),
		CanApprove:   op.MayApprove(by),
		CanGrant:     exists && op.MayGrant(by),
		HasSigned:    isSignedBy(op, caller.ID),
		FormToken:    formTokenOf(r),
		place:        at,
		isLastNeeded: isLastNeeded(op, by),
	}
	k.IsToolGone = !exists && k.Is(govern.Pending, govern.Approved)
	k.WhyNoUndo = k.whyNoUndo(def)
	preview := cmp.Or(op.Preview, &helve.Preview{})
	k.Title = cmp.Or(preview.Subject, k.Title)
	k.Description = aboutTool(def.Description, k.Title)

	k.TooLong = !k.IsOnOwnPage() && (len(op.Arguments) > maxCardBytes || isLong(preview))
	if k.TooLong || at.kind == inRow {
		return k
	}
	schema := c.schemas.of(def)
	k.Rows = schema.flatten(op.Arguments)
	k.TooLong = !k.IsOnOwnPage() && len(k.Rows) > maxCardRows
	k.Changes = changeRows(preview.Changes)
	k.Watched = changeRows(preview.Watched)
	if k.IsOnOwnPage() && k.CanEdit() {
		k.Edit = schema.editForm(op.Arguments)
	}
	if k.Edit != nil {
		k.Edit.IsOpen = r.URL.Query().Has("edit")
	}
	return k
}

// IsWaiting reports whether the operation needs a person.
func (k card) IsWaiting() bool { return k.Is(access.WaitingStates...) }

// CanBeTicked reports whether the operation can be decided together with others.
func (k card) CanBeTicked() bool {
	return k.CanDecide && k.Is(govern.Pending) && isDecidedWithOthers(k.Operation)
}

// Revision changes when the card does, which is how the script knows to replace it.
func (k card) Revision() string { return fmt.Sprint(k.Version, k.Progress, k.IsToolGone) }

// MayStand reports whether it is a write that has taken effect or is still to.
func (k card) MayStand() bool {
	return !k.Risk.IsRead() && k.Is(govern.Pending, govern.Approved, govern.Running, govern.Succeeded)
}

// CanEdit reports whether the person can replace the operation with an edited one.
func (k card) CanEdit() bool { return k.CanDecide && k.Is(govern.Pending) && !k.IsToolGone }

// Is reports whether the operation is in one of some states.
func (k card) Is(states ...govern.State) bool { return slices.Contains(states, k.State) }

// CanUndo reports whether an undo can be asked for now.
func (k card) CanUndo() bool { return k.Undoable && k.Is(govern.Succeeded, govern.UndoFailed) }
