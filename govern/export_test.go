package govern

import (
	"context"
	"time"
)

// These let tests move time on, and stop where a crash would.

var Transitions = transitions

const MaxTries, MaxMisses = maxTries, maxMisses

// Age makes it so that an operation last changed two days ago, and its wait is over.
func (g *Governor) Age(ctx context.Context, id string) error {
	_, err := g.update(ctx, id, func(t *txn, op *operation) error {
		op.UpdatedAt, op.ExpiresAt, op.dueAt = t.now.Add(-48*time.Hour), t.now, min(op.dueAt, 1)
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
		before, err := g.Head(ctx)
		if err == nil {
			err = g.advance(ctx, id)
		}
		if err != nil {
			return err
		}
		// A live worker may have renewed its lease in between.
		after, err := g.Head(ctx)
		if op, _ := g.Operation(ctx, id); err != nil || after != before || op.State != Running {
			return err
		}
	}
}

// Crash claims an approved operation, and goes no further.
func (g *Governor) Crash(ctx context.Context, id string) error {
	_, err := g.update(ctx, id, func(t *txn, op *operation) error {
		t.start(op)
		return nil
	})
	return err
}

// Miss makes it so that an operation's tool has been looked for so often.
func (g *Governor) Miss(ctx context.Context, id string, times int) error {
	_, err := g.update(ctx, id, func(t *txn, op *operation) error {
		op.Misses = times
		t.touch(op)
		return nil
	})
	return err
}

func (g *Governor) Sweep() error { return g.sweep() }

// Fill appends records in one transaction.
func (g *Governor) Fill(ctx context.Context, count int, record func(seq int64) Record) error {
	return g.write(ctx, func(t *txn) error {
		for range count {
			t.record(record(t.head.Seq + 1))
		}
		return nil
	})
}
