package store

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

// postgresConnections is how many a process opens, besides one that listens for jobs.
const postgresConnections = 20

func openPostgres(ctx context.Context, location string) (*DB, error) {
	config, err := pgxpool.ParseConfig(location)
	if err != nil {
		return nil, errors.New("the PostgreSQL URL is not valid") // the cause may quote its password
	}
	config.MaxConns = 1
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, queryTimeout)
	config.ConnConfig.Tracer = deadlines{}

	db := new(DB)
	if db.listener, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	pool := stdlib.OpenDB(*config.ConnConfig)
	pool.SetMaxOpenConns(postgresConnections)
	pool.SetMaxIdleConns(postgresConnections)
	db.reader = pool
	db.writer = pool
	db.jobDriver = riverdatabasesql.NewWithPgxListener(pool, db.listener)
	db.group = newGroup(2, db.commitRecords)
	return db, nil
}

// deadlines gives a deadline to each query that has none, as some of River's do.
type deadlines struct{}

type cancelKey struct{}

func (deadlines) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	if _, has := ctx.Deadline(); has {
		return ctx
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	return context.WithValue(ctx, cancelKey{}, cancel)
}

func (deadlines) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) {
	if cancel, ok := ctx.Value(cancelKey{}).(context.CancelFunc); ok {
		cancel()
	}
}

// WaitForEarlierCommits returns once every transaction that is now writing has ended.
// After a rotation of the keys, nothing can then be stored with the old ones.
func (db *DB) WaitForEarlierCommits(ctx context.Context) error {
	if !db.isPostgres() {
		return nil // its transactions do not overlap
	}
	const writers = `SELECT DISTINCT virtualtransaction FROM pg_locks JOIN pg_class ON pg_class.oid = relation
		WHERE mode = 'RowExclusiveLock' AND relname LIKE 'helve\_%' AND pg_table_is_visible(pg_class.oid)
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	earlier, err := query(ctx, db, column[string], writers)
	for err == nil && len(earlier) > 0 {
		time.Sleep(10 * time.Millisecond)
		earlier, err = query(ctx, db, column[string], writers+" AND virtualtransaction = ANY($1)", earlier)
	}
	return err
}
