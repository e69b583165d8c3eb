package govern

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/store"
)

// decide lets someone change an operation, if they may. A refusal is recorded too.
func (g *Governor) decide(ctx context.Context, id string, by helve.Principal, verb string, f func(*txn, *operation) error) (Operation, error) {
	var refusal error
	op, err := g.update(ctx, id, func(t *txn, op *operation) error {
		refusal = ErrForbidden
		if op.MayDecide(by) {
			refusal = f(t, op)
		}
		if refusal != nil {
			t.note(op, Record{Kind: KindDecision, Outcome: "refused", Actor: actor(by), Detail: fmt.Sprintf("tried to %s: %v", verb, refusal)})
		}
		return nil
	})
	if errors.Is(refusal, ErrForbidden) {
		op = Operation{}
	}
	if err != nil {
		return op, err
	}
	return op, refusal
}

func conflict(op *operation) error { return fmt.Errorf("%w: it is %s", ErrConflict, op.State) }

// maxReason is how many characters of a person's reason are kept.
const maxReason = 2000

func because(what string, by helve.Principal, reason string) Record {
	detail := what + " by " + by.ID
	if reason != "" {
		detail += fmt.Sprintf(": %.*s", maxReason, reason)
	}
	return Record{Kind: KindDecision, Actor: actor(by), Detail: detail}
}

// Approve adds one person's approval to a pending operation. R3 needs one and R4 two,
// and the same person counts once. With the last, the operation is queued to run.
func (g *Governor) Approve(ctx context.Context, id string, by helve.Principal) (Operation, error) {
	return g.decide(ctx, id, by, "approve", func(t *txn, op *operation) error {
		switch {
		case op.State != Pending:
			return conflict(op)
		case slices.ContainsFunc(op.Approvals, func(a Approval) bool { return a.By == by.ID }):
			return nil
		}
		r := Record{Kind: KindDecision, Outcome: "signed", Actor: actor(by)}
		op.Approvals = append(op.Approvals, Approval{by.ID, t.now})
		if op.Missing() == 0 {
			t.move(op, Approved, r)
		} else {
			t.touch(op)
			t.note(op, r)
		}
		return nil
	})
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
			t.callOff(op, r)
		case Running:
			op.Canceled, r.Outcome = true, "canceling"
			t.touch(op)
			t.note(op, r)
		default:
			return conflict(op)
		}
		return nil
	})
}

// callOff ends an operation that waits. If it waits for a retry, its first try may have taken effect.
func (t *txn) callOff(op *operation, r Record) {
	if op.Tries > 0 && !op.IsRead {
		r.Detail = "an earlier try was interrupted, and the next was called off: " + r.Detail
		t.move(op, Unknown, r)
	} else {
		t.move(op, Denied, r)
	}
}

// Settle ends an unknown operation, once a person has found out whether it took effect.
func (g *Governor) Settle(ctx context.Context, id string, by helve.Principal, tookEffect bool, note string) (Operation, error) {
	return g.decide(ctx, id, by, "settle", func(t *txn, op *operation) error {
		if op.State != Unknown {
			return conflict(op)
		}
		to, r := Failed, because("settled", by, note)
		end := sealedEnd{Failure: failure(helve.CodeToolError, "%s did not take effect, as %s", op.Tool, r.Detail).Failure}
		if tookEffect {
			to, end = Succeeded, sealedEnd{Content: []helve.Content{{Text: op.Tool + " took effect, as " + r.Detail}}}
		}
		op.Undoable, op.sealedEnd = false, g.keys.seal(op, end)
		t.move(op, to, r)
		return nil
	})
}

// Withdraw calls off every operation that came with a credential and has not started,
// as when that credential is revoked. See [Via].
func (g *Governor) Withdraw(ctx context.Context, via string, by helve.Principal, reason string) error {
	return g.write(ctx, func(t *txn) error {
		found, err := g.query(t.ctx, t, new(store.Where).And("state IN ('pending', 'approved') AND via <> '' AND via = ?", store.Clean(via)), math.MaxInt32)
		for _, op := range found {
			t.callOff(op, because("withdrawn", by, reason))
		}
		return err
	})
}
