package compat

// This file loads the fixtures. Each is a folder that holds a database as a release
// left it, and notes on what is in that database. None is ever changed.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helve/helve/govern"
	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

// How the names of a history's two fixtures end.
const (
	sqliteFixture   = "-sqlite"
	postgresFixture = "-postgres"
)

// The files of a fixture. It has either a SQLite file or a PostgreSQL dump.
const (
	notesFile  = "notes.json"
	sqliteFile = "helve.sqlite"
	dumpFile   = "dump.sql"
)

// A dump has these names in place of the schemas of the test that made it.
const (
	dumpSchema    = "fixture_schema"
	dumpJobSchema = "fixture_job_schema"
)

// fixtureNotes is what a test cannot find out from a fixture's database.
type fixtureNotes struct {
	// Key is the governor's.
	Key string
	// Secret is the secret argument of every write.
	Secret string

	// Ann is a user. Besides her ended operations, she has the three open ones below.
	Ann customer
	// Bob is an approver whose own operations have all ended, so he can be erased.
	// He approved Ann's succeeded operation.
	Bob customer
	// Carol is an admin who made no call. She gave HalfApproved its one approval.
	Carol account

	// The ids of Ann's open operations.
	Pending, HalfApproved, Unknown string

	// MidwayHead was saved after all of Bob's own operations, and before any of Ann's.
	MidwayHead, FinalHead govern.Head
}

// account is a person with the secrets of their credentials.
type account struct {
	ID                           string
	Token, RevokedToken, Session string
}

// customer is a person who has made one read and four orders, all in one conversation.
type customer struct {
	account
	// PersonalText is in the arguments of the read and the orders, in their results, and
	// in the reason for the denial. It is in no one else's.
	PersonalText string
	Conversation string
	// IdempotencyKey is that of the succeeded operation.
	IdempotencyKey string
	// The ids of the orders' operations. The succeeded one can still be undone.
	Succeeded, Denied, Failed, Undone string
}

// fixtures returns the names of a history's fixtures, from the first format that has it.
func fixtures(history string, first int) []string {
	var names []string
	for format := first; format <= releasedFormats; format++ {
		name := fmt.Sprintf("format%d/%s", format, history)
		names = append(names, name+sqliteFixture, name+postgresFixture)
	}
	return names
}

// loadFixture copies a fixture, such as "format1/http-sqlite", to a database that lasts
// for the test. Helve has not opened that database yet, so it is still in its old format.
// Without a server, a test that loads a PostgreSQL fixture is skipped.
func loadFixture[Notes any](t *testing.T, name string) (database string, notes Notes) {
	t.Helper()
	read := func(file string) []byte {
		data, err := os.ReadFile(filepath.Join("testdata", name, file))
		expect.OK(t, err)
		return data
	}
	expect.OK(t, json.Unmarshal(read(notesFile), &notes))

	if strings.HasSuffix(name, postgresFixture) {
		database = dbtest.Postgres(t)
		restoreDump(t, database, string(read(dumpFile)))
	} else {
		database = dbtest.SQLite(t)
		expect.OK(t, os.WriteFile(database, read(sqliteFile), 0o600))
	}
	return database, notes
}

func restoreDump(t *testing.T, database, dump string) {
	schema, jobSchema := postgresSchemas(t, database)
	script := strings.NewReplacer(dumpSchema, schema, dumpJobSchema, jobSchema).Replace(dump)
	db := dbtest.Connect(t, database)
	defer db.Close()
	_, err := db.ExecContext(t.Context(), script)
	expect.OK(t, err)
}

// postgresSchemas returns the schemas in which Helve keeps its own tables and River's.
func postgresSchemas(t *testing.T, database string) (schema, jobSchema string) {
	const query = `SELECT current_schema(), 'helve_jobs_' || left(md5(current_schema()), 8)`
	db := dbtest.Connect(t, database)
	defer db.Close()
	expect.OK(t, db.QueryRowContext(t.Context(), query).Scan(&schema, &jobSchema))
	return schema, jobSchema
}
