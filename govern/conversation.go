package govern

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

// UndoConversation is [Governor.UndoAll] for the writes of one principal in one conversation,
// and waits for the job. It stops with an error at a write that cannot be undone or has not
// ended. It returns the operations that it came to, and can be called again. If the context
// ends first, the job goes on, for up to 1,000 writes.
func (g *Governor) UndoConversation(ctx context.Context, principal, conversation string, by helve.Principal) (reached []Operation, _ error) {
	if !(Operation{Principal: helve.Principal{ID: principal}}).MayDecide(by) {
		g.append(ctx, Record{
			Kind: KindDecision, Outcome: "refused", Actor: ledger.Actor(by), Principal: principal, Conversation: conversation,
			Detail: fmt.Sprintf("tried to undo a conversation: %v", ErrForbidden),
		})
		return nil, ErrForbidden
	}
	ids, err := g.ConversationWrites(helve.WithPrincipal(ctx, by), principal, conversation)
	if err != nil || ids == nil {
		return nil, err
	}
	ordered, err := g.inUndoOrder(ctx, ids, by)
	if err != nil {
		return nil, err
	}
	for job := range slices.Chunk(idsOf(ordered), maxUndoJob) {
		more, err := g.undoAndWait(ctx, job, by)
		reached = append(reached, more...)
		if err != nil {
			return reached, err
		}
	}
	return reached, nil
}

// undoAndWait runs one job, whose ids are in its order.
func (g *Governor) undoAndWait(ctx context.Context, ids []string, by helve.Principal) (reached []Operation, _ error) {
	if _, err := g.UndoAll(ctx, ids, by); err != nil {
		return nil, err
	}
	for _, id := range ids {
		op, err := g.waitUntil(ctx, id, partArguments, func(s State) bool { return s != Undoing })
		if op == nil {
			return reached, fmt.Errorf("stopped waiting at %s: %w", id, err)
		}
		reached = append(reached, op.Operation)
		if err == nil && op.State != Undone {
			err = fmt.Errorf("%w: %s", ErrConflict, cmp.Or(stepsOf([]*operation{op}, false)[0].Reason, "it was left"))
		}
		if err != nil {
			return reached, fmt.Errorf("stopped at %s (%s): %w", id, op.Tool, err)
		}
	}
	return reached, nil
}
