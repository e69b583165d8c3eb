package govern

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/helve/helve/internal/ledger"
)

// The job queues. A process of format 1 takes jobs from none of them.
const (
	operationsQueue    = "operations"
	notificationsQueue = "notifications"
	endedQueue         = "ended" // only a process that has a WithEnded function works on it
	upkeepQueue        = "upkeep"
)

func (g *Governor) newJobs() (*river.Client[*sql.Tx], error) {
	config := &river.Config{
		Logger:                      slog.New(warningsOnly{g.log.Handler()}),
		Workers:                     river.NewWorkers(),
		FetchCooldown:               2 * time.Millisecond,
		FetchPollInterval:           250 * time.Millisecond,
		RescueStuckJobsAfter:        2 * time.Minute,
		CompletedJobRetentionPeriod: time.Hour,
		ReindexerSchedule:           river.NeverSchedule(),
	}
	river.AddWorker(config.Workers, &advancer{g: g})
	river.AddWorker(config.Workers, &retainer{g: g})
	river.AddWorker(config.Workers, river.WorkFunc(g.deliver))
	river.AddWorker(config.Workers, river.WorkFunc(g.deliverFormat1))
	if g.workers == 0 {
		return g.db.NewJobs(config)
	}

	config.Queues = map[string]river.QueueConfig{
		operationsQueue:    {MaxWorkers: g.workers},
		notificationsQueue: {MaxWorkers: 4},
		format1Queue:       {MaxWorkers: 1, FetchPollInterval: 5 * time.Second},
	}
	if g.ended != nil {
		config.Queues[endedQueue] = river.QueueConfig{MaxWorkers: g.workers}
	}
	if g.retention > 0 {
		config.Queues[upkeepQueue] = river.QueueConfig{MaxWorkers: 1}
		config.PeriodicJobs = []*river.PeriodicJob{g.retentionSchedule()}
	}
	return g.db.NewJobs(config)
}

// advanceJob has a worker look at an operation. The operation alone says what is to be
// done, so a job that is repeated does no harm, and one that is lost is queued again.
type advanceJob struct {
	ID string `json:"id"`
}

func (advanceJob) Kind() string { return "helve_advance" }

func (advanceJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: operationsQueue, MaxAttempts: 1}
}

type advancer struct {
	river.WorkerDefaults[advanceJob]
	g *Governor
}

// Timeout limits no tool, since Work does not use River's context. It says when River
// may clear away the job of a worker that was killed.
func (*advancer) Timeout(*river.Job[advanceJob]) time.Duration { return 24 * time.Hour }

func (a *advancer) Work(_ context.Context, job *river.Job[advanceJob]) error {
	g := a.g
	if err := g.capacity.workers.Acquire(g.life, 1); err != nil {
		return err
	}
	defer g.capacity.workers.Release(1)
	op, err := g.load(g.life, job.Args.ID)
	if err == nil && op.isDue(time.Now()) {
		err = g.advance(g.life, op)
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		g.logStuck(job.Args.ID, err)
	}
	return nil
}

func (g *Governor) advanceOrLog(op *operation) {
	if err := g.advance(g.life, op); err != nil {
		g.logStuck(op.ID, err)
	}
}

func (g *Governor) logStuck(id string, err error) {
	g.log.Error("helve: an operation could not be advanced, and will be looked at again", "operation", id, "error", err)
}

// queueIfDue has a worker take an operation that needs one now. It returns when it did so, or 0.
//
// A process that has workers hands the operation to one of its own right after the commit,
// which is much quicker than a job. Should it die first, sweep queues a job.
func (t *txn) queueIfDue(op *operation) (queuedAt int64) {
	if !op.isDue(t.Now) {
		return 0
	}
	g := t.g
	if g.workers == 0 || g.runner.Load() == nil || g.isClosing() {
		t.AddJob(advanceJob{op.ID})
	} else {
		seen := &operation{Operation: Operation{ID: op.ID, State: op.State}, Weight: op.Weight}
		t.AfterCommit(func() { g.spawn(func() { g.handOver(seen) }) })
	}
	return t.Now.UnixMicro()
}

// handOverPatience is how long an operation waits for a worker of this process, before it
// is offered to all processes.
const handOverPatience = time.Second

func (g *Governor) handOver(seen *operation) {
	ctx, cancel := context.WithTimeout(g.life, handOverPatience)
	defer cancel()
	if g.capacity.workers.Acquire(ctx, 1) == nil {
		defer g.capacity.workers.Release(1)
		g.advanceOrLog(seen)
	} else if err := g.queue([]string{seen.ID}); err != nil {
		g.logStuck(seen.ID, err)
	}
}

func (g *Governor) queue(ids []string) error {
	return g.ledger.Write(g.life, func(t *ledger.Txn) error {
		for _, id := range ids {
			t.AddJob(advanceJob{id})
		}
		return nil
	})
}

// work runs the job queue, and queues the operations that have come due, until Close.
//
// River rescues the job of a killed worker only after its timeout, and only through its
// leader, which may be the process that was killed. Leases are quicker.
func (g *Governor) work() {
	if err := g.listUnderTenants(); err != nil {
		g.log.Error("helve: older operations may be missing from their tenants' lists", "error", err)
	}
	ticker := time.NewTicker(min(g.backoff(1), time.Second))
	defer ticker.Stop()
	started := false
	failing := false
	for {
		var err error
		if !started {
			err = g.jobs.Start(g.life)
			started = err == nil
		}
		err = errors.Join(err, g.sweep())
		if err != nil && !failing {
			g.log.Error("helve: background work is held up", "error", err)
		}
		failing = err != nil
		select {
		case <-ticker.C:
		case <-g.closing:
			if started {
				_ = g.jobs.Stop(context.Background()) // it fails only if its context ends
			}
			return
		}
	}
}

// sweep queues a job for each operation that is due, unless a worker was given it within
// the last lease. It reads no operation, so one that is damaged holds up no other.
func (g *Governor) sweep() error {
	now := time.Now()
	ids, err := g.db.TakeDue(g.life, now.UnixMicro(), now.Add(-g.lease).UnixMicro(), 1000)
	if err != nil {
		return err
	}
	return g.queue(ids)
}

// warningsOnly keeps River's account of its routine out of the application's log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

func (h warningsOnly) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warningsOnly{h.Handler.WithAttrs(attrs)}
}
