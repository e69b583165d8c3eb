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

// card is an operation as one person sees it.
type card struct {
	govern.Operation
	Title, Description string
	Rows               []argument
	// InInbox says that a decision leads back there, and TooLong that the rows were left out.
	InInbox, TooLong     bool
	CanDecide, HasSigned bool
	FormToken            string
}

func (c *console) card(r *http.Request, op govern.Operation, inInbox bool) card {
	caller := access.From(r.Context())
	def, _ := c.Authorizer.Tools.Lookup(r.Context(), op.Tool)
	k := card{
		Operation: op, Title: cmp.Or(def.Title, words(op.Tool)), Description: strings.ReplaceAll(def.Description, "\n\n", " · "),
		InInbox: inInbox, CanDecide: op.MayDecide(caller.Principal()), FormToken: formTokenOf(r),
		HasSigned: slices.ContainsFunc(op.Approvals, func(a govern.Approval) bool { return a.By == caller.ID }),
	}
	k.TooLong = inInbox && len(op.Arguments) > maxCardBytes
	if !k.TooLong {
		k.Rows = c.schemas.of(def).flatten(op.Arguments)
		k.TooLong = inInbox && len(k.Rows) > maxCardRows
	}
	return k
}

// Version changes when the card does, which is how the script knows to replace it.
func (k card) Version() string {
	return fmt.Sprint(k.State, k.UpdatedAt.UnixMicro(), len(k.Approvals), k.Progress)
}

// Is reports whether the operation is in one of some states.
func (k card) Is(states ...govern.State) bool { return slices.Contains(states, k.State) }

// NeedsTwo reports whether the card shows who has signed and who has yet to.
func (k card) NeedsTwo() bool { return k.Risk == helve.R4 }

// CanUndo reports whether an undo can be asked for now.
func (k card) CanUndo() bool { return k.Undoable && k.Is(govern.Succeeded, govern.UndoFailed) }
