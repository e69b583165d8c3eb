package compat

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/helve/helve"
	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/access"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

var newFixture = flag.String("fixture", "", "a folder under testdata in which to store a database of today's format")

// releasedFormats is how many storage formats a release has written.
const releasedFormats = 2

var user = helve.Principal{ID: "u17"}

type payment struct {
	Amount int64  `json:"amount"`
	PIN    string `json:"pin" helve:"secret"`
}

// open returns a governor whose one tool notes what it does. Its contract must never change.
func open(t *testing.T, database string, done *[]string) (*govern.Governor, *helve.Registry) {
	gov := expect.Must(govern.Open(t.Context(), database, govern.WithKey([]byte(strings.Repeat("fixture ", 4))), govern.WithExpiry(200*365*24*time.Hour)))
	t.Cleanup(func() { expect.OK(t, gov.Close()) })
	reg := helve.NewRegistry(helve.WithGate(gov))
	expect.OK(t, reg.Add(expect.Must(helve.Func(helve.Definition{Name: "pay"}, func(_ context.Context, in payment) (int64, error) {
		*done = append(*done, fmt.Sprint("pay ", in))
		return in.Amount, nil
	}, helve.WithUndo(func(_ context.Context, paid int64, in payment) error {
		*done = append(*done, fmt.Sprint("undo ", paid, in))
		return nil
	})))))
	return gov, reg
}

func pay(t *testing.T, reg *helve.Registry, amount int64) helve.Result {
	call := helve.Call{Name: "pay", Arguments: fmt.Appendf(nil, `{"amount":%d,"pin":"<é>"}`, amount), Conversation: "c", IdempotencyKey: fmt.Sprint("key", amount)}
	return reg.Call(helve.WithPrincipal(t.Context(), user), call)
}

// storePayments makes operations that have succeeded, been denied and still wait, and returns
// a token and the head.
func storePayments(t *testing.T, database string) string {
	gov, reg := open(t, database, new([]string))
	expect.Must(gov.Wait(t.Context(), expect.Must(gov.Approve(t.Context(), pay(t, reg, 9007199254740993).Operation, user)).ID))
	expect.Must(gov.Deny(t.Context(), pay(t, reg, 2).Operation, user, "too little"))
	pay(t, reg, 3)
	_, token, err := access.Tokens{Governor: gov}.Create(t.Context(), access.Token{User: user.ID, Role: access.User}, user)
	expect.OK(t, err)
	defer gov.Close()
	return token + " " + expect.Must(gov.Verify(t.Context())).String()
}

// goOn checks that all which store left can still be read, run and undone.
func goOn(t *testing.T, database, notes string) {
	var done []string
	var head govern.Head
	gov, reg := open(t, database, &done)
	expect.OK(t, head.UnmarshalText([]byte(strings.Fields(notes)[1])))
	expect.Equal(t, expect.Must(gov.Verify(t.Context(), head)), head)
	expect.Must(access.Authenticator{Tokens: access.Tokens{Governor: gov}}.SignIn(t.Context(), strings.Fields(notes)[0]))

	succeeded := pay(t, reg, 9007199254740993)
	expect.Equal(t, succeeded.Text(), "9007199254740993")
	expect.Contains(t, pay(t, reg, 2).Text(), "too little")
	expect.Must(gov.Wait(t.Context(), expect.Must(gov.Approve(t.Context(), pay(t, reg, 3).Operation, user)).ID))
	expect.Must(gov.Wait(t.Context(), expect.Must(gov.Undo(t.Context(), succeeded.Operation, user)).ID))
	expect.Equal(t, done, []string{"pay {3 <é>}", "undo 9007199254740993 {9007199254740993 <é>}"})
	expect.Equal(t, len(expect.Must(gov.Operations(t.Context(), govern.OperationFilter{}))), 3)
	expect.Must(gov.Verify(t.Context(), head))
}

func TestTodaysFormatGoesOnAfterARestart(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) { goOn(t, database, storePayments(t, database)) })
}

// This fixture is a SQLite file alone. The others have a dump of PostgreSQL too.
func TestPaymentsOfFormat1GoOn(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database string) {
		dir := t.TempDir()
		expect.OK(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
		file := dir + "/helve.sqlite"
		if strings.Contains(database, "://") {
			transplant(t, dbtest.Connect(t, file), dbtest.Connect(t, database))
		} else {
			database = file
		}
		goOn(t, database, string(expect.Must(os.ReadFile(dir+"/notes.txt"))))
	})
}

// transplant gives PostgreSQL the tables of format 1, and a fixture's rows.
func transplant(t *testing.T, fixture, postgres *sql.DB) {
	tables := string(expect.Must(os.ReadFile("../store/migrations/001.sql")))
	script := `CREATE TABLE helve_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);`
	script += strings.ReplaceAll(tables, "SEQUENCE_KEY", "BIGINT PRIMARY KEY")
	expect.Must(postgres.ExecContext(t.Context(), script))
	for _, table := range allRows(t, fixture, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'helve_*'`) {
		for _, row := range allRows(t, fixture, fmt.Sprint("SELECT * FROM ", table[0])) {
			places := make([]string, len(row))
			for i := range places {
				places[i] = fmt.Sprint("$", i+1)
			}
			expect.Must(postgres.ExecContext(t.Context(), fmt.Sprintf("INSERT INTO %s VALUES (%s)", table[0], strings.Join(places, ",")), row...))
		}
	}
}

func allRows(t *testing.T, db *sql.DB, query string) (all [][]any) {
	rows, err := db.QueryContext(t.Context(), query)
	expect.OK(t, err)
	defer rows.Close()
	for width := len(expect.Must(rows.Columns())); rows.Next(); {
		row, into := make([]any, width), make([]any, width)
		for i := range row {
			into[i] = &row[i]
		}
		expect.OK(t, rows.Scan(into...))
		all = append(all, row)
	}
	expect.OK(t, rows.Err())
	return all
}
