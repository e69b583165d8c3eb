package govern

import (
	"context"
	"errors"
	"time"
)

// pollInterval is how soon a change that another process made is seen.
const pollInterval = 100 * time.Millisecond

// Wait returns an operation once no work on it is under way: at once if it is pending,
// and otherwise when it has run or its undo has ended.
func (g *Governor) Wait(ctx context.Context, id string) (Operation, error) {
	op, err := g.waitUntil(ctx, id, func(s State) bool { return !s.isBusy() })
	if op == nil {
		return Operation{}, err
	}
	return op.Operation, err
}

// waitFor returns the latest that is known of an operation, after waiting so long for it to end.
func (g *Governor) waitFor(ctx context.Context, op *operation, limit time.Duration) *operation {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if latest, _ := g.waitUntil(ctx, op.ID, func(s State) bool { return !s.isBusy() && s != Pending }); latest != nil {
		return latest
	}
	return op
}

// runsItself reports whether a governor without workers should now advance an operation
// that it waits for. For one that is older than itself, it first gives way to a running
// server, whose tools have the credentials that the call was made for.
func (g *Governor) runsItself(op *operation) bool {
	due := time.UnixMicro(op.dueAt)
	if op.CreatedAt.Before(g.opened) {
		due = due.Add(g.backoff(1))
	}
	return g.workers == 0 && g.runner.Load() != nil && !time.Now().Before(due)
}

func (g *Governor) waitUntil(ctx context.Context, id string, done func(State) bool) (latest *operation, _ error) {
	for {
		g.mu.Lock()
		changed := g.changed
		g.mu.Unlock()
		op, err := g.load(ctx, g.db, id)
		if err != nil {
			return latest, err
		}
		latest = op
		if done(op.State) {
			return op, nil
		}
		if g.runsItself(op) && g.enter() {
			go func() {
				defer g.running.Done()
				if err := g.advance(g.life, id); err != nil {
					g.log.ErrorContext(ctx, "helve: an operation could not be advanced", "operation", id, "error", err)
				}
			}()
		}
		select {
		case <-changed:
		case <-time.After(pollInterval):
		case <-g.closing:
			return op, errors.New("govern: the governor is closed")
		case <-ctx.Done():
			return op, ctx.Err()
		}
	}
}
