package govern

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
)

// Undo has an operation that succeeded taken back, through the undo that its tool
// declares. That is tried six times, with growing waits, and [Governor.Wait] tells how
// it ended. Asking again is harmless, and tries anew if it had failed.
func (g *Governor) Undo(ctx context.Context, id string, by helve.Principal) (Operation, error) {
	return g.decide(ctx, id, by, "undo", func(t *txn, op *operation) error {
		switch {
		case op.State == Undoing, op.State == Undone:
		case !op.State.leadsTo(Undoing):
			return conflict(op)
		case !op.Undoable:
			return fmt.Errorf("%w: %s", ErrConflict, cmp.Or(op.Reason, "its tool had no undo when it ran"))
		default:
			op.Tries = 0
			t.move(op, Undoing, Record{Kind: KindUndo, Actor: actor(by)})
		}
		return nil
	})
}

// UndoConversation undoes the writes that ran for one principal in one conversation,
// newest first, and waits for each. It stops with an error at one that cannot be undone
// or has not ended. It returns the operations that it came to, and can be called again.
func (g *Governor) UndoConversation(ctx context.Context, principal, conversation string, by helve.Principal) (reached []Operation, _ error) {
	if !(Operation{Principal: helve.Principal{ID: principal}}).MayDecide(by) {
		g.append(ctx, Record{
			Kind: KindDecision, Outcome: "refused", Actor: actor(by), Principal: principal, Conversation: conversation,
			Detail: fmt.Sprintf("tried to undo a conversation: %v", ErrForbidden),
		})
		return nil, ErrForbidden
	}
	if principal == "" || conversation == "" { // which would pick all
		return nil, ErrNotFound
	}
	all, err := g.search(ctx, new(store.Where).Equal("principal", principal).Equal("conversation", conversation), math.MaxInt32)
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
	for _, next := range all {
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

// startUndo claims a try. One whose worker stopped answering is simply made again.
func (t *txn) startUndo(op *operation) bool {
	if op.Tries >= maxTries {
		t.move(op, UndoFailed, Record{Kind: KindUndo, Detail: "the process that ran its last try stopped answering"})
		return false
	}
	op.Tries, op.Claim = op.Tries+1, t.head.Seq+1
	t.schedule(op, t.g.lease)
	t.note(op, Record{Kind: KindUndo, Outcome: "trying"})
	return true
}

func (g *Governor) undo(ctx context.Context, claimed *operation) {
	ctx, lease := g.hold(ctx, claimed)
	defer lease.release()
	var end sealedEnd
	call, err := g.storedCall(claimed)
	if err = cmp.Or(err, g.keys.unseal(claimed, claimed.sealedEnd, &end)); err == nil {
		err = g.runner.Load().Undo(ctx, call, []byte(end.Receipt))
	}
	g.finish(ctx, claimed, func(t *txn, op *operation) {
		switch {
		case op.State != Undoing:
		case err == nil:
			t.move(op, Undone, Record{Kind: KindUndo})
		case op.Tries >= maxTries:
			t.move(op, UndoFailed, Record{Kind: KindUndo, Detail: err.Error()})
		default:
			op.Claim, op.Reason = 0, store.Clean(err.Error())
			t.schedule(op, g.backoff(op.Tries))
			t.note(op, Record{Kind: KindUndo, Outcome: "retrying", Detail: err.Error()})
		}
	})
}
