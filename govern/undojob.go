package govern

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// An undo job undoes several writes, one after the other. Its list is kept in its first
// operation, whose id is the job's. The transaction that ends one undo begins the next, so
// the job goes on in any process, whatever becomes of the one that began it.

// maxUndoJob is how many writes one job undoes.
const maxUndoJob = 1000

// UndoStep is one write of an undo job, and what has or would become of it.
type UndoStep struct {
	Operation string `json:"operation"`
	Tool      string `json:"tool"`
	// Subject is that of its preview, if it has one.
	Subject string      `json:"subject,omitempty"`
	Outcome UndoOutcome `json:"outcome"`
	// Reason says why it was refused.
	Reason string `json:"reason,omitempty"`
}

// UndoOutcome is where one write of an undo job stands.
type UndoOutcome string

// The outcomes. A job stops at the first refusal, since older writes may depend on newer ones.
const (
	StepWaiting UndoOutcome = "waiting" // it is being undone, or will be
	StepUndone  UndoOutcome = "undone"
	StepRefused UndoOutcome = "refused" // it cannot be undone, or its undo has failed
	StepLeft    UndoOutcome = "left"    // it comes after a refusal, and still stands
)

// ConversationWrites returns the ids of one principal's writes in one conversation that have,
// or may have, an effect. With [WithTenant], it looks in the tenant of the context's principal.
// It gives [ErrNotFound] if the conversation has no operation at all.
func (g *Governor) ConversationWrites(ctx context.Context, principal, conversation string) (ids []string, _ error) {
	if principal == "" || conversation == "" { // which would pick all
		return nil, ErrNotFound
	}
	by, _ := helve.PrincipalFrom(ctx)
	exists := false
	err := g.eachPage(ctx, store.OperationFilter{Principal: principal, Conversation: conversation}, func(page []*operation) error {
		for _, op := range page {
			if !op.isInTenantOf(by) {
				continue
			}
			exists = true
			if !op.IsRead && !slices.Contains([]State{Pending, Denied, Expired, Failed, Undone}, op.State) {
				ids = append(ids, op.ID)
			}
		}
		return nil
	})
	if err == nil && !exists {
		err = ErrNotFound
	}
	return ids, err
}

// PlanUndo says what [Governor.UndoAll] would do, in its order, and does nothing.
func (g *Governor) PlanUndo(ctx context.Context, ids []string, by helve.Principal) ([]UndoStep, error) {
	ordered, err := g.asOneJob(ctx, ids, by)
	return stepsOf(ordered, true), err
}

// UndoAll begins to undo up to 1,000 writes, the last to succeed first, and returns the id of
// that job for [Governor.UndoReport]. The job is stored, and goes on if this process dies. It
// stops at a write that cannot be undone.
func (g *Governor) UndoAll(ctx context.Context, ids []string, by helve.Principal) (job string, _ error) {
	ordered, err := g.asOneJob(ctx, ids, by)
	if errors.Is(err, ErrForbidden) {
		g.append(ctx, Record{Kind: KindDecision, Outcome: "refused", Actor: ledger.Actor(by), Detail: fmt.Sprintf("tried to undo %d writes: %v", len(ids), err)})
	}
	if err != nil {
		return "", err
	}
	job = ordered[0].ID
	_, err = g.update(ctx, job, nil, func(t *txn, first *operation) error {
		if err := t.replaceUndoList(first, idsOf(ordered)); err != nil {
			return err
		}
		t.touch(first)
		t.record(first, Record{Kind: KindUndo, Outcome: "asked", Actor: ledger.Actor(by), Detail: "to undo, in this order: " + strings.Join(first.UndoList, ", ")})
		return t.undoNext(first, first.UndoList, Record{Actor: ledger.Actor(by)})
	})
	return job, err
}

// replaceUndoList gives an operation the list of a new job, unless it has that of another one that goes on.
func (t *txn) replaceUndoList(first *operation, ids []string) error {
	if slices.Equal(first.UndoList, ids) {
		return nil
	}
	for _, id := range first.UndoList {
		op, err := t.g.load(t.Context, id)
		if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, errDamaged) {
			return err
		}
		if err == nil && op.UndoJob == first.ID && op.State == Undoing {
			return fmt.Errorf("%w: the undo job %s begins with the same write, and has not ended", ErrConflict, first.ID)
		}
	}
	first.UndoList = ids
	return nil
}

func idsOf(operations []*operation) (ids []string) {
	for _, op := range operations {
		ids = append(ids, op.ID)
	}
	return ids
}

