package govern

import (
	"context"
	"slices"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// Withdraw ends what came with a credential, as when that is revoked. Its operations that
// have not started are canceled, its approvals of others no longer count, and its grants
// end. See [Via].
func (g *Governor) Withdraw(ctx context.Context, via string, by helve.Principal, reason string) error {
	return g.ledger.Write(ctx, func(t *ledger.Txn) error {
		return g.withdraw(t, ledger.Withdrawal{Credentials: []string{via}, By: by, Reason: reason})
	})
}

func (g *Governor) withdraw(outer *ledger.Txn, w ledger.Withdrawal) error {
	cameWith := func(via string) bool { return via != "" && slices.Contains(w.Credentials, via) }
	isWithdrawn := func(tenant, person, via string) bool {
		// To a governor that has no tenants an id is one person, also in what was stored with a tenant.
		isInTenant := g.tenantAttribute == "" || tenant == g.tenantOf(w.Person)
		return cameWith(via) || person == w.Person.ID && isInTenant
	}
	return g.within(outer, func(t *txn) error {
		grants, err := g.openGrants(t.Context, "")
		if err != nil {
			return err
		}
		for _, gr := range grants {
			if isWithdrawn(gr.Tenant, gr.By, gr.Granter.Attributes[Via]) {
				t.endGrant(gr, w.By, "its granter's access has ended")
			}
		}
		return t.eachWaiting("", func(op *operation) {
			if cameWith(op.Principal.Attributes[Via]) {
				t.cancel(op, because("withdrawn", w.By, w.Reason))
				return
			}
			t.withdrawApprovals(op, w.By, accessEnded, func(a Approval) bool { return isWithdrawn(op.Tenant, a.By, op.Signers[a.By].Via) })
		})
	})
}

const accessEnded = "an approval no longer counts, since the access of the person who gave it has ended"

// eachWaiting visits the operations that have not started: those of one principal, or with "" all.
func (t *txn) eachWaiting(principal string, visit func(*operation)) error {
	filter := store.OperationFilter{Principal: principal, States: stateNames([]State{Pending, Approved})}
	return t.g.eachPage(t.Context, filter, func(page []*operation) error {
		for _, op := range page {
			visit(op)
		}
		return nil
	})
}

// withdrawApprovals takes the approvals that are picked from an operation that has not started.
func (t *txn) withdrawApprovals(op *operation, by helve.Principal, why string, picked func(Approval) bool) {
	if !op.dropApprovals(picked) {
		return
	}
	r := Record{Kind: KindDecision, Outcome: "unsigned", Actor: ledger.Actor(by), Detail: why}
	if op.State == Approved && op.Missing() > 0 {
		t.askAgain(op, r)
		return
	}
	t.touch(op)
	t.record(op, r)
}
