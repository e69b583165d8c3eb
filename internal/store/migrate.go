package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/rivermigrate"
)

// migrations has one file for each storage format. A file of the same name in postgres/
// or sqlite/ runs after it. A released one never changes.
//
//go:embed migrations
var migrations embed.FS

// migrationTimeout bounds the change of the tables. Their rows are moved later, in batches.
const migrationTimeout = 10 * time.Minute

// StoredKeys is what a database knows of its keys. A new one knows nothing.
type StoredKeys struct {
	// Keyring is set from format 2 on.
	Keyring string
	// Format1 is a digest that only the right key gives.
	Format1 string
}

// Migrate brings the tables to the current format. In the same transaction it calls
// unlock, which checks the operator's key and returns the keyring to store. So a wrong
// key changes nothing.
func (db *DB) Migrate(ctx context.Context, unlock func(StoredKeys) (keyring string, _ error)) (err error) {
	ctx, cancel := context.WithTimeout(ctx, migrationTimeout)
	defer cancel()
	// Processes that start together on a new database can trip over each other, both in
	// SQLite's change to WAL and in River's migrations. Each step is atomic, so they try again.
	for try := range 20 {
		err = db.exclusively(ctx, func(m migration) error { return m.upgrade(unlock) })
		if err != nil && !isBusy(err) {
			return err
		}
		if err == nil {
			err = db.migrateJobs(ctx)
		}
		if err == nil {
			return nil
		}
		time.Sleep(time.Duration(try+1) * 10 * time.Millisecond)
	}
	return err
}

// migration is a transaction that excludes all others of its kind, and every write of format 1.
type migration struct {
	db  *DB
	ctx context.Context
	tx  *sql.Tx
}

// lockSchema takes the lock of this schema; its first key is "helv" in ASCII. The
// time-out has the server free the lock of a replica that has lost its network.
const lockSchema = `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '15s';
	SET LOCAL synchronous_commit = on;
	SELECT pg_advisory_xact_lock(1751477366, oid::int) FROM pg_namespace WHERE nspname = current_schema()`

func (db *DB) exclusively(ctx context.Context, f func(migration) error) error {
	tx, err := db.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails after a commit
	m := migration{db, ctx, tx}
	if db.isPostgres() {
		if err := m.exec(lockSchema); err != nil {
			return err
		}
	}
	if err := f(m); err != nil {
		return err
	}
	return tx.Commit()
}

func (m migration) exec(text string, args ...any) error {
	_, err := m.tx.ExecContext(m.ctx, text, args...)
	return err
}

func (m migration) setting(name string) (value string, _ error) {
	err := m.tx.QueryRowContext(m.ctx, selectSetting, name).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, err
}

func (m migration) upgrade(unlock func(StoredKeys) (string, error)) error {
	if err := m.exec(`CREATE TABLE IF NOT EXISTS helve_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)`); err != nil {
		return err
	}
	files := migrationFiles()
	format, err := m.format()
	if err != nil {
		return err
	}
	known, err := m.keys(format)
	if err != nil {
		return err
	}
	keyring, err := unlock(known)
	if err != nil {
		return err
	}
	if err := m.makeJobSchema(); err != nil || format == len(files) {
		return err
	}

	for _, file := range files[format:] {
		if err := m.exec(m.script(file)); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return errors.Join(
		m.exec(deleteSetting, settingFormat1Key),
		m.exec(upsertSetting, settingKeyring, keyring),
		m.exec(upsertSetting, settingFormat, strconv.Itoa(len(files))))
}

// format returns the database's format, which is 0 for a new one.
func (m migration) format() (int, error) {
	stated, err := m.setting(settingFormat)
	if err != nil || stated == "" {
		return 0, err
	}
	return parseFormat(stated)
}

// migrationFiles returns one script for each format, oldest first.
func migrationFiles() []string {
	files, _ := fs.Glob(migrations, "migrations/*.sql") // the pattern is valid
	return files
}

// parseFormat reads the format that a database states, and refuses one that this version does not know.
func parseFormat(stated string) (int, error) {
	latest := len(migrationFiles())
	format, err := strconv.Atoi(stated)
	if err != nil || format < 0 || format > latest {
		return 0, fmt.Errorf("the database has storage format %s, and this version of Helve knows up to %d; use a newer Helve", stated, latest)
	}
	return format, nil
}

// keys refuses a database that holds something and has no proof of its key. Whoever made
// that one could otherwise have their rows sealed as genuine.
func (m migration) keys(format int) (known StoredKeys, err error) {
	isEmpty := false
	switch format {
	case 0:
		return known, nil
	case 1:
		const empty = `SELECT NOT EXISTS (SELECT 1 FROM helve_tokens) AND NOT EXISTS (SELECT 1 FROM helve_operations)`
		known.Format1, err = m.setting(settingFormat1Key)
		err = errors.Join(err, m.tx.QueryRowContext(m.ctx, empty).Scan(&isEmpty))
	default:
		known.Keyring, err = m.setting(settingKeyring)
	}
	if err == nil && known == (StoredKeys{}) && !isEmpty {
		err = errors.New("the database has lost the record of its key; restore it from a backup")
	}
	return known, err
}

// script returns a migration in the database's own words.
func (m migration) script(file string) string {
	folder := "sqlite"
	words := strings.NewReplacer("SEQUENCE_KEY", "INTEGER PRIMARY KEY", "COUNTER_KEY", "INTEGER PRIMARY KEY")
	if m.db.isPostgres() {
		folder = "postgres"
		words = strings.NewReplacer("SEQUENCE_KEY", "BIGINT PRIMARY KEY", "COUNTER_KEY", "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY")
	}
	common, _ := migrations.ReadFile(file)                                          // it was listed
	own, _ := migrations.ReadFile(path.Join("migrations", folder, path.Base(file))) // there need not be one
	return words.Replace(string(common)) + string(own)
}

// makeJobSchema keeps River's tables apart from any that the application has, whose
// jobs and leader they would otherwise share.
func (m migration) makeJobSchema() error {
	if !m.db.isPostgres() {
		return nil
	}
	const choose = `SELECT name, EXISTS (SELECT FROM pg_namespace WHERE nspname = name)
		FROM (SELECT CASE current_schema() WHEN 'public' THEN 'helve_jobs' ELSE 'helve_jobs_' || left(md5(current_schema()), 8) END AS name) AS chosen`
	var exists bool
	if err := m.tx.QueryRowContext(m.ctx, choose).Scan(&m.db.jobSchema, &exists); err != nil || exists {
		return err
	}
	if err := m.exec("CREATE SCHEMA " + pgx.Identifier{m.db.jobSchema}.Sanitize()); err != nil {
		return fmt.Errorf("creating the schema %s: %w", m.db.jobSchema, err)
	}
	return nil
}

func (db *DB) migrateJobs(ctx context.Context) error {
	migrator, err := rivermigrate.New(db.jobDriver, &rivermigrate.Config{Schema: db.jobSchema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}
