package dbtest_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

func TestTrapCutsABatchAtItsMoment(t *testing.T) {
	tests := []struct {
		name              string
		at                dbtest.Moment
		mention           string
		answered, written bool
	}{
		{"before the commit", dbtest.BeforeCommit, "apple", false, false},
		{"in a large message", dbtest.MidMessage, "apple", false, false},
		{"after the commit", dbtest.AfterCommit, "", false, true},
		{"not without its text", dbtest.AfterCommit, "pear", true, true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			database := dbtest.Postgres(t)
			direct := dbtest.Connect(t, database)
			expect.Must(direct.ExecContext(t.Context(), "CREATE TABLE notes (text TEXT)"))
			proxy := dbtest.NewProxy(t, database, 0)
			conn := expect.Must(pgx.Connect(t.Context(), proxy.URL))
			defer conn.Close(t.Context())
			proxy.SetTrap(&dbtest.Trap{At: test.at, Mention: test.mention, Act: func() bool { return true }})

			batch := new(pgx.Batch)
			batch.Queue("BEGIN")
			batch.Queue("INSERT INTO notes VALUES ($1)", strings.Repeat("apple", 1<<18))
			batch.Queue("COMMIT")
			err := conn.SendBatch(t.Context(), batch).Close()
			expect.Equal(t, err == nil, test.answered)

			var written bool
			expect.OK(t, direct.QueryRowContext(t.Context(), "SELECT EXISTS (SELECT FROM notes)").Scan(&written))
			expect.Equal(t, written, test.written)
		})
	}
}
