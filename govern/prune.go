package govern

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/helve/helve"
	"github.com/helve/helve/internal/ledger"
	"github.com/helve/helve/internal/store"
)

// Removed counts what an erasure or a pruning has dealt with.
type Removed struct{ Operations, Records int64 }

// Prune drops the operations that ended before a time, and the records from before it. It
// spares open operations, those whose notifications are still being delivered, and the records
// of every operation that it keeps. The rest of the log still verifies. A pruned write can no
// longer be undone, and its idempotency key is forgotten.
//
// It is recorded as done by someone, whom the caller must have authorized. It can run beside
// other processes, and be run again if it is interrupted. It stops with a *[ChainError] at a
// record that does not verify.
func (g *Governor) Prune(ctx context.Context, before time.Time, by helve.Principal) (removed Removed, err error) {
	if before.Unix() <= 0 {
		return removed, errors.New("govern: the time to prune before is not after 1970")
	}
	when := before.UTC().Format(time.RFC3339)
	// The note is not pruned itself, since the records that are dropped are all older.
	if now := time.Now(); before.After(now) {
		before = now
	}
	if err := g.ledger.Note(ctx, by, "pruning", "began to prune what is from before "+when); err != nil {
		return removed, err
	}
	old := store.OperationFilter{
		States:        stateNames(closedStates),
		UpdatedBefore: before.UnixMicro(),
		Without:       store.RecentPart{Prefix: partNotification, Since: time.Now().Add(-deliveryWindow).UnixMicro()},
	}
	if removed.Operations, err = g.deleteOperations(ctx, old); err != nil {
		return removed, err
	}
	if removed.Records, err = g.ledger.Log.Prune(ctx, before.UnixMicro()); err != nil {
		return removed, chainError(err)
	}
	detail := fmt.Sprintf("pruned %d operations and %d records from before %s", removed.Operations, removed.Records, when)
	return removed, g.ledger.Note(ctx, by, "pruned", detail)
}

// deleteOperations deletes the operations that a filter picks, if they are closed or
// damaged, and returns how many.
func (g *Governor) deleteOperations(ctx context.Context, f store.OperationFilter) (deleted int64, _ error) {
	f.Limit = 100
	for ctx.Err() == nil {
		var page []*store.Operation
		var next int64
		err := g.ledger.Write(ctx, func(t *ledger.Txn) (err error) {
			page, next, err = g.db.Operations(t.Context, f, "")
			page = slices.DeleteFunc(page, func(row *store.Operation) bool { return g.isOpen(t.Context, row) })
			for _, row := range page {
				t.DeleteOperation(row)
			}
			return err
		})
		if err != nil {
			return deleted, err
		}
		deleted += int64(len(page))
		if next == 0 {
			return deleted, nil
		}
		f.Before = next
	}
	return deleted, ctx.Err()
}

// isOpen reports whether anyone can still act on an operation. No one can on a damaged one.
func (g *Governor) isOpen(ctx context.Context, row *store.Operation) bool {
	if slices.Contains(closedStates, State(row.State)) {
		return false
	}
	_, err := g.unsealValue(ctx, row.Binding(), row.Sealed)
	return !errors.Is(err, errDamaged)
}

// retentionJob prunes what is older than the retention.
type retentionJob struct{}

func (retentionJob) Kind() string { return "helve_retention" }

// InsertOpts allows one try, since the next job comes soon.
func (retentionJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: upkeepQueue, MaxAttempts: 1}
}

func (g *Governor) retentionSchedule() *river.PeriodicJob {
	interval := max(min(g.retention, time.Hour), time.Second)
	job := func() (river.JobArgs, *river.InsertOpts) { return retentionJob{}, nil }
	return river.NewPeriodicJob(river.PeriodicInterval(interval), job, &river.PeriodicJobOpts{RunOnStart: true})
}

type retainer struct {
	river.WorkerDefaults[retentionJob]
	g *Governor
}

func (*retainer) Timeout(*river.Job[retentionJob]) time.Duration { return time.Hour }

func (r *retainer) Work(ctx context.Context, _ *river.Job[retentionJob]) error {
	g := r.g
	ctx, cancel := g.untilClosing(ctx)
	defer cancel()
	before := time.Now().Add(-g.retention)
	// A pruning is recorded, so none is begun when there is nothing to drop.
	due, err := g.ledger.Log.HasOlder(ctx, before.UnixMicro())
	if err == nil && due {
		_, err = g.Prune(ctx, before, helve.Principal{})
	}
	if err != nil && ctx.Err() == nil {
		g.log.Error("helve: old records could not be pruned", "error", err)
	}
	return nil
}

// untilClosing returns a context that ends when Close begins, for work that can go on later.
func (g *Governor) untilClosing(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		select {
		case <-g.closing:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}
