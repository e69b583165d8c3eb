package govern

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/helve/helve/internal/store"
)

// txn is one write. Changes to operations, their audit records and their jobs are
// committed together or not at all.
type txn struct {
	*sql.Tx
	g   *Governor
	ctx context.Context
	now time.Time

	chain    *chain
	head     Head
	records  []Record
	inserted int // how many of the records
	touched  []*operation
	news     []Operation
}

func (g *Governor) write(ctx context.Context, f func(*txn) error) error {
	var t *txn
	err := g.db.Write(ctx, func(ctx context.Context, tx *sql.Tx) (err error) {
		t = &txn{Tx: tx, g: g, ctx: ctx, now: time.Now().UTC().Truncate(time.Microsecond)}
		if t.head, err = readHead(ctx, tx); err != nil {
			return err
		}
		if err := f(t); err != nil {
			return err
		}
		return t.flush()
	})
	if err != nil || t.touched == nil {
		return err
	}
	g.mu.Lock()
	close(g.changed)
	g.changed = make(chan struct{})
	g.mu.Unlock()
	for _, op := range t.news {
		if op.State != Pending {
			g.log.WarnContext(ctx, "helve: an operation needs a person", "operation", op.ID, "tool", op.Tool, "state", op.State, "reason", op.Reason)
		}
	}
	return nil
}

// update changes one operation, and returns it as it then is.
func (g *Governor) update(ctx context.Context, id string, f func(*txn, *operation) error) (Operation, error) {
	var op *operation
	err := g.write(ctx, func(t *txn) (err error) {
		if op, err = g.load(t.ctx, t, id); err != nil {
			return err
		}
		t.expireIfDue(op)
		return f(t, op)
	})
	if err != nil {
		return Operation{}, err
	}
	return op.Operation, nil
}

func (t *txn) flush() error {
	for _, op := range t.touched {
		if op.dueAt > 0 && op.dueAt <= t.now.UnixMicro() {
			op.queuedAt = t.now.UnixMicro()
			if _, err := t.g.jobs.InsertTx(t.ctx, t.Tx, advanceJob{op.ID}, nil); err != nil {
				return err
			}
		}
		if err := t.save(op); err != nil {
			return err
		}
	}
	if err := t.queueNews(); err != nil {
		return err
	}
	return t.appendRecords()
}

// schedule says when an operation next needs a worker.
func (t *txn) schedule(op *operation, after time.Duration) {
	op.dueAt, op.queuedAt = t.now.Add(after).UnixMicro(), 0
	t.touch(op)
}

func (t *txn) touch(op *operation) {
	if !slices.Contains(t.touched, op) {
		t.touched = append(t.touched, op)
	}
}

// move is the only way in which an operation changes state. It records the change
// as r describes it.
func (t *txn) move(op *operation, to State, r Record) {
	if !op.State.leadsTo(to) {
		panic(fmt.Sprintf("govern: an operation cannot go from %s to %s", op.State, to))
	}
	op.State, op.UpdatedAt, op.Reason, op.Progress, op.dueAt = to, t.now, store.Clean(r.Detail), nil, 0
	t.touch(op)
	switch to {
	case Pending:
		op.ExpiresAt = t.now.Add(t.g.expiry)
		t.schedule(op, t.g.expiry)
	case Approved, Undoing:
		t.schedule(op, 0)
	case Running:
		t.schedule(op, t.g.lease)
	case Succeeded:
		op.Ended, op.Tries = t.head.Seq+1, 0
		if !op.Undoable {
			op.sealedCall = nil
		}
	case Failed, Denied, Expired, Undone:
		op.sealedCall, op.Undoable = nil, false
	}
	r.Outcome = string(to)
	t.note(op, r)
	if to.needsPerson() {
		t.news = append(t.news, op.Operation)
	}
}

// note records something about an operation.
func (t *txn) note(op *operation, r Record) {
	r.Operation, r.Tool, r.Risk, r.Principal, r.Conversation = op.ID, op.Tool, op.Risk.String(), op.Principal.ID, op.Conversation
	t.record(r)
}

func (t *txn) expireIfDue(op *operation) {
	if op.State == Pending && !t.now.Before(op.ExpiresAt) {
		t.move(op, Expired, Record{Kind: KindDecision, Detail: "no one decided in time"})
	}
}

// backoff is the wait before another try.
func (g *Governor) backoff(tries int) time.Duration { return g.lease / 30 << max(tries-1, 0) }