// asOneJob is inUndoOrder for no more writes than a job takes.
func (g *Governor) asOneJob(ctx context.Context, ids []string, by helve.Principal) ([]*operation, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) == 0 || len(ids) > maxUndoJob {
		return nil, fmt.Errorf("%w: one job undoes from 1 to %d writes, and this has %d", ErrConflict, maxUndoJob, len(ids))
	}
	return g.inUndoOrder(ctx, ids, by)
}

// inUndoOrder returns operations that someone may decide, the last to succeed first.
func (g *Governor) inUndoOrder(ctx context.Context, ids []string, by helve.Principal) (ordered []*operation, _ error) {
	for _, id := range ids {
		op, err := g.load(ctx, id)
		if err != nil {
			return nil, err
		}
		if !op.MayDecide(by) {
			return nil, op.whyNotDecider(by)
		}
		ordered = append(ordered, op)
	}
	// Writes ran in the order of their approvals, which need not be that of their calls.
	slices.SortFunc(ordered, func(a, b *operation) int {
		return cmp.Or(cmp.Compare(cmp.Or(b.Ended, math.MaxInt64), cmp.Or(a.Ended, math.MaxInt64)), cmp.Compare(b.Seq, a.Seq))
	})
	return ordered, nil
}

// undoNext begins the undo of the first of a job's remaining writes that still stands.
func (t *txn) undoNext(first *operation, remaining []string, r Record) error {
	for _, id := range remaining {
		op := first
		if id != first.ID {
			var err error
			if op, err = t.g.load(t.Context, id); errors.Is(err, ErrNotFound) || errors.Is(err, errDamaged) {
				return nil
			} else if err != nil {
				return err
			}
		}
		switch {
		case op.State == Undone:
			continue
		case op.State == Undoing:
			t.touch(op) // someone else has begun it, and the job goes on from its end
		case op.whyNoUndo() != "":
			t.record(op, Record{Kind: KindUndo, Outcome: "refused", Detail: "the undo job " + first.ID + " stops here: " + op.whyNoUndo()})
			return nil
		default:
			r.Detail = "as part of the undo job " + first.ID
			t.beginUndo(op, false, r)
		}
		op.UndoJob = first.ID
		return nil
	}
	return nil
}

// continueUndoJob goes on with the job, if any, of an operation whose undo has just ended.
func (t *txn) continueUndoJob(op *operation) error {
	job := op.UndoJob
	if job == "" || op.State == Undoing {
		return nil
	}
	op.UndoJob = ""
	t.touch(op)
	if op.State != Undone {
		return nil
	}
	first := op
	if job != op.ID {
		var err error
		if first, err = t.g.load(t.Context, job); errors.Is(err, ErrNotFound) || errors.Is(err, errDamaged) {
			return nil
		} else if err != nil {
			return err
		}
	}
	done := slices.Index(first.UndoList, op.ID)
	if done < 0 {
		return nil // another job has replaced the list
	}
	return t.undoNext(first, first.UndoList[done+1:], Record{})
}

// UndoReport says what has become of each write of an undo job, in the job's order. The job
// has ended when none is waiting. The job's id is that of its first operation.
func (g *Governor) UndoReport(ctx context.Context, job string) ([]UndoStep, error) {
	first, err := g.load(ctx, job)
	if err != nil || first.UndoList == nil {
		return nil, cmp.Or(err, ErrNotFound)
	}
	// The job moves along the list, so reading in its order never sees a gap behind it.
	var all []*operation
	for _, id := range first.UndoList {
		op, err := g.load(ctx, id)
		if errors.Is(err, ErrNotFound) {
			op = &operation{Operation: Operation{ID: id, State: "erased or pruned"}}
		} else if err != nil {
			return nil, err
		}
		all = append(all, op)
	}
	return stepsOf(all, false), nil
}

// stepsOf returns the steps of a job that is under way or, with planned, yet to begin.
func stepsOf(ordered []*operation, planned bool) (steps []UndoStep) {
	stopped := false
	ahead := planned // the job has yet to come to this step
	for _, op := range ordered {
		step := UndoStep{Operation: op.ID, Tool: op.Tool, Outcome: StepWaiting}
		if op.Preview != nil {
			step.Subject = op.Preview.Subject
		}
		switch {
		case op.State == Undone:
			step.Outcome = StepUndone
		case stopped:
			step.Outcome = StepLeft
		case op.State == Undoing:
			ahead = true
		case op.whyNoUndo() != "":
			step.Reason = op.whyNoUndo()
		case ahead:
		case op.State == UndoFailed:
			step.Reason = "its undo failed: " + op.Reason
		default:
			// The job stopped at an earlier write, which has been dealt with since.
			step.Outcome = StepLeft
			stopped = true
		}
		if step.Reason != "" {
			step.Outcome = StepRefused
			stopped = true
		}
		steps = append(steps, step)
	}
	return steps
}
