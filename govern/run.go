package govern

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
)

// maxTries is how often an idempotent call or an undo is tried.
const maxTries = 6

// try is what came of calling a tool once.
type try struct {
	helve.Outcome
	// shown is the start of the result, without its secrets.
	shown  string
	record Record
}

// mayHaveTakenEffect reports whether the try leaves it open that the tool did its work.
func (r try) mayHaveTakenEffect() bool {
	fault := r.Result.Failure
	return fault == nil || fault.Code == helve.CodeOutcomeUnknown || fault.Code == helve.CodeInternal
}

// run calls the tool of an operation whose claim is on disk, and stores what came of it.
// In the background it also stores the tool's progress. It returns what the model is told,
// and the operation as it then is, which is nil if it could not be stored.
func (g *Governor) run(ctx context.Context, op *operation, req *helve.Request, inBackground bool) (helve.Result, *operation) {
	ctx, lease := g.hold(ctx, op)
	defer lease.release()
	if op.Preview != nil {
		ctx = change.WithBefore(readingFor(ctx, op), op.before())
	}
	ctx = accepted.WithFields(ctx, op.Fields)
	attempt := helve.Attempt{IdempotencyKey: op.ID, Risk: op.Risk}
	if inBackground {
		attempt.Progress = lease.keepProgress
	}

	done := try{record: Record{Kind: KindRun}}
	start := time.Now()
	if err := lease.check(); err != nil {
		done.Result = failure(helve.CodeToolError, "%s did not run: %v", op.Tool, err)
	} else {
		done.Outcome = g.runner.Load().Execute(ctx, req, attempt)
		done.record.Duration = max(time.Since(start), time.Microsecond)
	}
	if done.Result.Failure != nil {
		done.record.Detail = done.Result.Failure.Error()
	} else {
		done.shown = fmt.Sprintf("%.16384s", req.MaskedResult(done.Result))
	}

	latest := g.finish(ctx, lease, func(t *txn, now *operation) error {
		t.end(now, op.Claim, done)
		return nil
	})
	result := done.Result
	result.Operation = op.ID
	switch {
	case result.Failure == nil, latest != nil && latest.State == Failed:
	case latest != nil:
		result = latest.answer()
	case done.mayHaveTakenEffect() && !op.IsRead:
		result.Failure = failure(helve.CodeOutcomeUnknown, "%s may or may not have taken effect. Do not repeat it; it is operation %s", op.Tool, op.ID).Failure
	}
	return result, latest
}

// finish stores the end of a try. The effect has happened, so it does not give up while
// the governor lives. It returns the operation as it then is, or nil if it could not.
func (g *Governor) finish(ctx context.Context, lease *lease, end func(*txn, *operation) error) *operation {
	claimed := lease.claimed
	load := func(ctx context.Context) (*operation, error) { return g.load(ctx, claimed.ID, partEnding) }
	if !lease.wasRenewed() {
		load = g.knownFirst(claimed, partEnding)
	}
	var inDoubt string
	for {
		latest, err := g.updateFrom(ctx, load, func(t *txn, op *operation) error {
			if op.LastChange == inDoubt {
				return nil // an earlier commit, which seemed to fail, was stored
			}
			inDoubt = t.ID
			return end(t, op)
		})
		if err == nil {
			return latest
		}
		g.log.ErrorContext(ctx, "helve: the end of an operation could not be stored", "operation", claimed.ID, "error", err)
		if errors.Is(err, ErrNotFound) || errors.Is(err, errDamaged) {
			late := Record{Kind: KindRun, Outcome: "late", Operation: claimed.ID, Tool: claimed.Tool, Detail: "a try has ended, and its operation is gone or damaged"}
			if g.append(ctx, late) {
				return nil
			}
		}
		select {
		case <-time.After(g.backoff(1)):
		case <-g.life.Done():
			return nil
		}
	}
}

// end takes in what came of the try that had a claim.
func (t *txn) end(op *operation, claim int64, done try) {
	failed := done.Result.Failure != nil
	// After an interrupted try, a failure does not show that the first had no effect.
	unsure := failed && !op.IsRead && (op.Tries > 1 || done.mayHaveTakenEffect())
	readWasCutOff := failed && op.IsRead && t.g.life.Err() != nil
	switch {
	case op.Claim != claim:
		t.late(op, done)
	case op.State == Running && (unsure || readWasCutOff):
		t.interrupted(op, done.record)
	case op.State == Running, op.State == Unknown && !unsure:
		// A worker that was given up on may still bring the answer.
		t.conclude(op, done)
	default:
		t.late(op, done)
	}
}

// conclude ends an operation whose outcome is certain.
func (t *txn) conclude(op *operation, done try) {
	to := Succeeded
	if done.Result.Failure != nil {
		to = Failed
	} else if (op.Undoable || op.Preview != nil) && done.Receipt == nil {
		done.record.Detail = "it cannot be undone: " + done.NoUndo
	}
	if op.Preview != nil {
		op.setPart(partBefore, nil) // the receipt has what an undo needs of it
	}
	op.Result = done.shown
	op.Undoable = done.Receipt != nil
	op.setEnding(endingOf(done.Outcome))
	t.move(op, to, done.record)
}

// late records a try that ended after the operation had moved on. If it may have taken
// effect, a state that says there is none no longer holds.
func (t *txn) late(op *operation, done try) {
	how := "succeeded."
	if done.Result.Failure != nil {
		how = "failed."
	}
	r := done.record
	r.Outcome = "late"
	r.Detail = strings.TrimSpace("a try that was given up on has " + how + " " + r.Detail)
	t.record(op, r)

	saysNoEffect := op.State == Failed || op.State == Undoing || op.State == Undone
	if saysNoEffect && !op.IsRead && done.mayHaveTakenEffect() {
		op.Undoable = false
		t.move(op, Unknown, Record{Kind: KindRun, Detail: fmt.Sprintf("it was %s when %s", op.State, r.Detail)})
	}
}

// interrupted handles a try whose effect is not known.
func (t *txn) interrupted(op *operation, r Record) {
	switch {
	case (op.Idempotent || op.IsRead) && op.Tries < maxTries && !op.Canceled:
		t.move(op, Approved, r)
		t.schedule(op, t.g.backoff(op.Tries))
	case op.IsRead:
		op.setEnding(ending{Failure: failure(helve.CodeCanceled, "%s did not finish: %s", op.Tool, r.Detail).Failure})
		t.move(op, Failed, r)
	default:
		t.move(op, Unknown, r)
	}
}
