package govern

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/change"
	"github.com/helve/helve/internal/policy"
	"github.com/helve/helve/internal/traceparent"
)

// maxMisses is how often an absent tool is looked for, which takes at least ten leases.
const maxMisses = 300

func (op *operation) isDue(now time.Time) bool { return op.dueAt > 0 && op.dueAt <= now.UnixMicro() }

// advance does whatever an operation is due for. It may be called at any time, by any
// number of workers: of those that find the same thing due, one commits its claim first.
func (g *Governor) advance(ctx context.Context, seen *operation) error {
	switch seen.State {
	case Approved, Undoing:
		unload, err := g.capacity.load(ctx, seen.Weight)
		if err != nil {
			return err
		}
		defer unload()
		if seen.State == Approved {
			return g.advanceApproved(ctx, seen.ID)
		}
		return g.advanceUndo(ctx, seen.ID)
	}
	// One that is pending has expired by the time that the function is called.
	_, err := g.update(ctx, seen.ID, nil, func(t *txn, op *operation) error {
		if op.State == Running && op.isDue(t.Now) {
			t.interrupted(op, Record{Kind: KindRun, Detail: "the process that ran it stopped answering"})
		}
		return nil
	})
	return err
}

func (g *Governor) advanceApproved(ctx context.Context, id string) error {
	op, req, err := g.claimApproved(ctx, id)
	if req != nil {
		ctx = traceparent.WithStored(ctx, traceparent.Run, op.Traceparent)
		g.run(helve.WithPrincipal(ctx, op.Principal), op, req, true)
	}
	return err
}

// claimApproved claims an approved operation and returns its request, if its tool, policy and
// subject still allow it. Otherwise the request is nil, and the operation may have moved on.
func (g *Governor) claimApproved(ctx context.Context, id string) (*operation, *helve.Request, error) {
	for {
		seen, err := g.load(ctx, id, partArguments, partSecrets, partBefore)
		if err != nil || seen.State != Approved || !seen.isDue(time.Now()) {
			return seen, nil, err
		}
		// This can take as long as a read of the backend, so it comes before the transaction.
		s, err := g.examine(ctx, seen)
		if err != nil {
			return nil, nil, err
		}
		var txnID string
		op, err := g.updateFrom(ctx, g.knownFirst(seen, partArguments, partSecrets, partBefore), func(t *txn, op *operation) error {
			txnID = t.ID
			if op.Version != seen.Version {
				return errOvertaken
			}
			t.start(op, s)
			return nil
		})
		switch {
		case errors.Is(err, errOvertaken):
			continue
		case err != nil || !op.Held || op.LastChange != txnID:
			return op, nil, err
		}
		return op, s.req, nil
	}
}

var errOvertaken = errors.New("the operation changed while it was examined")

// findings is what decides whether an approved operation starts.
type findings struct {
	rolledBack bool
	// revoked has the people whose approval no longer counts.
	revoked []string
	// fault says why it cannot be called. If it is nil, the rest is set.
	fault   *helve.Failure
	req     *helve.Request
	call    accepted.Call
	verdict policy.Verdict
	// look is the subject as it is now. It is nil if that was not read.
	look *change.Look
}

func (g *Governor) examine(ctx context.Context, op *operation) (f findings, _ error) {
	outcomes, err := g.db.Outcomes(ctx, op.ID)
	if err != nil {
		return f, err
	}
	f.rolledBack = wasRolledBack(op, outcomes)
	if f.revoked, err = g.revokedSigners(ctx, op); err != nil {
		return f, err
	}
	stored, err := op.storedCall()
	if err != nil {
		f.fault = &helve.Failure{Message: err.Error()}
		return f, nil //nolint:nilerr // it is a finding
	}
	ctx = traceparent.With(ctx, op.Traceparent)
	ctx, f.req, f.fault = g.runner.Load().Resume(ctx, stored)
	if f.fault != nil {
		return f, nil //nolint:nilerr // it is a finding
	}
	f.call = accepted.From(ctx)
	f.verdict = g.policy.Load().Judge(f.req, f.call, op.Principal)
	if f.verdict.Refusal == "" && !f.rolledBack {
		f.look = op.lookAgain(ctx, f.call.Write)
	}
	return f, nil
}

// start claims an approved operation, or else moves or reschedules it, as the findings ask.
func (t *txn) start(op *operation, f findings) {
	refuse := func(reason string) { t.cancel(op, Record{Kind: KindDecision, Detail: reason}) }
	needsMore := op.recount(f)
	switch {
	case f.rolledBack:
		t.move(op, Unknown, Record{Kind: KindDecision, Detail: rolledBack})
	case f.fault != nil:
		if !t.waitForTool(op, f.fault) {
			refuse(f.fault.Error())
		}
	case f.verdict.Refusal != "":
		refuse(f.verdict.Reason)
	case op.Tries > 0 && !f.call.Tool.Idempotent && !op.Risk.IsRead():
		refuse("the tool is no longer idempotent")
	case op.Tries > 0 && op.Missing() > 0:
		refuse(needsMore)
	case f.look != nil && t.stopIfMoved(op, f.call.Write, *f.look):
	case op.Missing() > 0:
		t.askAgain(op, Record{Kind: KindDecision, Detail: needsMore})
	default:
		if f.look != nil {
			op.keepBefore(*f.look)
		}
		op.IsRead = op.Risk.IsRead()
		op.Idempotent = f.call.Tool.Idempotent
		op.Target = f.req.Target() // format 1 stored none
		t.move(op, Running, Record{Kind: KindRun})
	}
}

// recount applies today's rules to an approved operation, and drops the approvals that no
// longer count. It returns what to say if that leaves too few.
func (op *operation) recount(f findings) (needsMore string) {
	approvedRisk := op.Risk
	op.Risk = max(op.Risk, min(f.verdict.Risk, helve.R4))
	op.require(f.verdict)
	op.dropUnfitApprovals()
	wasRevoked := op.dropApprovals(func(a Approval) bool { return slices.Contains(f.revoked, a.By) })
	switch {
	case wasRevoked:
		return accessEnded
	case op.Risk > approvedRisk:
		return fmt.Sprintf("its risk is now %s, so it needs more approval", op.Risk)
	}
	return "the rules now ask for the approval of someone else"
}

const rolledBack = "the audit log shows that it was past this point, so its row has been put back to an earlier state"

// wasRolledBack reports whether the records of an approved operation show a try or an end
// that the operation knows nothing of. Someone without the key cannot make up a row, but
// could put back a genuine one that they had kept.
func wasRolledBack(op *operation, outcomes []string) bool {
	var tries int64
	for _, outcome := range outcomes {
		switch State(outcome) {
		case Running:
			tries++
		case Succeeded, Failed, Unknown, Denied, Expired:
			return true
		}
	}
	return tries > op.Claim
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
