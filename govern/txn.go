package govern

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/helve/helve/internal/auditlog"
	"github.com/helve/helve/internal/ledger"
)

// txn is one try at changing operations. They are committed together with their audit
// records and their jobs, and only if no one else has changed them since they were read.
type txn struct {
	*ledger.Txn
	g       *Governor
	touched []*operation
}

// write calls f, and commits what it did. It calls f again if another change came first.
func (g *Governor) write(ctx context.Context, f func(*txn) error) error {
	return g.ledger.Write(ctx, func(outer *ledger.Txn) error { return g.within(outer, f) })
}

// within adds what f does to a transaction of the ledger's.
func (g *Governor) within(outer *ledger.Txn, f func(*txn) error) error {
	t := &txn{Txn: outer, g: g}
	if err := f(t); err != nil {
		return err
	}
	for _, op := range t.touched {
		t.save(op, t.queueIfDue(op))
		t.AfterCommit(func() {
			op.Seq = op.row.Seq
			g.waiters.wake(op.ID, op.row.Version)
		})
	}
	return nil
}

// update changes one operation, which f gets with the named parts. It returns the
// operation as it then is.
func (g *Governor) update(ctx context.Context, id string, parts []string, f func(*txn, *operation) error) (*operation, error) {
	load := func(ctx context.Context) (*operation, error) { return g.load(ctx, id, parts...) }
	return g.updateFrom(ctx, load, f)
}

// updateFrom is update for an operation that load returns, afresh at each try.
func (g *Governor) updateFrom(ctx context.Context, load func(context.Context) (*operation, error), f func(*txn, *operation) error) (op *operation, _ error) {
	err := g.write(ctx, func(t *txn) (err error) {
		t.Verifiable()
		if op, err = load(t.Context); err != nil {
			return err
		}
		if t.InDoubt && op.LastChange == t.ID {
			t.Landed()
			return nil
		}
		t.expireIfDue(op)
		return f(t, op)
	})
	if err != nil {
		return nil, err
	}
	return op, nil
}

// knownFirst returns a load for updateFrom that starts with an operation as it was last seen.
// Mostly its row has not changed since, which saves reading it.
func (g *Governor) knownFirst(known *operation, parts ...string) func(context.Context) (*operation, error) {
	isFirst := true
	return func(ctx context.Context) (*operation, error) {
		if !isFirst {
			return g.load(ctx, known.ID, parts...)
		}
		isFirst = false
		return known.clone(), nil
	}
}

// touch has an operation saved.
func (t *txn) touch(op *operation) {
	if !slices.Contains(t.touched, op) {
		t.touched = append(t.touched, op)
	}
}

// schedule says when an operation next needs a worker.
func (t *txn) schedule(op *operation, after time.Duration) {
	op.dueAt = t.Now.Add(after).UnixMicro()
	t.touch(op)
}

// claim gives this process the next try of an operation, for the length of a lease.
func (t *txn) claim(op *operation) {
	op.Tries++
	op.Claim++
	op.Held = true
	t.schedule(op, t.g.lease)
}

// move is the only way in which an operation changes state. It records the change as r
// describes it, and has listeners told.
func (t *txn) move(op *operation, to State, r Record) {
	if !op.State.leadsTo(to) {
		panic(fmt.Sprintf("govern: an operation cannot go from %s to %s", op.State, to))
	}
	op.State = to
	op.UpdatedAt = t.Now
	op.Reason = auditlog.Cut(r.Detail, auditlog.MaxDetail)
	op.Progress = nil
	op.Held = false
	op.dueAt = 0
	t.touch(op)

	switch to {
	case Pending:
		op.ExpiresAt = t.Now.Add(t.g.expiry)
		t.schedule(op, t.g.expiry)
	case Approved, Undoing:
		t.schedule(op, 0)
	case Running:
		t.claim(op)
	case Succeeded:
		op.Ended = cmp.Or(op.Ended, t.Now.UnixMicro())
		op.Tries = 0
	case Failed, Denied, Expired, Undone:
		op.Undoable = false
	}
	if op.HasSecrets && !op.mayBeCalled() {
		op.setPart(partSecrets, nil)
	}
	if op.Preview != nil && (to == Denied || to == Expired || to == Failed) {
		op.setPart(partBefore, nil)
	}
	r.Outcome = string(to)
	t.record(op, r)
	t.notify(op)
}

// record records something about an operation.
func (t *txn) record(op *operation, r Record) {
	r.Operation = op.ID
	r.Tool = op.Tool
	r.Risk = op.Risk.String()
	r.Principal = op.Principal.ID
	r.Conversation = op.Conversation
	t.Record(r.row())
}

func (t *txn) expireIfDue(op *operation) {
	if op.State == Pending && !t.Now.Before(op.ExpiresAt) {
		t.move(op, Expired, Record{Kind: KindDecision, Detail: "no one decided in time"})
	}
}

// backoff is the wait before another try.
func (g *Governor) backoff(tries int) time.Duration { return g.lease / 30 << max(tries-1, 0) }
