package govern

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/helve/helve/internal/store"
)

// advanceJob has a worker look at an operation. The operation alone says what is to be
// done, so a job that is repeated does no harm, and one that is lost is queued again.
type advanceJob struct {
	ID string `json:"id"`
}

func (advanceJob) Kind() string { return "helve_advance" }

func (advanceJob) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 1} }

const newsQueue = "news"

func (g *Governor) newJobs() (*river.Client[*sql.Tx], error) {
	config := &river.Config{
		Schema: g.db.JobSchema, Logger: slog.New(warningsOnly{g.log.Handler()}), Workers: river.NewWorkers(),
		FetchCooldown: 2 * time.Millisecond, FetchPollInterval: 250 * time.Millisecond,
		RescueStuckJobsAfter: 2 * time.Minute, CompletedJobRetentionPeriod: time.Hour, ReindexerSchedule: river.NeverSchedule(),
	}
	if g.workers > 0 {
		config.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: g.workers}, newsQueue: {MaxWorkers: 4}}
	}
	river.AddWorker(config.Workers, river.WorkFunc(g.deliver))
	river.AddWorker(config.Workers, &advancer{g: g})
	return river.NewClient(g.db.Jobs, config)
}

type advancer struct {
	river.WorkerDefaults[advanceJob]
	g *Governor
}

// Timeout limits no tool, since Work does not use River's context. It says when River
// may clear away the job of a worker that was killed.
func (*advancer) Timeout(*river.Job[advanceJob]) time.Duration { return 24 * time.Hour }

func (a *advancer) Work(_ context.Context, job *river.Job[advanceJob]) error {
	return a.g.advance(a.g.life, job.Args.ID)
}

// work runs the job queue, and queues the operations that have come due, until Close.
//
// River rescues the job of a killed worker only after its timeout, and only through its
// leader, which may be the process that was killed. Leases are quicker.
func (g *Governor) work() {
	ticker := time.NewTicker(min(g.backoff(1), time.Second))
	defer ticker.Stop()
	for started, failing := false, false; ; {
		var err error
		if !started {
			err = g.jobs.Start(g.life)
			started = err == nil
		}
		if err = errors.Join(err, g.sweep()); err != nil && !failing {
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

func (g *Governor) sweep() error {
	due := func(ctx context.Context, q store.Querier) ([]string, error) {
		now := time.Now()
		return store.All(ctx, q, store.One[string], `SELECT id FROM helve_operations WHERE due_at > 0 AND due_at <= $1 AND queued_at <= $2 ORDER BY due_at LIMIT 200`,
			now.UnixMicro(), now.Add(-g.lease).UnixMicro())
	}
	ctx, cancel := context.WithTimeout(g.life, 10*time.Second)
	defer cancel()
	if ids, err := due(ctx, g.db); ids == nil {
		return err
	}
	return g.write(ctx, func(t *txn) error {
		ids, err := due(t.ctx, t)
		for _, id := range ids {
			// The operation is not read, so one that is damaged holds up no other.
			if _, err := t.ExecContext(t.ctx, `UPDATE helve_operations SET queued_at = $1 WHERE id = $2`, t.now.UnixMicro(), id); err != nil {
				return err
			}
			if _, err := g.jobs.InsertTx(t.ctx, t.Tx, advanceJob{id}, nil); err != nil {
				return err
			}
		}
		return err
	})
}

// warningsOnly keeps River's account of its routine out of the application's log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

func (h warningsOnly) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warningsOnly{h.Handler.WithAttrs(attrs)}
}
