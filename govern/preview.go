package govern

import (
	"context"
	"errors"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/change"
)

// This file reads what a write acts on: when its call arrives, and again just before it runs.

// maxReadFailures is how often the second read is tried, before people are asked again.
const maxReadFailures = 3

type readForKey struct{}

// readingFor returns a context whose reads of a subject are recorded as made for an operation.
func readingFor(ctx context.Context, op *operation) context.Context {
	return context.WithValue(ctx, readForKey{}, op.ID)
}

// errNeedsPreview says that a call is no repeat and will be stored, once it has a preview.
// A repeat needs none, and the subject of a repeated delete would be gone.
var errNeedsPreview = errors.New("the call has no preview yet")

// preview reads the call's subject. If that does not exist, the call is refused.
func (a *admission) preview(ctx context.Context) error {
	if a.revising != nil && a.revising.mayNotRead {
		a.write.Read = func(context.Context, *change.Read) change.Reading {
			return change.Reading{Status: change.Forbidden, Problem: "its caller may not use the tool that reads it"}
		}
	}
	look := a.write.Look(readingFor(ctx, a.fresh))
	switch {
	case ctx.Err() != nil:
		return failure(helve.CodeCanceled, "%s did not run: the call had already ended", a.fresh.Tool).Failure
	case a.write.IsPointless(look.Before):
		return failure(helve.CodeToolError, "%s did not run: what it acts on does not exist (%s)", a.fresh.Tool, look.Before.Problem).Failure
	}
	a.fresh.setPreview(look)
	a.write = nil
	return nil
}

// setPreview keeps what people are shown, with the reading that a later one is compared with.
func (op *operation) setPreview(look change.Look) {
	op.Preview = &look.Preview
	op.Undoable = look.Preview.NoUndo == ""
	op.setPart(partBefore, look.Before.Marshal())
}

// keepBefore stores the reading that the write is about to overwrite. The preview keeps the
// changes that were approved.
func (op *operation) keepBefore(look change.Look) {
	approved := op.Preview
	op.setPreview(look)
	if approved != nil && len(op.Approvals) > 0 {
		op.Preview = new(*approved)
		op.Preview.NoUndo = look.Preview.NoUndo
	}
}

// before returns the stored reading, which has no status if there is none.
func (op *operation) before() change.Reading {
	reading, _ := change.ParseReading(op.parts[partBefore])
	return reading
}

// lookAgain reads an approved operation's subject, unless that would be wrong.
func (op *operation) lookAgain(ctx context.Context, w *change.Write) *change.Look {
	switch {
	case w == nil:
		return nil
	case op.Tries > 0:
		// The first try may have changed it, and the reading from before that is kept.
		return nil
	case op.before().Status == change.Forbidden:
		// The caller's views and middleware refused that read, and are not here to ask.
		return nil
	}
	return new(w.Look(readingFor(ctx, op)))
}

// stopIfMoved keeps an approved operation from running on a subject that is not as its
// approvers saw it, and reports whether it did.
func (t *txn) stopIfMoved(op *operation, w *change.Write, look change.Look) bool {
	if w.IsPointless(look.Before) {
		t.move(op, Denied, Record{Kind: KindDecision, Detail: "what it acts on no longer exists"})
		return true
	}
	seen := op.before()
	if op.Preview != nil && op.parts[partBefore] == nil {
		t.move(op, Denied, Record{Kind: KindDecision, Detail: errDamaged.Error()})
		return true
	}
	moved := w.Moved(seen, look.Before)
	if moved == "" || len(op.Approvals) == 0 { // a background write that no one was asked about
		return false
	}
	if look.Before.Status == change.Failed && op.ReadFailures < maxReadFailures {
		op.ReadFailures++
		t.schedule(op, t.g.backoff(op.ReadFailures))
		return true
	}
	op.ReadFailures = 0
	op.Approvals = nil
	op.setPreview(look)
	t.move(op, Pending, Record{Kind: KindDecision, Detail: "since it was shown, " + moved + ", so it needs approval again"})
	return true
}
