// Package dbtest gives tests empty databases. HELVE_POSTGRES is the URL of a
// PostgreSQL server on which they may create some; without it, those tests skip.
package dbtest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver
	_ "modernc.org/sqlite"             // the driver

	"github.com/helve/helve/internal/testkit/expect"
)

// SQLite returns the path of a database that does not exist yet.
func SQLite(tb testing.TB) string { return filepath.Join(tb.TempDir(), "helve #1.db") }

// Postgres returns the URL of an empty schema, which is dropped after the test.
func Postgres(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv("HELVE_POSTGRES")
	expect.Available(tb, server != "", "PostgreSQL; set HELVE_POSTGRES to its URL")
	db := Connect(tb, server)
	name := "test_" + strings.ToLower(rand.Text())
	expect.Must(db.ExecContext(tb.Context(), "CREATE SCHEMA "+name))
	tb.Cleanup(func() {
		var jobs string
		expect.OK(tb, db.QueryRowContext(context.Background(), `SELECT 'helve_jobs_' || left(md5($1), 8)`, name).Scan(&jobs))
		expect.Must(db.ExecContext(context.Background(), "DROP SCHEMA IF EXISTS "+name+", "+jobs+" CASCADE"))
	})
	u := expect.Must(url.Parse(server))
	query := u.Query()
	query.Set("search_path", name)
	u.RawQuery = query.Encode()
	return u.String()
}

// Each runs a test on both databases.
func Each(t *testing.T, test func(t *testing.T, database string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Connect opens a database directly, without Helve, until the test ends.
func Connect(tb testing.TB, database string) *sql.DB {
	driver := "pgx"
	if !strings.Contains(database, "://") {
		driver = "sqlite"
		database = "file:" + (&url.URL{Path: filepath.ToSlash(database)}).EscapedPath() + "?_pragma=busy_timeout(10000)"
	}
	db := expect.Must(sql.Open(driver, database))
	tb.Cleanup(func() { db.Close() })
	return db
}
