package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

const (
	sqliteWriter = "&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=cache_size(-16000)" +
		"&_pragma=wal_autocheckpoint(8000)&_txlock=immediate"
	sqliteReader = "&_pragma=query_only(1)"
)

func openSQLite(file string) (*DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	if err := createPrivately(file); err != nil {
		return nil, err
	}
	path := url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	name := "file:" + path.EscapedPath() + "?_pragma=busy_timeout(10000)"

	db := new(DB)
	if db.writer, err = sql.Open("sqlite", name+sqliteWriter); err != nil {
		return nil, err
	}
	db.writer.SetMaxOpenConns(1) // writers queue here, which is fairer than SQLite's retries
	if db.reader, err = sql.Open("sqlite", name+sqliteReader); err != nil {
		return nil, err
	}
	db.reader.SetMaxOpenConns(8)
	db.reader.SetMaxIdleConns(8)
	db.jobDriver = riversqlite.New(db.writer)
	committer := &sqliteCommitter{db: db, prepared: map[string]*sql.Stmt{}}
	db.group = newGroup(1, committer.commit)
	return db, nil
}

// createPrivately makes a database's file and its folders, if they are missing, for their owner
// alone. SQLite would make the file readable by all, and its errors name no cause.
func createPrivately(file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return fmt.Errorf("the folder of the database cannot be made: %w", err)
	}
	// One that exists is not opened: closing it would drop the locks that this process holds on it.
	f, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		return f.Close()
	}
	if !errors.Is(err, os.ErrExist) {
		return fmt.Errorf("the database cannot be made: %w", err)
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name a file in it as the database", file)
	}
	return nil
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return 0
}

func isBusy(err error) bool { return sqliteCode(err)&0xff == sqlitelib.SQLITE_BUSY }

// Compact rewrites SQLite's files, so that nothing deleted is left in them. Writes wait
// meanwhile. PostgreSQL reuses such space by itself.
func (db *DB) Compact(ctx context.Context) error {
	if db.isPostgres() {
		return nil
	}
	if _, err := db.writer.ExecContext(ctx, "VACUUM"); err != nil {
		return err
	}
	// The old pages are now only in the write-ahead log, which a reader can keep in use.
	for range 10 {
		var busy, pages, moved int
		err := db.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
		if err != nil || busy == 0 {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
	return errors.New("another program is reading the database, so its write-ahead log could not be emptied")
}
