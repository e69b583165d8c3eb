// Package store holds all of Helve's SQL, for SQLite and PostgreSQL, behind typed methods.
//
// Reads are methods of [DB]. Writes are gathered in a [Change], which is committed whole
// or not at all. No transaction is open while Go code decides anything: a change states
// what it expects to find, and fails with [ErrConflict] if someone else came first.
package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

// queryTimeout is the deadline of each query and commit, so that a connection which has
// gone silent holds no one up for longer.
const queryTimeout = 10 * time.Second

// DB is an open database. It is safe for concurrent use.
type DB struct {
	// PostgreSQL has one pool for both.
	reader, writer *sql.DB
	listener       *pgxpool.Pool // nil for SQLite
	prepared       sync.Map      // SQLite's prepared reads, by their text
	group          *group

	jobDriver riverdriver.Driver[*sql.Tx]
	jobSchema string
	jobs      *river.Client[*sql.Tx]
}

// IsPostgres reports whether a location is a PostgreSQL URL, rather than a file.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

func (db *DB) isPostgres() bool { return db.listener != nil }

// Open connects to a database. Call [DB.Migrate] before anything else.
func Open(ctx context.Context, location string) (*DB, error) {
	switch {
	case IsPostgres(location):
		return openPostgres(ctx, location)
	case location == "", location == ":memory:", strings.Contains(location, "://"):
		return nil, errors.New("the database must be the path of a SQLite file, or a postgres:// URL")
	}
	return openSQLite(location)
}

// Close closes the database, once the commits under way have ended.
func (db *DB) Close() error {
	db.group.close()
	if db.isPostgres() {
		db.listener.Close()
	}
	return errors.Join(db.reader.Close(), db.writer.Close())
}

// NewJobs returns the job queue, into which changes then put their jobs.
func (db *DB) NewJobs(config *river.Config) (_ *river.Client[*sql.Tx], err error) {
	config.Schema = db.jobSchema
	db.jobs, err = river.NewClient(db.jobDriver, config)
	return db.jobs, err
}

// Clean returns text as both databases keep it: valid UTF-8 without NUL.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Sealed is encrypted data, with the generation of the keys that sealed it.
type Sealed struct {
	Generation int64
	Data       []byte
}
