package console

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/ledger"
)

// failuresStay is how long an approver is reminded of a write that has failed.
const failuresStay = 24 * time.Hour

// failedAfterApproval returns the writes that the reader has lately approved, and that then
// failed or were stopped, as by a new rule.
func (c *console) failedAfterApproval(r *http.Request) (cards []card, _ error) {
	reader := access.From(r.Context()).ID
	since := time.Now().Add(-failuresStay).UnixMicro()
	ids, err := ledger.Of(c.Governor).DB.ApprovedInVain(r.Context(), reader, since, pageSize)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		op, err := c.Authorizer.Operation(r.Context(), id)
		if errors.Is(err, govern.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if isSignedBy(op, reader) && op.SupersededBy == "" && !isEndedBy(op, reader) {
			cards = append(cards, c.card(r, op, place{kind: inRow}))
		}
	}
	return cards, nil
}

// isEndedBy reports whether an operation's reason says that a person has ended it.
func isEndedBy(op govern.Operation, person string) bool {
	verb := byPerson.FindString(op.Reason)
	return verb != "" && strings.HasPrefix(op.Reason+": ", verb+person+": ")
}
