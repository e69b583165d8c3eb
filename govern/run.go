package govern

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
)

// maxTries is how often an idempotent call or an undo is tried.
const maxTries = 6

// maxMisses is how often an absent tool is looked for, which takes at least ten leases.
const maxMisses = 300

// advance does whatever an operation is due for. It may be called at any time, by any
// number of workers: of those that find the same thing due, one commits its claim first.
func (g *Governor) advance(ctx context.Context, id string) error {
	var claimed *operation
	var req *helve.Request
	_, err := g.update(ctx, id, func(t *txn, op *operation) error {
		if op.dueAt == 0 || op.dueAt > t.now.UnixMicro() {
			return nil
		}
		switch op.State {
		case Approved:
			if req = t.start(op); req != nil {
				claimed = op
			}
		case Running:
			t.interrupted(op, Record{Kind: KindRun, Detail: "the process that ran it stopped answering"})
		case Undoing:
			if t.startUndo(op) {
				claimed = op
			}
		}
		return nil
	})
	switch {
	case err != nil || claimed == nil:
	case claimed.State == Running:
		g.run(helve.WithPrincipal(ctx, claimed.Principal), claimed, req, true)
	default:
		g.undo(ctx, claimed)
	}
	return err
}

// start claims an approved operation, if its tool and policy still allow it.
func (t *txn) start(op *operation) *helve.Request {
	refuse := func(reason string) *helve.Request {
		t.callOff(op, Record{Kind: KindDecision, Detail: reason})
		return nil
	}
	call, err := t.g.storedCall(op)
	if err != nil {
		return refuse(err.Error())
	}
	ctx, req, fault := t.g.runner.Load().Resume(t.ctx, call)
	if fault != nil {
		// The tool may be on its way, as at start-up or while a plugin restarts. The time
		// since the approval would not do as the limit: no process may have been running.
		if fault.Code == helve.CodeUnknownTool && op.Misses < maxMisses {
			op.Misses++
			t.schedule(op, t.g.backoff(1))
			return nil
		}
		return refuse(fault.Error())
	}
	parsed := accepted.From(ctx)
	v := t.g.policy.judge(req, parsed, call.Principal)
	if v.refuse != "" {
		return refuse(v.reason)
	}
	if op.Tries > 0 && !parsed.Tool.Idempotent && !req.Risk().IsRead() {
		return refuse("the tool is no longer idempotent")
	}
	op.Risk = max(op.Risk, v.risk)
	if op.Missing() > 0 {
		reason := fmt.Sprintf("its risk is now %s, so it needs more approval", op.Risk)
		if op.Tries > 0 {
			return refuse(reason)
		}
		t.move(op, Pending, Record{Kind: KindDecision, Detail: reason})
		return nil
	}
	op.IsRead, op.Idempotent, op.Tries, op.Claim = req.Risk().IsRead(), parsed.Tool.Idempotent, op.Tries+1, t.head.Seq+1
	t.move(op, Running, Record{Kind: KindRun})
	op.Principal = call.Principal
	return req
}

// run calls the tool of an operation whose claim is on disk, and stores what came of it.
func (g *Governor) run(ctx context.Context, op *operation, req *helve.Request, follow bool) helve.Result {
	ctx, lease := g.hold(ctx, op)
	defer lease.release()
	attempt := helve.Attempt{IdempotencyKey: op.ID}
	if follow {
		attempt.Progress = lease.keepProgress
	}
	start := time.Now()
	out := g.runner.Load().Execute(ctx, req, attempt)
	r, shown := Record{Kind: KindRun, Duration: max(time.Since(start), time.Microsecond)}, ""
	if out.Result.Failure != nil {
		r.Detail = out.Result.Failure.Error()
	} else {
		shown = fmt.Sprintf("%.16384s", req.Scrub(out.Result.Text()))
	}
	latest := g.finish(ctx, op, func(t *txn, now *operation) { t.end(now, out, shown, r) })
	out.Result.Operation = op.ID
	if latest != nil && out.Result.Failure != nil && latest.State != Failed {
		return g.answer(latest)
	}
	return out.Result
}

// finish stores the end of a try. The effect has happened, so it does not give up while
// the governor lives. It returns nil if it could not.
func (g *Governor) finish(ctx context.Context, claimed *operation, end func(*txn, *operation)) (latest *operation) {
	for {
		_, err := g.update(ctx, claimed.ID, func(t *txn, op *operation) error {
			latest = op
			if op.Claim == claimed.Claim {
				end(t, op)
			}
			return nil
		})
		if err == nil {
			return latest
		}
		g.log.ErrorContext(ctx, "helve: the end of an operation could not be stored", "operation", claimed.ID, "error", err)
		select {
		case <-time.After(g.backoff(1)):
		case <-g.life.Done():
			return nil
		}
		if errors.Is(err, ErrNotFound) {
			return nil
		}
	}
}

func (t *txn) end(op *operation, out helve.Outcome, shown string, r Record) {
	fault := out.Result.Failure
	// A failure after an interrupted try does not show that the first had no effect.
	unsure := fault != nil && !op.IsRead && (op.Tries > 1 || fault.Code == helve.CodeOutcomeUnknown || fault.Code == helve.CodeInternal)
	to := Succeeded
	if fault != nil {
		to = Failed
	}
	switch {
	case op.State == Running && (unsure || fault != nil && op.IsRead && t.g.life.Err() != nil):
		t.interrupted(op, r)
	case op.State == Running, op.State == Unknown && !unsure:
		// A worker that was given up on may still bring the answer.
		if op.Undoable && fault == nil && out.Receipt == nil {
			r.Detail = "it cannot be undone: " + out.NoUndo
		}
		op.Result, op.Undoable, op.sealedEnd = shown, out.Receipt != nil, t.g.keys.seal(op, ending(out))
		t.move(op, to, r)
	default:
		r.Outcome, r.Detail = "late", strings.TrimSpace("a try that was given up on has "+string(to)+". "+r.Detail)
		t.note(op, r)
	}
}

// interrupted handles a try whose effect is not known.
func (t *txn) interrupted(op *operation, r Record) {
	switch {
	case (op.Idempotent || op.IsRead) && op.Tries < maxTries && !op.Canceled:
		t.move(op, Approved, r)
		t.schedule(op, t.g.backoff(op.Tries))
	case op.IsRead:
		op.sealedEnd = t.g.keys.seal(op, sealedEnd{Failure: failure(helve.CodeCanceled, "%s did not finish: %s", op.Tool, r.Detail).Failure})
		t.move(op, Failed, r)
	default:
		t.move(op, Unknown, r)
	}
}
