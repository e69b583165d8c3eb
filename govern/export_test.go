package govern

import (
	"context"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
)

// These let tests move time on, and stop where a crash would.

var Transitions = transitions

const MaxTries, MaxMisses, MaxWrites = maxTries, maxMisses, maxWrites

// Age makes it so that an operation last changed two days ago, and its wait is over.
func (g *Governor) Age(ctx context.Context, id string) error {
	_, err := g.update(ctx, id, nil, func(t *txn, op *operation) error {
		op.UpdatedAt = t.Now.Add(-48 * time.Hour)
		op.ExpiresAt = t.Now
		op.dueAt = min(op.dueAt, 1)
		t.touch(op)
		return nil
	})
	return err
}

// Step does what a worker would do with an operation once its wait is over.
func (g *Governor) Step(ctx context.Context, id string) error {
	for {
		if err := g.Age(ctx, id); err != nil {
			return err
		}
		before, err := g.load(ctx, id)
		if err == nil {
			err = g.advance(ctx, before)
		}
		if err != nil {
			return err
		}
		// A live worker may have renewed its lease in between.
		after, err := g.load(ctx, id)
		if err != nil || after.row.Version != before.row.Version || after.State != Running {
			return err
		}
	}
}

// Crash claims an approved operation, and goes no further.
func (g *Governor) Crash(ctx context.Context, id string) error {
	if err := g.Age(ctx, id); err != nil {
		return err
	}
	_, err := g.Freeze(ctx, id)
	return err
}

// Freeze claims an approved operation. Wake goes on from there, as a process would that
// was paused for as long as its lease.
func (g *Governor) Freeze(ctx context.Context, id string) (wake func(), _ error) {
	op, req, err := g.claimApproved(ctx, id)
	return func() {
		op.dueAt = time.Now().UnixMicro()
		g.run(helve.WithPrincipal(ctx, op.Principal), op, req, true)
	}, err
}

// Miss makes it so that an operation's tool has been looked for so often.
func (g *Governor) Miss(ctx context.Context, id string, times int) error {
	_, err := g.update(ctx, id, nil, func(t *txn, op *operation) error {
		op.Misses = times
		t.touch(op)
		return nil
	})
	return err
}

func (g *Governor) Sweep() error { return g.sweep() }

// Fill appends records in one transaction.
func (g *Governor) Fill(ctx context.Context, count int, record func(seq int64) Record) error {
	head, err := g.Head(ctx)
	if err != nil {
		return err
	}
	err = g.ledger.Write(ctx, func(t *ledger.Txn) error {
		for i := range int64(count) {
			t.Record(record(head.Seq + i + 1).row())
		}
		return nil
	})
	if err != nil {
		return err
	}
	return g.ledger.Log.Flush(ctx)
}

// FillOperations stores copies of an operation, each as edit leaves it.
func (g *Governor) FillOperations(ctx context.Context, id string, count int, edit func(*Operation)) error {
	model, err := g.load(ctx, id, partArguments)
	if err != nil {
		return err
	}
	return g.write(ctx, func(t *txn) error {
		for range count {
			op := model.clone()
			op.row = nil
			op.Seq = 0
			edit(&op.Operation)
			op.Digest = op.ID
			op.setPart(partArguments, op.Arguments)
			t.save(op, 0)
		}
		return nil
	})
}
