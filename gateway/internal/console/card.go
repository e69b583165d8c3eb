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
	"github.com/helve/helve/internal/jsontree"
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

// place is where an operation is shown.
type place struct {
	kind placeKind
	// inbox is the query of the inbox that a decision leads back to.
	inbox string
}

type placeKind int

const (
	onOwnPage    placeKind = iota
	inInbox                // unless it is too long
	amongSeveral           // as in the inbox, but with no buttons of its own
	inRow                  // by its title and the start of its arguments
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

// aboutTool returns a tool's description on one line, less any paragraph that only repeats
// the card's title or another paragraph.
func aboutTool(description, title string) string {
	action, _, _ := strings.Cut(title, ": ") // what follows is the subject
	said := []string{title, action}
	var kept []string
	for paragraph := range strings.SplitSeq(description, "\n\n") {
		isRepeat := slices.ContainsFunc(said, func(text string) bool { return strings.EqualFold(sentence(text), sentence(paragraph)) })
		if paragraph != "" && !isRepeat {
			said = append(said, paragraph)
			kept = append(kept, paragraph)
		}
	}
	return strings.Join(kept, " · ")
}

// Digest returns the start of the arguments, for a row.
func (k card) Digest() string {
	const most = 160
	arguments, err := jsontree.Parse(string(k.Arguments))
	if err != nil {
		return ""
	}
	var parts []string
	for _, m := range arguments.Members {
		parts = append(parts, m.Key+": "+m.Value.String())
	}
	whole := strings.Join(parts, ", ")
	if start := fmt.Sprintf("%.*s", most, whole); start != whole {
		return start + "…"
	}
	return whole
}

// IsOnOwnPage reports whether the card is all that its page is about.
func (k card) IsOnOwnPage() bool { return k.place.kind == onOwnPage }

// InInbox reports whether a decision on the card leads back to the inbox, whose query is Inbox.
func (k card) InInbox() bool { return k.place.kind == inInbox }

// Inbox is described at InInbox.
func (k card) Inbox() string { return k.place.inbox }

// HasButtons reports whether the card offers decisions of its own. The inbox offers them only
// while it waits, so that Undo never comes to stand where Approve stood.
func (k card) HasButtons() bool {
	return k.CanDecide && (k.IsOnOwnPage() || k.InInbox() && k.IsWaiting())
}

// IsWaiting reports whether the operation needs a person.
func (k card) IsWaiting() bool { return k.Is(access.WaitingStates...) }

// CanBeTicked reports whether the operation can be decided together with others.
func (k card) CanBeTicked() bool {
	return k.CanDecide && k.Is(govern.Pending) && isDecidedWithOthers(k.Operation)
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
func (k card) Revision() string { return fmt.Sprint(k.Version, k.Progress, k.IsToolGone) }

// OtherReason returns the operation's Reason, unless WhyNoUndo already says the same.
func (k card) OtherReason() string {
	if k.Reason == noUndoPrefix+k.WhyNoUndo {
		return ""
	}
	return forPeople(k.Reason)
}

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
