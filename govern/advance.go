package govern

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/auditlog"
)

// maxMisses is how often an absent tool is looked for, which takes at least ten leases.
const maxMisses = 300

func (op *operation) isDue(now time.Time) bool { return op.dueAt > 0 && op.dueAt <= now.UnixMicro() }

// advance does whatever an operation is due for. It may be called at any time, by any
// number of workers: of those that find the same thing due, one commits its claim first.
func (g *Governor) advance(ctx context.Context, seen *operation) error {
	var parts []string
	if seen.State == Approved || seen.State == Undoing {
		unload, err := g.capacity.load(ctx, seen.Weight)
		if err != nil {
			return err
		}
		defer unload()
		parts = []string{partArguments, partSecrets, partEnding}
	}

	var req *helve.Request
	var change string
	op, err := g.update(ctx, seen.ID, parts, func(t *txn, op *operation) (err error) {
		change = t.ID
		switch {
		case !op.isDue(t.Now) || op.State != seen.State:
		case op.State == Approved:
			req, err = t.start(op)
		case op.State == Running:
			t.interrupted(op, Record{Kind: KindRun, Detail: "the process that ran it stopped answering"})
		case op.State == Undoing:
			t.startUndo(op)
		}
		return err
	})
	switch {
	case err != nil || !op.Held || op.LastChange != change:
		// Nothing was claimed, or not by this worker.
	case op.State == Undoing:
		g.undo(ctx, op)
	case req != nil:
		g.run(helve.WithPrincipal(ctx, op.Principal), op, req, true)
	}
	return err
}

// start claims an approved operation and returns its request, if its tool and policy still
// allow it. Otherwise it returns nil, and has moved or rescheduled the operation.
func (t *txn) start(op *operation) (*helve.Request, error) {
	refuse := func(reason string) (*helve.Request, error) {
		t.cancel(op, Record{Kind: KindDecision, Detail: reason})
		return nil, nil
	}
	outcomes, err := t.g.db.Outcomes(t.Context, op.ID)
	if err != nil {
		return nil, err
	}
	if wasRolledBack(op, outcomes) {
		t.move(op, Unknown, Record{Kind: KindDecision, Detail: "the audit log shows that it was past this point, so its row has been put back to an earlier state"})
		return nil, nil
	}
	call, err := op.storedCall()
	if err != nil {
		return refuse(err.Error())
	}
	ctx, req, fault := t.g.runner.Load().Resume(t.Context, call)
	if fault != nil {
		if t.waitForTool(op, fault) {
			return nil, nil
		}
		return refuse(fault.Error())
	}

	parsed := accepted.From(ctx)
	verdict := t.g.policy.Load().Judge(req, parsed, op.Principal)
	if verdict.Refusal != "" {
		return refuse(verdict.Reason)
	}
	op.Risk = max(op.Risk, verdict.Risk)
	if op.Tries > 0 && !parsed.Tool.Idempotent && !op.Risk.IsRead() {
		return refuse("the tool is no longer idempotent")
	}
	if op.Missing() > 0 {
		reason := fmt.Sprintf("its risk is now %s, so it needs more approval", op.Risk)
		if op.Tries > 0 {
			return refuse(reason)
		}
		// Whoever gave an erased approval could give it a second time.
		op.Approvals = slices.DeleteFunc(op.Approvals, func(a Approval) bool { return a.By == auditlog.Erased })
		t.move(op, Pending, Record{Kind: KindDecision, Detail: reason})
		return nil, nil
	}
	op.IsRead = op.Risk.IsRead()
	op.Idempotent = parsed.Tool.Idempotent
	op.Target = req.Target() // format 1 stored none
	t.move(op, Running, Record{Kind: KindRun})
	return req, nil
}

// wasRolledBack reports whether the records of an approved operation show a try or a denial
// that the operation knows nothing of. Someone without the key cannot make up a row, but
// could put back a genuine one that they had kept.
func wasRolledBack(op *operation, outcomes []string) bool {
	var tries int64
	for _, outcome := range outcomes {
		if State(outcome) == Running {
			tries++
		}
	}
	return tries > op.Claim || slices.Contains(outcomes, string(Denied))
}

// waitForTool reschedules an operation whose tool is absent, and reports whether it did.
// The tool may be on its way, as at start-up or while a plugin restarts. The limit counts
// looks rather than time, since no process may have been running.
func (t *txn) waitForTool(op *operation, fault *helve.Failure) bool {
	if fault.Code != helve.CodeUnknownTool || op.Misses >= maxMisses {
		return false
	}
	op.Misses++
	op.Held = false
	t.schedule(op, t.g.backoff(1))
	return true
}
