package dbtest

import (
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/expect"
)

// Unreliable returns an address for the database, and a function that starts or ends an
// outage. For PostgreSQL, an outage closes its connections. SQLite has none, so an outage
// takes away a table that every write needs.
func Unreliable(tb testing.TB, database string) (location string, setDown func(bool)) {
	if !strings.Contains(database, "://") {
		db := Connect(tb, database)
		return database, func(down bool) {
			statement := "ALTER TABLE away RENAME TO helve_audit"
			if down {
				statement = "ALTER TABLE helve_audit RENAME TO away"
			}
			expect.Must(db.ExecContext(tb.Context(), statement))
		}
	}
	proxy := NewProxy(tb, database, 0)
	return proxy.URL, proxy.SetDown
}
