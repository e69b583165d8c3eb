package console

import (
	"slices"

	"github.com/helve/helve"
)

// The most that a card in the inbox shows. One with more is decided on its own page.
const (
	maxCardRows  = 30
	maxCardBytes = 8 << 10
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
