package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// The SQLSTATE codes that mean a conflict. The first two are our own, raised by helve_require.
const (
	codeConflict    = "HV901"
	codeKeysChanged = "HV902"
	codeDuplicate   = "23505"
	codeDeadlock    = "40P01"
)

// transactionSettings make a commit durable whatever the server's default is. They also
// bound the wait for a row that a frozen process holds, and how long it can hold one.
const transactionSettings = `SELECT
	CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', TRUE) END,
	set_config('lock_timeout', '5s', TRUE), set_config('idle_in_transaction_session_timeout', '5s', TRUE)`

// checkGeneration must come last. A rotation waits for the transactions that have written
// something, and so for every one that passed this check before it.
const checkGeneration = `SELECT helve_require(EXISTS (SELECT FROM helve_meta WHERE name = 'generation' AND value = $1), '` + codeKeysChanged + `')`

// commitRecords commits, as one, changes that hold only records.
func (db *DB) commitRecords(changes []*Change) []error {
	// The oldest keys stand for all. If they are stale, each change is made again.
	all := db.NewChange(changes[0].signer)
	for _, c := range changes {
		all.statements = append(all.statements, c.journalStatements()...)
		if c.signer.Generation() < all.signer.Generation() {
			all.signer = c.signer
		}
	}
	return slices.Repeat([]error{db.commitPostgres(context.Background(), all)}, len(changes))
}

// commitPostgres sends a whole transaction in one round trip, so that no lock is held while
// the network or this process is slow. Only a change with jobs takes more.
func (db *DB) commitPostgres(ctx context.Context, c *Change) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if len(c.jobs) > 0 {
		return db.commitWithJobs(ctx, conn, c)
	}

	batch := new(pgx.Batch)
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	c.queueWrites(batch)
	batch.Queue("COMMIT")
	err = sendBatch(ctx, conn, batch)
	if isRefusal(err) {
		_, _ = conn.ExecContext(ctx, "ROLLBACK") // if this fails, the pool drops the connection
	}
	return commitError(err)
}

// commitWithJobs needs a transaction that stays open, for River to insert its jobs in.
func (db *DB) commitWithJobs(ctx context.Context, conn *sql.Conn, c *Change) error {
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	// The jobs go first, so that the rows are locked for as short a time as can be.
	if _, err := db.jobs.InsertManyFastTx(ctx, tx, c.jobs); err != nil {
		return err
	}
	batch := new(pgx.Batch)
	c.queueWrites(batch)
	if err := sendBatch(ctx, conn, batch); isRefusal(err) {
		return commitError(err)
	} else if err != nil {
		return err
	}
	return commitError(tx.Commit())
}

func (c *Change) queueWrites(batch *pgx.Batch) {
	batch.Queue(transactionSettings)
	for _, st := range slices.Concat(c.statements, c.journalStatements()) {
		switch {
		case st.required:
			const check = " RETURNING 1) SELECT helve_require(count(*) > 0, '" + codeConflict + "') FROM changed"
			batch.Queue("WITH changed AS ("+st.text+check, st.args...)
		case st.seq != nil:
			batch.Queue(st.text+" RETURNING seq", st.args...).QueryRow(func(row pgx.Row) error { return row.Scan(st.seq) })
		default:
			batch.Queue(st.text, st.args...)
		}
	}
	batch.Queue(checkGeneration, strconv.FormatInt(c.signer.Generation(), 10))
}

func sendBatch(ctx context.Context, conn *sql.Conn, batch *pgx.Batch) error {
	return conn.Raw(func(driver any) error {
		return driver.(*stdlib.Conn).Conn().SendBatch(ctx, batch).Close()
	})
}

// isRefusal reports whether the server has answered that the transaction failed. A FATAL
// error ends the connection, and can come after the commit has been written.
func isRefusal(err error) bool {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	return ok && answer.SeverityUnlocalized == "ERROR"
}

// commitError says what an error means, if COMMIT may have been sent.
func commitError(err error) error {
	if err == nil {
		return nil
	}
	if !isRefusal(err) {
		return fmt.Errorf("%w: %w", ErrInDoubt, err)
	}
	answer, _ := errors.AsType[*pgconn.PgError](err)
	switch answer.Code {
	case codeConflict, codeDuplicate, codeDeadlock:
		return ErrConflict
	case codeKeysChanged:
		return ErrKeysChanged
	}
	return err
}
