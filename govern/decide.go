package govern

import (
	"context"
	"errors"
	"fmt"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

// decide lets someone change an operation, if they may. A refusal is recorded too.
func (g *Governor) decide(ctx context.Context, id string, by helve.Principal, verb string, f func(*txn, *operation) error) (Operation, error) {
	var refusal error
	op, err := g.update(ctx, id, []string{partArguments}, func(t *txn, op *operation) error {
		refusal = checkDecider(ctx, op, by)
		if refusal == nil {
			refusal = f(t, op)
		}
		if refusal != nil {
			t.record(op, Record{Kind: KindDecision, Outcome: "refused", Actor: ledger.Actor(by), Detail: fmt.Sprintf("tried to %s: %v", verb, refusal)})
		}
		return nil
	})
	if err != nil {
		return Operation{}, err
	}
	if errors.Is(refusal, ErrForbidden) {
		return Operation{}, refusal
	}
	return op.Operation, refusal
}

type versionKey struct{}

// IfVersion returns a context for one decision, which then gives [ErrConflict] unless the
// operation still has the version that the person was shown.
func IfVersion(ctx context.Context, version int64) context.Context {
	return context.WithValue(ctx, versionKey{}, version)
}

// checkDecider refuses someone who may not decide an operation, or was shown another version of it.
func checkDecider(ctx context.Context, op *operation, by helve.Principal) error {
	if !op.MayDecide(by) {
		return op.whyNotDecider(by)
	}
	if shown, given := ctx.Value(versionKey{}).(int64); given && shown != op.Version {
		return fmt.Errorf("%w: it has changed since it was shown, and is now %s, at version %d", ErrConflict, op.State, op.Version)
	}
	return nil
}

func conflict(op *operation) error { return fmt.Errorf("%w: it is %s", ErrConflict, op.State) }

// maxReason is how many characters of a person's reason are kept.
const maxReason = 2000

func because(what string, by helve.Principal, reason string) Record {
	detail := what + " by " + by.ID
	if reason != "" {
		detail += fmt.Sprintf(": %.*s", maxReason, reason)
	}
	return Record{Kind: KindDecision, Actor: ledger.Actor(by), Detail: detail}
}

// Deny ends a pending operation. The model is told the reason.
func (g *Governor) Deny(ctx context.Context, id string, by helve.Principal, reason string) (Operation, error) {
	return g.decide(ctx, id, by, "deny", func(t *txn, op *operation) error {
		if op.State != Pending {
			return conflict(op)
		}
		t.move(op, Denied, because("denied", by, reason))
		return nil
	})
}

// Cancel stops an operation that has not ended. One that is running has its context
// canceled within a second, and a write that stops for that is unknown.
func (g *Governor) Cancel(ctx context.Context, id string, by helve.Principal) (Operation, error) {
	return g.decide(ctx, id, by, "cancel", func(t *txn, op *operation) error {
		r := because("canceled", by, "")
		switch op.State {
		case Pending, Approved:
			t.cancel(op, r)
		case Running:
			op.Canceled = true
			r.Outcome = "canceling"
			t.touch(op)
			t.record(op, r)
		default:
			return conflict(op)
		}
		return nil
	})
}

// cancel ends an operation that waits. If it waits for a retry, its first try may have taken effect.
func (t *txn) cancel(op *operation, r Record) {
	if op.Tries > 0 && !op.IsRead {
		r.Detail = "an earlier try was interrupted, and the next was canceled: " + r.Detail
		t.move(op, Unknown, r)
	} else {
		t.move(op, Denied, r)
	}
}

// Settle ends an unknown operation, once a person has found out whether it took effect.
//
// It also closes one that is undo_failed. There tookEffect is about the undo: the operation
// is undone if the write has been taken back by some means, and succeeded if it stands.
func (g *Governor) Settle(ctx context.Context, id string, by helve.Principal, tookEffect bool, note string) (Operation, error) {
	return g.decide(ctx, id, by, "settle", func(t *txn, op *operation) error {
		r := because("settled", by, note)
		switch {
		case op.State == UndoFailed && tookEffect:
			t.move(op, Undone, r)
			return nil
		case op.State == UndoFailed:
			t.move(op, Succeeded, r)
			return nil
		case op.State != Unknown:
			return conflict(op)
		}
		op.Undoable = false
		if tookEffect {
			op.setEnding(ending{Content: []helve.Content{{Text: op.Tool + " took effect, as " + r.Detail}}})
			t.move(op, Succeeded, r)
		} else {
			op.setEnding(ending{Failure: failure(helve.CodeToolError, "%s did not take effect, as %s", op.Tool, r.Detail).Failure})
			t.move(op, Failed, r)
		}
		return nil
	})
}
