package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivermigrate"
	"modernc.org/sqlite"
)

// migrations has one file for each storage format. A released one never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

func (db *DB) migrate(ctx context.Context) (err error) {
	// Processes that start together on a new database can trip over each other, both in
	// SQLite's change to WAL and in River's migrations. Each step is atomic, so they try again.
	for try := range 20 {
		if err = db.Write(ctx, db.upgrade); err == nil {
			if err = db.migrateJobs(ctx); err == nil {
				return nil
			}
		} else if busy, ok := errors.AsType[*sqlite.Error](err); !ok || busy.Code()&0xff != 5 {
			return err
		}
		time.Sleep(time.Duration(try+1) * 10 * time.Millisecond)
	}
	return err
}

func (db *DB) upgrade(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS helve_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)`); err != nil {
		return err
	}
	stated, err := Meta(ctx, tx, "format", "0")
	if err != nil {
		return err
	}
	files, _ := fs.Glob(migrations, "migrations/*.sql") // the pattern is valid
	format, err := strconv.ParseUint(stated, 10, 31)
	if err != nil || int(format) > len(files) {
		return fmt.Errorf("the database has storage format %s, and this version of Helve knows up to %d; use a newer Helve", stated, len(files))
	}
	key := "INTEGER PRIMARY KEY" // the form that makes it SQLite's row id
	if db.listener != nil {
		key = "BIGINT PRIMARY KEY"
		if err := db.makeJobSchema(ctx, tx); err != nil {
			return err
		}
	}
	for _, file := range files[format:] {
		script, _ := migrations.ReadFile(file) // it was listed
		if _, err := tx.ExecContext(ctx, strings.ReplaceAll(string(script), "SEQUENCE_KEY", key)); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return SetMeta(ctx, tx, "format", strconv.Itoa(len(files)))
}

// makeJobSchema keeps River's tables apart from any that the application has, whose
// jobs and leader they would otherwise share.
func (db *DB) makeJobSchema(ctx context.Context, tx *sql.Tx) error {
	var exists bool
	const query = `SELECT name, EXISTS (SELECT FROM pg_namespace WHERE nspname = name)
		FROM (SELECT CASE current_schema() WHEN 'public' THEN 'helve_jobs' ELSE 'helve_jobs_' || left(md5(current_schema()), 8) END AS name) AS chosen`
	if err := tx.QueryRowContext(ctx, query).Scan(&db.JobSchema, &exists); err != nil || exists {
		return err
	}
	if _, err := tx.ExecContext(ctx, "CREATE SCHEMA "+pgx.Identifier{db.JobSchema}.Sanitize()); err != nil {
		return fmt.Errorf("creating the schema %s: %w", db.JobSchema, err)
	}
	return nil
}

func (db *DB) migrateJobs(ctx context.Context) error {
	migrator, err := rivermigrate.New(db.Jobs, &rivermigrate.Config{Schema: db.JobSchema, Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Meta returns one of the database's own settings, or else the fallback.
func Meta(ctx context.Context, q Querier, name, fallback string) (value string, _ error) {
	err := q.QueryRowContext(ctx, `SELECT value FROM helve_meta WHERE name = $1`, name).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return fallback, nil
	}
	return value, err
}

// SetMeta sets one of the database's own settings.
func SetMeta(ctx context.Context, tx *sql.Tx, name, value string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO helve_meta (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
	return err
}
