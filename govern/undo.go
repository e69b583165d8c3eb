package govern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/traceparent"
)

// Undo has an operation that succeeded taken back, through the undo that its tool
// declares. That is tried six times, with growing waits, and [Governor.Wait] tells how
// it ended. Asking again is harmless, and tries anew if it had failed.
func (g *Governor) Undo(ctx context.Context, id string, by helve.Principal) (Operation, error) {
	return g.askToUndo(ctx, id, by, false)
}

// ForceUndo is Undo in spite of a check, for a person who has looked. It overwrites a later
// change to the fields that the write changed. It also undoes a write of storage format 1
// whose tool's schema has changed, since that format did not keep the target apart from the
// schema. A target that is known to differ cannot be forced.
func (g *Governor) ForceUndo(ctx context.Context, id string, by helve.Principal) (Operation, error) {
	return g.askToUndo(ctx, id, by, true)
}

func (g *Governor) askToUndo(ctx context.Context, id string, by helve.Principal, force bool) (Operation, error) {
	return g.decide(ctx, id, by, "undo", func(t *txn, op *operation) error {
		if op.State == Undoing || op.State == Undone {
			return nil
		}
		if why := op.whyNoUndo(); why != "" {
			return fmt.Errorf("%w: %s", ErrConflict, why)
		}
		r := Record{Actor: ledger.Actor(by)}
		if force {
			r.Detail = "forced"
		}
		t.beginUndo(op, force, r)
		return nil
	})
}

func (t *txn) beginUndo(op *operation, force bool, r Record) {
	op.Tries = 0
	op.UnsentTries = 0
	op.Misses = 0
	op.Forced = force
	op.UndoJob = ""
	r.Kind = KindUndo
	t.move(op, Undoing, r)
}

// whyNoUndo says why an undo cannot begin now, or returns "". It quotes no person, since
// it goes into a record that an erasure would not find.
func (op *operation) whyNoUndo() string {
	switch {
	case !op.State.leadsTo(Undoing):
		return "it is " + string(op.State)
	case op.Undoable:
		return ""
	case strings.HasPrefix(op.Reason, "settled by "):
		return "it was settled by a person, so nothing is known of its result"
	}
	return cmp.Or(op.Reason, "its tool had no undo when it ran")
}

func (g *Governor) advanceUndo(ctx context.Context, id string) error {
	var txnID string
	op, err := g.update(ctx, id, []string{partArguments, partSecrets, partEnding}, func(t *txn, op *operation) error {
		txnID = t.ID
		if op.State != Undoing || !op.isDue(t.Now) {
			return nil
		}
		outcomes, err := g.db.Outcomes(t.Context, id)
		if err != nil {
			return err
		}
		t.startUndo(op, outcomes)
		return t.continueUndoJob(op)
	})
	if err == nil && op.Held && op.LastChange == txnID {
		g.undo(ctx, op)
	}
	return err
}

// startUndo claims a try. One whose worker stopped answering is simply made again.
// The outcomes are those of the operation's records.
func (t *txn) startUndo(op *operation, outcomes []string) {
	giveUp := func(reason string) { t.move(op, UndoFailed, Record{Kind: KindUndo, Detail: reason}) }
	if slices.Contains(outcomes, string(Undone)) {
		giveUp(rolledBack)
		return
	}
	if op.Tries >= maxTries {
		giveUp("the process that ran its last try stopped answering")
		return
	}
	call, err := op.storedCall()
	if err != nil {
		giveUp(err.Error())
		return
	}
	if fault := t.g.runner.Load().CheckUndo(call); fault != nil {
		if !t.waitForTool(op, fault) {
			giveUp(fault.Error())
		}
		return
	}
	t.claim(op)
	t.record(op, Record{Kind: KindUndo, Outcome: "trying"})
}

// undo calls the undo of an operation whose claim is on disk, and stores what came of it.
func (g *Governor) undo(ctx context.Context, claimed *operation) {
	ctx, lease := g.hold(ctx, claimed)
	defer lease.release()
	call, _ := claimed.storedCall() // it was read with the claim
	end, err := claimed.ending()
	if err == nil {
		err = lease.check()
	}
	if err == nil {
		ctx = change.WithUndoing(readingFor(ctx, claimed), change.Undoing{Force: claimed.Forced, Retry: claimed.Tries-claimed.UnsentTries > 1})
		ctx = traceparent.WithStored(ctx, traceparent.Undo, claimed.Traceparent)
		err = g.runner.Load().Undo(ctx, call, []byte(end.Receipt))
	}
	g.finish(ctx, lease, func(t *txn, op *operation) error {
		t.endUndo(op, claimed.Claim, err)
		return t.continueUndoJob(op)
	})
}

// endUndo takes in what came of the try that had a claim.
func (t *txn) endUndo(op *operation, claim int64, err error) {
	switch {
	case op.State != Undoing || op.Claim != claim:
		detail := "a try that was given up on has succeeded"
		if err != nil {
			detail = "a try that was given up on has failed: " + err.Error()
		}
		t.record(op, Record{Kind: KindUndo, Outcome: "late", Detail: detail})
	case err == nil:
		t.move(op, Undone, Record{Kind: KindUndo})
	case op.Tries >= maxTries, errors.Is(err, change.ErrChecked):
		t.move(op, UndoFailed, Record{Kind: KindUndo, Detail: err.Error()})
	default:
		if errors.Is(err, change.ErrNotSent) {
			op.UnsentTries++
		}
		op.Held = false
		op.Reason = auditlog.Cut(err.Error(), auditlog.MaxDetail)
		t.schedule(op, t.g.backoff(op.Tries))
		t.record(op, Record{Kind: KindUndo, Outcome: "retrying", Detail: err.Error()})
	}
}
