package govern

import (
	"context"
	"slices"
	"strings"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/ledger"
)

// Approve adds one person's approval to a pending operation. R3 needs one and R4 two, and
// the same person counts once. Its Approvers can ask for more. With the last, the operation
// is queued to run.
func (g *Governor) Approve(ctx context.Context, id string, by helve.Principal) (Operation, error) {
	return g.decide(ctx, id, by, "approve", func(t *txn, op *operation) error {
		if err := op.checkApprover(by); err != nil {
			return err
		}
		t.approve(op, by)
		return nil
	})
}

func (op *operation) checkApprover(by helve.Principal) error {
	switch {
	case !op.MayApprove(by):
		return op.whyNotApprover(by)
	case op.State != Pending:
		return conflict(op)
	}
	return nil
}

func (t *txn) approve(op *operation, by helve.Principal) {
	if op.isSignedBy(by.ID) && !op.signsForMore(by) {
		return
	}
	op.dropApprovals(func(a Approval) bool { return a.By == by.ID })
	op.sign(by, Approval{At: t.Now})
	r := Record{Kind: KindDecision, Outcome: "signed", Actor: ledger.Actor(by)}
	if op.Missing() == 0 {
		t.move(op, Approved, r)
		return
	}
	t.touch(op)
	t.record(op, r)
}

// signsForMore reports whether someone who has approved now comes with a group that is
// still awaited. Their new approval then takes the place of the old.
func (op *operation) signsForMore(by helve.Principal) bool {
	return overlap(strings.Split(strings.Join(op.Awaited(), ","), ","), by.Roles)
}

func (op *operation) isSignedBy(person string) bool {
	return slices.ContainsFunc(op.Approvals, func(a Approval) bool { return a.By == person })
}

// signer is what is kept of someone who has approved, so that their approval can be
// checked again before the run.
type signer struct {
	Via   string   `json:"via,omitempty"`
	Roles []string `json:"roles,omitempty"`
}

// sign adds a person's approval.
func (op *operation) sign(by helve.Principal, a Approval) {
	a.By = by.ID
	a.Groups = op.groupsAmong(by.Roles)
	op.Approvals = append(op.Approvals, a)
	if op.Signers == nil {
		op.Signers = map[string]signer{}
	}
	op.Signers[by.ID] = signer{Via: by.Attributes[Via], Roles: by.Roles}
}

// dropApprovals removes those that are picked, and reports whether there were any.
func (op *operation) dropApprovals(picked func(Approval) bool) bool {
	had := len(op.Approvals)
	op.Approvals = slices.DeleteFunc(op.Approvals, picked)
	return len(op.Approvals) < had
}

// dropUnfitApprovals removes those that the operation's risk and rules, as they now are,
// would not have taken.
func (op *operation) dropUnfitApprovals() {
	for i, a := range op.Approvals {
		if s, known := op.Signers[a.By]; known {
			op.Approvals[i].Groups = op.groupsAmong(s.Roles)
		}
	}
	op.dropApprovals(func(a Approval) bool {
		isForR3Only := a.Grant != "" || op.Signers[a.By].Via == viaClient
		return !op.admits(a.By, strings.Split(a.Groups, ",")) || isForR3Only && op.Risk > helve.R3
	})
}

// revokedSigners returns the people whose approval came with a token that has been revoked.
// A revocation removes such approvals itself, but misses one that is given at the same moment.
func (g *Governor) revokedSigners(ctx context.Context, op *operation) (people []string, _ error) {
	for _, a := range op.Approvals {
		token, err := g.ledger.Token(ctx, op.Signers[a.By].Via)
		if err != nil {
			return nil, err
		}
		if token != nil && !token.RevokedAt.IsZero() {
			people = append(people, a.By)
		}
	}
	return people, nil
}

// askAgain handles an approved operation that turns out to lack approval.
func (t *txn) askAgain(op *operation, r Record) {
	if op.Tries > 0 {
		t.cancel(op, r)
		return
	}
	// Whoever gave an erased approval could give it a second time.
	op.dropApprovals(func(a Approval) bool { return a.By == auditlog.Erased })
	t.move(op, Pending, r)
}
