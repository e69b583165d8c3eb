package govern

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// UndoConversation undoes the writes that ran for one principal in one conversation,
// newest first, and waits for each. It stops with an error at one that cannot be undone
// or has not ended. It returns the operations that it came to, and can be called again.
func (g *Governor) UndoConversation(ctx context.Context, principal, conversation string, by helve.Principal) (reached []Operation, _ error) {
	if !(Operation{Principal: helve.Principal{ID: principal}}).MayDecide(by) {
		g.append(ctx, Record{
			Kind: KindDecision, Outcome: "refused", Actor: ledger.Actor(by), Principal: principal, Conversation: conversation,
			Detail: fmt.Sprintf("tried to undo a conversation: %v", ErrForbidden),
		})
		return nil, ErrForbidden
	}
	writes, err := g.standingWrites(ctx, principal, conversation)
	if err != nil {
		return nil, err
	}
	for _, next := range writes {
		op, err := g.Undo(ctx, next.ID, by)
		if err == nil {
			op, err = g.Wait(ctx, next.ID)
		}
		if err == nil && op.State != Undone {
			err = fmt.Errorf("%w: its undo failed: %s", ErrConflict, op.Reason)
		}
		if op.ID == "" { // it could not be read again
			op = next.Operation
		}
		reached = append(reached, op)
		if err != nil {
			return reached, fmt.Errorf("stopped at %s (%s): %w", next.ID, next.Tool, err)
		}
	}
	return reached, nil
}

// standingWrites returns the writes of a conversation that have or may have an effect, the
// last to succeed first.
func (g *Governor) standingWrites(ctx context.Context, principal, conversation string) (all []*operation, _ error) {
	if principal == "" || conversation == "" { // which would pick all
		return nil, ErrNotFound
	}
	err := g.eachPage(ctx, store.OperationFilter{Principal: principal, Conversation: conversation}, func(page []*operation) error {
		all = append(all, page...)
		return nil
	})
	if err != nil || all == nil {
		return nil, cmp.Or(err, ErrNotFound)
	}
	all = slices.DeleteFunc(all, func(op *operation) bool {
		return op.IsRead || slices.Contains([]State{Pending, Denied, Expired, Failed, Undone}, op.State)
	})
	// Writes ran in the order of their approvals, which need not be that of their calls.
	slices.SortStableFunc(all, func(a, b *operation) int {
		return cmp.Compare(cmp.Or(b.Ended, math.MaxInt64), cmp.Or(a.Ended, math.MaxInt64))
	})
	return all, nil
}
