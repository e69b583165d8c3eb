package compat

// This file saves new fixtures, when the -fixture flag asks for them.

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/helve/helve/internal/testkit/dbtest"
	"github.com/helve/helve/internal/testkit/expect"
)

// saveFixtures stores a history in both databases, in today's format, under a name such as "format2/http".
func saveFixtures[Notes any](t *testing.T, name string, fill func(*testing.T, string) Notes) {
	if os.Getenv("HELVE_POSTGRES") == "" {
		t.Fatal("a format needs a PostgreSQL fixture too; set HELVE_POSTGRES to a server's URL")
	}
	postgres := dbtest.Postgres(t)
	postgresNotes := fill(t, postgres)
	saveFixture(t, name+postgresFixture, postgresNotes, dumpFile, dumpPostgres(t, postgres))

	// Closing the last connection moves the write-ahead log into the main file.
	sqlite := dbtest.SQLite(t)
	sqliteNotes := fill(t, sqlite)
	saveFixture(t, name+sqliteFixture, sqliteNotes, sqliteFile, expect.Must(os.ReadFile(sqlite)))
}

func saveFixture[Notes any](t *testing.T, name string, notes Notes, file string, content []byte) {
	dir := filepath.Join("testdata", name)
	expect.OK(t, os.MkdirAll(filepath.Dir(dir), 0o750))
	expect.OK(t, os.Mkdir(dir, 0o750)) // which fails rather than replace a fixture
	expect.OK(t, os.WriteFile(filepath.Join(dir, file), content, 0o600))

	text := expect.Must(json.MarshalIndent(notes, "", "  "))
	expect.OK(t, os.WriteFile(filepath.Join(dir, notesFile), append(text, '\n'), 0o600))
}

// psqlCommands matches the lines of a dump that only psql understands.
var psqlCommands = regexp.MustCompile(`(?m)^\\(un)?restrict .*\n`)

// dumpPostgres returns Helve's tables and River's as plain SQL, for restoreDump.
func dumpPostgres(t *testing.T, database string) []byte {
	schema, jobSchema := postgresSchemas(t, database)
	cmd := exec.CommandContext(t.Context(), "pg_dump", //nolint:gosec // the test's own arguments
		"--inserts", "--no-owner", "--no-privileges", "--encoding=UTF8",
		"--schema="+schema, "--schema="+jobSchema, "--dbname="+os.Getenv("HELVE_POSTGRES"))
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	expect.OK(t, err)

	dump := psqlCommands.ReplaceAllString(string(output), "")
	dump = strings.Replace(dump, "CREATE SCHEMA "+schema+";\n", "", 1) // each test has one already
	dump = strings.NewReplacer(schema, dumpSchema, jobSchema, dumpJobSchema).Replace(dump)
	return []byte(dump)
}
