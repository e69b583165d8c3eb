package govern

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// Wait returns an operation once no work on it is under way: at once if it is pending,
// and otherwise when it has run or its undo has ended.
func (g *Governor) Wait(ctx context.Context, id string) (Operation, error) {
	op, err := g.waitUntil(ctx, id, partArguments, State.isAtRest)
	if op == nil {
		return Operation{}, err
	}
	return op.Operation, err
}

// waitAtMost returns the latest that is known of an operation, with its ending, after
// waiting so long for a state that is done.
func (g *Governor) waitAtMost(ctx context.Context, op *operation, limit time.Duration, done func(State) bool) *operation {
	if done(op.State) {
		return op
	}
	waiting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	latest, err := g.waitUntil(waiting, op.ID, partEnding, done)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		latest, _ = g.load(ctx, op.ID, partEnding) // for its progress, which wakes no one
	}
	return cmp.Or(latest, op)
}

func (g *Governor) waitUntil(ctx context.Context, id, part string, done func(State) bool) (latest *operation, _ error) {
	w := g.waiters.add(id)
	defer g.waiters.remove(w)
	for {
		op, err := g.load(ctx, id, part)
		if err != nil {
			return latest, err
		}
		latest = op
		if done(op.State) {
			return op, nil
		}
		w.seen.Store(op.row.Version)

		var lookAgain <-chan time.Time
		if g.workers == 0 && g.runner.Load() != nil {
			g.advanceItself(op)
			lookAgain = time.After(pollInterval)
		}
		select {
		case <-w.changed:
		case <-lookAgain:
		case <-g.closing:
			return op, errors.New("govern: the governor is closed")
		case <-ctx.Done():
			return op, ctx.Err()
		}
	}
}

// advanceItself has a governor without workers advance an operation that it waits for, if
// that is due. For one that is older than itself, it first gives way to a running server,
// whose tools have the credentials that the call was made for.
func (g *Governor) advanceItself(op *operation) {
	now := time.Now()
	if op.CreatedAt.Before(g.opened) {
		now = now.Add(-g.backoff(1))
	}
	if op.isDue(now) {
		g.spawn(func() { g.advanceOrLog(op) })
	}
}
