package govern

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

// grantedWait is how long a call that a grant has approved waits for its outcome.
const grantedWait = 30 * time.Second

// useGrant approves a new operation under the oldest grant that covers it, and returns that
// grant, or nil if there is none.
func (t *txn) useGrant(op *operation) (*grant, error) {
	if op.Risk != helve.R3 {
		return nil, nil
	}
	grants, err := t.g.openGrants(t.Context, op.Principal.ID)
	if err != nil {
		return nil, err
	}
	for _, gr := range grants {
		// A grant may have the tool's former name, under which its fingerprint is the same.
		isSameTool := gr.Tool == op.Tool || gr.Fingerprint == op.Fingerprint
		if !isSameTool || gr.Tenant != op.Tenant {
			continue
		}
		if gr.Fingerprint != op.Fingerprint {
			t.endGrant(gr, helve.Principal{}, toolChanged)
			continue
		}
		holds, err := t.g.holds(t.Context, gr)
		if err != nil {
			return nil, err
		}
		if holds && op.MayGrant(gr.Granter) {
			gr.Used++
			gr.Groups = slices.Compact(slices.Sorted(slices.Values(append(gr.Groups, op.groups()...))))
			t.SaveDocument(gr.row, gr) // which conflicts with any other use, so none is counted twice
			op.sign(gr.Granter, Approval{At: t.Now, Grant: gr.ID})
			return gr, nil
		}
	}
	return nil, nil
}

// holds reports whether a grant has uses left, and the token that gave it, if any, still works.
func (g *Governor) holds(ctx context.Context, gr *grant) (bool, error) {
	if gr.Uses > 0 && gr.Used >= gr.Uses {
		return false, nil
	}
	token, err := g.ledger.Token(ctx, gr.Granter.Attributes[Via])
	return err == nil && (token == nil || token.IsLive()), err
}

// useRecord is the record of the use that has just been counted.
func (gr *grant) useRecord() Record {
	granter := helve.Principal{ID: gr.By, Attributes: map[string]string{Via: gr.ID}}
	return Record{Kind: KindDecision, Outcome: "signed", Actor: ledger.Actor(granter), Detail: fmt.Sprintf("use %d of the grant %s", gr.Used, gr.ID)}
}

func (op *operation) isGranted() bool {
	return slices.ContainsFunc(op.Approvals, func(a Approval) bool { return a.Grant != "" })
}
