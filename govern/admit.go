package govern

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/accepted"
	"github.com/helve/helve/internal/store"
)

// A call that has been denied so often in this time is not put to people again.
const (
	maxDenials   = 3
	denialWindow = time.Hour
)

// admit stores a call as an operation, or finds the one that it repeats. A refusal is
// a *helve.Failure.
func (g *Governor) admit(ctx context.Context, req *helve.Request, parsed accepted.Call, v verdict) (op *operation, isNew bool, _ error) {
	by, _ := helve.PrincipalFrom(ctx)
	call := req.Call()
	fresh := &operation{
		Operation: Operation{
			ID: "op_" + strings.ToLower(rand.Text()[:20]), Tool: call.Name, Arguments: req.MaskedArguments(), Risk: v.risk,
			Principal: by, Conversation: call.Conversation, Undoable: parsed.Tool.Undoable,
		},
		IsRead: req.Risk().IsRead(), Idempotent: parsed.Tool.Idempotent,
		digest: g.keys.digest("call", by.ID, call.Name, parsed.Tree.Sorted().String()),
	}
	fresh.Link, fresh.sealedCall = g.link(fresh.ID), g.keys.seal(fresh, sealedCall{call.ID, parsed.Text, req.Fingerprint(), by})
	var key string
	if call.IdempotencyKey != "" {
		key = g.keys.digest("key", by.ID, call.IdempotencyKey)
	}
	r := callRecord(ctx, req, helve.Result{})

	err := g.write(ctx, func(t *txn) (err error) {
		if op, err = t.repeated(fresh, key); err != nil {
			return err
		}
		if op != nil {
			r.Outcome = "repeated"
			t.note(op, r)
		} else {
			op, r.Detail = fresh, v.reason
			if err := t.create(op, parsed.Tool.Background, r); err != nil {
				return err
			}
		}
		if key != "" {
			_, err = t.ExecContext(t.ctx, `INSERT INTO helve_idempotency_keys (digest, operation) VALUES ($1, $2) ON CONFLICT DO NOTHING`, key, op.ID)
		}
		return err
	})
	return op, op == fresh, err
}

// repeated returns the operation that has a call's key, or else the same call if that is still open.
func (t *txn) repeated(fresh *operation, key string) (*operation, error) {
	if key != "" {
		found, err := t.g.query(t.ctx, t, new(store.Where).And("id = (SELECT operation FROM helve_idempotency_keys WHERE digest = ?)", key), 1)
		switch {
		case err != nil:
			return nil, err
		case found != nil && found[0].digest != fresh.digest:
			return nil, failure(helve.CodeInvalidArguments, "%s did not run: its idempotency key was already used for another call", fresh.Tool).Failure
		case found != nil:
			t.expireIfDue(found[0])
			return found[0], nil
		}
	}
	found, err := t.g.query(t.ctx, t, new(store.Where).And("digest = ? AND state IN ('pending', 'approved', 'running', 'unknown')", fresh.digest), 1)
	if err != nil || found == nil {
		return nil, err
	}
	t.expireIfDue(found[0])
	if found[0].State == Expired {
		return nil, nil
	}
	return found[0], nil
}

func (t *txn) create(op *operation, background bool, r Record) error {
	op.Seq, op.CreatedAt = t.head.Seq+1, t.now
	if op.Missing() == 0 && !background {
		op.Tries, op.Claim = 1, op.Seq
		t.move(op, Running, r)
		return nil
	}
	var waiting, denials int
	err := t.QueryRowContext(t.ctx, `SELECT
		(SELECT count(*) FROM helve_operations WHERE principal = $1 AND state = 'approved') +
		(SELECT count(*) FROM helve_operations WHERE principal = $1 AND state = 'pending' AND due_at > $2),
		(SELECT count(*) FROM helve_operations WHERE digest = $3 AND state = 'denied' AND updated_at > $4)`,
		op.Principal.ID, t.now.UnixMicro(), op.digest, t.now.Add(-denialWindow).UnixMicro()).Scan(&waiting, &denials)
	switch {
	case err != nil:
		return err
	case waiting >= t.g.maxPending:
		return failure(helve.CodeRateLimited, "%s did not run: %d calls are already waiting for this user. Ask them to decide those first", op.Tool, waiting).Failure
	case op.Missing() == 0:
		t.move(op, Approved, r)
	case denials >= maxDenials:
		return failure(helve.CodeDenied, "%s did not run: this call has been denied %d times. That is final; do not make it again", op.Tool, denials).Failure
	default:
		t.move(op, Pending, r)
	}
	return nil
}
