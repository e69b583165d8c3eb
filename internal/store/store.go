// Package store opens Helve's database, SQLite or PostgreSQL, and hides the little
// in which the two differ. Queries are the same for both.
package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the driver
)

// DB is an open database. Its embedded pool is for reading.
type DB struct {
	*sql.DB
	// Jobs is River's way to the database, and JobSchema where its tables are.
	Jobs      riverdriver.Driver[*sql.Tx]
	JobSchema string

	writer   *sql.DB
	listener *pgxpool.Pool // nil for SQLite
}

// IsPostgres reports whether a location is a PostgreSQL URL, rather than a file.
func IsPostgres(location string) bool {
	return strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://")
}

// Open opens a database, and brings it to the current format.
func Open(ctx context.Context, location string) (db *DB, err error) {
	switch {
	case IsPostgres(location):
		db, err = openPostgres(ctx, location)
	case location == "", location == ":memory:", strings.Contains(location, "://"):
		err = errors.New("the database must be the path of a SQLite file, or a postgres:// URL")
	default:
		db, err = openSQLite(location)
	}
	if err != nil {
		return nil, err
	}
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func openSQLite(file string) (*DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all. One that exists is not touched: closing
	// it would drop the locks that this process holds on it.
	if f, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		f.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	name := "file:" + (&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).EscapedPath() + "?_pragma=busy_timeout(10000)"
	db := new(DB)
	if db.writer, err = sql.Open("sqlite", name+"&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=cache_size(-16000)&_pragma=wal_autocheckpoint(8000)&_txlock=immediate"); err != nil {
		return nil, err
	}
	db.writer.SetMaxOpenConns(1) // writers queue here, which is fairer than SQLite's retries
	if db.DB, err = sql.Open("sqlite", name+"&_pragma=query_only(1)"); err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	db.Jobs = riversqlite.New(db.writer)
	return db, nil
}

func openPostgres(ctx context.Context, location string) (*DB, error) {
	config, err := pgxpool.ParseConfig(location)
	if err != nil {
		return nil, errors.New("the PostgreSQL URL is not valid") // the cause may quote its password
	}
	config.MaxConns = 1
	db := &DB{DB: stdlib.OpenDB(*config.ConnConfig), writer: stdlib.OpenDB(*config.ConnConfig)}
	db.SetMaxOpenConns(12)
	db.SetMaxIdleConns(12)
	db.writer.SetMaxOpenConns(2) // only one holds the lock at a time
	if db.listener, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	db.Jobs = riverdatabasesql.NewWithPgxListener(db.DB, db.listener)
	return db, nil
}

// Close closes the database.
func (db *DB) Close() error {
	if db.listener != nil {
		db.listener.Close()
	}
	return errors.Join(db.DB.Close(), db.writer.Close())
}

// beginPostgres takes the lock of this schema; its first key is "helv" in ASCII. The
// time-out has the server free the lock of a replica that has lost its network.
const beginPostgres = `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '15s';
	SELECT pg_advisory_xact_lock(1751477366, oid::int) FROM pg_namespace WHERE nspname = current_schema()`

// Write runs f in a transaction, which is on disk when Write returns nil.
//
// Writes run one at a time over all processes. The audit log's chain demands that, and
// it leaves no race to reason about. A caller's cancellation does not end one, since
// that would leave it unknown whether it was committed.
func (db *DB) Write(ctx context.Context, f func(context.Context, *sql.Tx) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	tx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	if db.listener != nil {
		if _, err := tx.ExecContext(ctx, beginPostgres); err != nil {
			return err
		}
	}
	if err := f(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Holder lets a public type share its database with Helve's other packages, and with no others.
type Holder struct{ db *DB }

// Hold returns a holder, to be embedded.
func Hold(db *DB) Holder { return Holder{db} }

func (h Holder) held() *DB { return h.db }

// Of returns the database of what embeds a holder.
func Of(h interface{ held() *DB }) *DB { return h.held() }
