package govern

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/policy"
)

// Grant is one person's approval, in advance, of one principal's R3 calls to one tool. It
// covers only the calls that they could have approved themselves. It ends when its time or
// its uses run out, when it is revoked, when the credential that gave it is, and when the
// tool changes.
type Grant struct {
	ID        string `json:"id"`
	Principal string `json:"principal"`
	Tenant    string `json:"tenant,omitempty"`
	Tool      string `json:"tool"`
	// By is who gave it, and Operation the one that they were approving then.
	By        string `json:"by"`
	Operation string `json:"operation"`
	// Uses is how many calls it covers, or 0 for any number.
	Uses int `json:"uses,omitempty"`
	Used int `json:"used"`

	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// ApproveAndGrant approves a pending R3 operation, and with it the later calls of its principal
// to its tool: for up to a week, and for so many uses or, with 0, any number. The operation's
// Granted names the grant. If none can be given, it approves nothing.
func (g *Governor) ApproveAndGrant(ctx context.Context, id string, by helve.Principal, life time.Duration, uses int) (Operation, error) {
	if life <= 0 || life > policy.MaxGrant || uses < 0 {
		return Operation{}, fmt.Errorf("govern: a grant lasts for up to %v, and its uses cannot be negative", policy.MaxGrant)
	}
	given := Grant{ID: "grant_" + strings.ToLower(rand.Text()[:14]), By: by.ID, Operation: id, Uses: uses}
	return g.decide(ctx, id, by, "approve with a grant", func(t *txn, op *operation) error {
		if err := op.checkGranter(by); err != nil {
			return err
		}
		t.approve(op, by)
		op.Granted = given.ID
		t.touch(op)
		given.Principal = op.Principal.ID
		given.Tenant = op.Tenant
		given.Tool = op.Tool
		given.CreatedAt = t.Now
		given.ExpiresAt = t.Now.Add(life).Truncate(time.Microsecond)
		t.createGrant(&grant{Grant: given, Granter: by, Fingerprint: op.Fingerprint, Groups: op.groups()})
		t.record(op, Record{Kind: KindDecision, Outcome: "granted", Actor: ledger.Actor(by), Detail: given.terms()})
		return nil
	})
}

func (op *operation) checkGranter(by helve.Principal) error {
	if err := op.checkApprover(by); err != nil {
		return err
	}
	if !op.MayGrant(by) {
		return fmt.Errorf("%w: a grant never covers R4, or any call that needs more people than the one who gives it", ErrConflict)
	}
	return nil
}

// MayGrant reports whether someone's approval is by itself enough for calls like this one,
// which is what [Governor.ApproveAndGrant] needs.
func (op Operation) MayGrant(by helve.Principal) bool {
	op.Approvals = []Approval{{Groups: op.groupsAmong(by.Roles)}}
	return op.MayApprove(by) && op.Risk == helve.R3 && op.Missing() == 0
}

// terms describes a grant for the audit log.
func (gr Grant) terms() string {
	calls := "later calls"
	if gr.Uses > 0 {
		calls = fmt.Sprintf("up to %d later calls", gr.Uses)
	}
	return fmt.Sprintf("%s approves %s until %s", gr.ID, calls, gr.ExpiresAt.Format(time.RFC3339))
}

// Grants returns the grants in force that someone may revoke, newest first. Within a tenant,
// those are a grant's principal and granter, the groups whose calls it has approved, and all
// approvers and admins.
func (g *Governor) Grants(ctx context.Context, by helve.Principal) (inForce []Grant, _ error) {
	grants, err := g.openGrants(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, gr := range grants {
		if !g.mayRevoke(gr, by) {
			continue
		}
		if g.hasChanged(gr) {
			// It is ended for good, or it could come back when no one has it in their list.
			if err := g.endChangedGrant(ctx, gr.ID); err != nil {
				return nil, err
			}
			continue
		}
		holds, err := g.holds(ctx, gr)
		if err != nil {
			return nil, err
		}
		if holds {
			inForce = append(inForce, gr.Grant)
		}
	}
	slices.Reverse(inForce)
	return inForce, nil
}

// hasChanged reports whether this process has the grant's tool with another contract or target.
func (g *Governor) hasChanged(gr *grant) bool {
	runner := g.runner.Load()
	if runner == nil {
		return false
	}
	call := helve.StoredCall{Call: helve.Call{Name: gr.Tool}, Fingerprint: gr.Fingerprint, Principal: helve.Principal{ID: gr.Principal}}
	_, fault := runner.Inspect(call)
	return fault != nil && fault.Code == helve.CodeDenied
}

const toolChanged = "its tool has changed"

func (g *Governor) endChangedGrant(ctx context.Context, id string) error {
	return g.write(ctx, func(t *txn) error {
		gr, err := g.loadGrant(t.Context, id)
		if err == nil && gr != nil && !gr.Ended {
			t.endGrant(gr, helve.Principal{}, toolChanged)
		}
		return err
	})
}

func (g *Governor) mayRevoke(gr *grant, by helve.Principal) bool {
	if !isPerson(by) || g.tenantOf(by) != gr.Tenant {
		return false
	}
	return by.ID == gr.Principal || by.ID == gr.By || overlap(by.Roles, gr.Groups) || overlap(by.Roles, []string{RoleApprover, RoleAdmin})
}

// RevokeGrant ends a grant. A call that it has approved, and that has not started, waits for
// a person again. It gives [ErrNotFound] for a grant that has ended or that someone may not revoke.
func (g *Governor) RevokeGrant(ctx context.Context, id string, by helve.Principal) error {
	return g.write(ctx, func(t *txn) error {
		gr, err := g.loadGrant(t.Context, id)
		if err != nil {
			return err
		}
		if gr == nil || gr.Ended || !g.mayRevoke(gr, by) {
			return errNoGrant
		}
		t.endGrant(gr, by, "it was revoked")
		return t.eachWaiting(gr.Principal, func(op *operation) {
			t.withdrawApprovals(op, by, "the grant that approved it was revoked", func(a Approval) bool { return a.Grant == id })
		})
	})
}

var errNoGrant = notFound("there is no such grant, or it is not yours to revoke")

// notFound is [ErrNotFound] for something other than an operation.
type notFound string

func (n notFound) Error() string      { return string(n) }
func (notFound) Is(target error) bool { return target == ErrNotFound }
